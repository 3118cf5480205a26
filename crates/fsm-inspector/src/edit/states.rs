//! The edits that change which states there are, and so have to mend what names them.

use std::collections::{BTreeMap, HashSet};

use fsm_template::Value;
use fsm_template::parts::write_out;

use super::dangling::{Gone, member};
use super::draft::Draft;
use super::splice::Piece;
use crate::path::{Path, Step, follow, full_name, join, scope_of, states_of};

fn name_in(state: &Value) -> Option<&str> {
    state.get("name")?.as_str()
}

fn names_inside(state: &Value) -> HashSet<String> {
    states_of(state).into_iter().skip(1).filter_map(|(_, it)| full_name(it)).collect()
}

/// For each renamed name that a template no longer has, the one that its state has ended up with.
pub(crate) fn net_renames(renames: &[(String, String)], template: &Value) -> Vec<(String, String)> {
    let (present, mut ends) =
        (names_inside(&write_out(template).template), BTreeMap::<&String, &String>::new());
    for (old, new) in renames.iter().rev().filter(|(old, _)| !present.contains(old)) {
        if let Some(end) = ends.get(new).copied().or(present.contains(new).then_some(new)) {
            ends.entry(old).or_insert(end);
        }
    }
    ends.into_iter().map(|(old, new)| (old.clone(), new.clone())).collect()
}

fn is_parallel(state: &Value) -> bool {
    state.get("parallel").and_then(Value::as_integer) == Some(1)
}

/// That of a state's parent, and its place among the children of that.
fn parent_of(state: &[Step]) -> Result<(&[Step], usize), String> {
    match state {
        [parent @ .., key, Step::Index(index)] if key.is("states") => Ok((parent, *index)),
        _ => Err("that is no state".into()),
    }
}

impl Draft<'_> {
    pub(super) fn add_state(&mut self, parent: &[Step], name: &str) -> Result<(), String> {
        self.require_unused(scope_of(parent), name)?;
        self.adopt_child(parent, name, &self.compound(&[("name", self.name(name))]).into())
    }

    pub(super) fn rename(&mut self, state: &[Step], name: &str) -> Result<(), String> {
        let old = self.name_of(state)?;
        if old == name {
            return Ok(());
        }
        self.require_unused(scope_of(state), name)?;
        let mut changes = self.renamed_mentions(state, &old, name);
        changes.push((self.at(&join(state, "name"))?.span.range(), self.name(name)));
        self.replace(changes)
    }

    pub(super) fn nest(&mut self, state: &[Step], mut parent: Path) -> Result<(), String> {
        let (name, (old_parent, index)) = (self.name_of(state)?, parent_of(state)?);
        if parent.starts_with(state) {
            return Err("a state cannot go inside itself".into());
        }
        if scope_of(state) != scope_of(&parent) {
            return Err("a state cannot go into a part, or out of one".into());
        }
        let (gone, piece) = (self.names_from(state)?, self.take_state(state)?);
        if parent.starts_with(old_parent)
            && let Some(Step::Index(sibling)) = parent.get_mut(state.len() - 1)
        {
            *sibling -= usize::from(*sibling > index);
        }
        self.adopt_child(&parent, &name, &piece)?;
        self.mend_defaults(scope_of(state), &gone)
    }

    /// The ways into it go too. A condition that asks about it stays, and is reported.
    pub(super) fn delete_state(&mut self, state: &[Step]) -> Result<(), String> {
        let (gone, scope) = (self.names_from(state)?, scope_of(state));
        self.take_state(state)?;
        // Another state may have had the same name.
        let gone = Gone(&gone.0 - &names_inside(self.at(scope)?));
        while let Some(mention) = gone.first_mention(self.at(scope)?) {
            self.cut(mention)?;
        }
        self.mend_defaults(scope, &gone)
    }

    fn name_of(&self, state: &[Step]) -> Result<String, String> {
        Ok(name_in(self.at(state)?).ok_or("that has no name")?.to_owned())
    }

    /// Those of a state and of all that is in it.
    fn names_from(&self, state: &[Step]) -> Result<Gone, String> {
        let mut names = names_inside(self.at(state)?);
        names.extend(self.name_of(state));
        Ok(Gone(names))
    }

    fn require_unused(&self, scope: &[Step], name: &str) -> Result<(), String> {
        if name.trim().is_empty() {
            return Err("a state needs a name".into());
        }
        if names_inside(self.at(scope)?).contains(name) {
            return Err(format!("a state is already named `{name}`"));
        }
        Ok(())
    }

    fn adopt_child(&mut self, parent: &[Step], name: &str, piece: &Piece) -> Result<(), String> {
        let owner = self.at(parent)?;
        if owner.get("initial").is_none() && !is_parallel(owner) {
            self.set(&join(parent, "initial"), &self.name(name))?;
        }
        self.insert(&join(parent, "states"), usize::MAX, piece)
    }

    /// A state that loses its last child becomes a leaf.
    fn take_state(&mut self, state: &[Step]) -> Result<Piece, String> {
        let (parent, _) = parent_of(state)?;
        let is_last = self.at(parent)?.list("states").len() == 1;
        if parent.is_empty() && is_last {
            return Err("a template needs a state at its top level".into());
        }
        let piece = self.remove(state)?;
        let emptied = ["states", "initial", "parallel"].into_iter().filter(|_| is_last);
        emptied.into_iter().try_for_each(|key| self.unset(&join(parent, key)))?;
        Ok(piece)
    }

    /// Takes out of each `initial` the states that have left its reach.
    fn mend_defaults(&mut self, scope: &[Step], gone: &Gone) -> Result<(), String> {
        while let Some((path, index)) = lost_default(self.at(scope)?, gone) {
            let path = [scope, &path].concat();
            let (state, initial) = (self.at(&path)?, join(&path, "initial"));
            let first = state.list("states").iter().find(|it| it.get("history").is_none());
            match (state.get("initial"), first.and_then(name_in).filter(|_| !is_parallel(state))) {
                (Some(list), _) if list.one_or_many().len() > 1 => {
                    self.cut(member(list, &list.one_or_many()[index]))?;
                }
                (_, Some(first)) => self.set(&initial, &self.name(first))?,
                (_, None) => self.unset(&initial)?,
            }
        }
        Ok(())
    }
}

/// A state, and a place in its `initial`. That of a history state names what is in its parent.
fn lost_default(scope: &Value, gone: &Gone) -> Option<(Path, usize)> {
    states_of(scope).into_iter().find_map(|(path, state)| {
        let initial = state.get("initial")?.one_or_many();
        initial.iter().find(|it| gone.has(it))?;
        let parent = state.get("history").and_then(|_| follow(scope, parent_of(&path).ok()?.0));
        let inside = names_inside(parent.unwrap_or(state));
        let is_lost =
            |name: &Value| gone.has(name) && name.as_str().is_some_and(|it| !inside.contains(it));
        Some((path, initial.iter().position(is_lost)?))
    })
}
