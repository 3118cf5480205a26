//! The edits that change which states there are, and so have to mend what names them.

use std::collections::{BTreeMap, HashSet};
use std::ptr;

use fsm_template::Value;

use super::dangling::{Gone, member};
use super::draft::{Draft, Place};
use super::parts::states_of;
use super::splice::Piece;

/// The keys whose values name states.
const REFERENCES: [&str; 5] = ["initial", "to", "push", "reset", "in"];
/// The keys under these are the user's own names, even one such as `to`. A part's states are its own.
const DECLARATIONS: [&str; 4] = ["vars", "params", "signals", "parts"];

fn whole(state: usize) -> Place {
    Place { state, item: None }
}

fn name_in(state: &Value) -> Option<&str> {
    state.get("name")?.as_str()
}

fn names_inside(state: &Value) -> HashSet<String> {
    states_of(state).into_iter().skip(1).filter_map(name_in).map(str::to_owned).collect()
}

/// For each renamed name that a template no longer has, the one that its state has ended up with.
pub(crate) fn net_renames(renames: &[(String, String)], template: &Value) -> Vec<(String, String)> {
    let (present, mut ends) = (names_inside(template), BTreeMap::<&String, &String>::new());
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

impl Draft<'_> {
    pub(super) fn add_state(&mut self, parent: usize, name: &str) -> Result<(), String> {
        self.require_unused(name)?;
        self.adopt_child(parent, name, &self.compound(&[("name", self.name(name))]).into())
    }

    pub(super) fn rename(&mut self, state: usize, name: &str) -> Result<(), String> {
        let (old, new) = (self.name_of(state)?, self.name(name));
        if old == name {
            return Ok(());
        }
        self.require_unused(name)?;
        let (mut mentions, mut open) =
            (Vec::from_iter(self.at(whole(state))?.get("name")), vec![&self.template]);
        while let Some(value) = open.pop() {
            open.extend(value.items());
            for field in value.fields() {
                if REFERENCES.contains(&field.key.as_str()) {
                    mentions.extend(
                        field.value.one_or_many().iter().filter(|it| it.as_str() == Some(&old)),
                    );
                } else if !DECLARATIONS.contains(&field.key.as_str()) {
                    open.push(&field.value);
                }
            }
        }
        self.replace(mentions.into_iter().map(|it| (it.span.range(), new.as_str())).collect())
    }

    pub(super) fn nest(&mut self, state: usize, parent: usize) -> Result<(), String> {
        let (name, size) = (self.name_of(state)?, states_of(self.at(whole(state))?).len());
        if (state..state + size).contains(&parent) {
            return Err("a state cannot go inside itself".into());
        }
        let (gone, piece) = (self.names_from(state)?, self.take_state(state)?);
        self.adopt_child(if parent > state { parent - size } else { parent }, &name, &piece)?;
        self.mend_defaults(&gone)
    }

    /// The ways into it go too. A condition that asks about it stays, and is reported.
    pub(super) fn delete_state(&mut self, state: usize) -> Result<(), String> {
        let gone = self.names_from(state)?;
        self.take_state(state)?;
        // Another state may have had the same name.
        let gone = Gone(&gone.0 - &names_inside(&self.template));
        while let Some(mention) = gone.first_mention(&self.template) {
            self.cut(mention)?;
        }
        self.mend_defaults(&gone)
    }

    /// Those of a state and of all that is in it.
    fn names_from(&self, state: usize) -> Result<Gone, String> {
        let mut names = names_inside(self.at(whole(state))?);
        names.extend(self.name_of(state));
        Ok(Gone(names))
    }

    fn require_unused(&self, name: &str) -> Result<(), String> {
        if name.trim().is_empty() {
            return Err("a state needs a name".into());
        }
        if names_inside(&self.template).contains(name) {
            return Err(format!("a state is already named `{name}`"));
        }
        Ok(())
    }

    fn adopt_child(&mut self, parent: usize, name: &str, piece: &Piece) -> Result<(), String> {
        let owner = self.at(whole(parent))?;
        if owner.get("initial").is_none() && !is_parallel(owner) {
            self.set(whole(parent), "initial", &self.name(name))?;
        }
        self.insert(whole(parent), "states", usize::MAX, piece)
    }

    /// A state that loses its last child becomes a leaf.
    fn take_state(&mut self, state: usize) -> Result<Piece, String> {
        let wanted = self.at(whole(state))?;
        let found = states_of(&self.template).into_iter().enumerate().find_map(|(parent, it)| {
            let children = it.list("states");
            Some((
                parent,
                children.iter().position(|child| ptr::eq(child, wanted))?,
                children.len(),
            ))
        });
        let (parent, index, siblings) = found.ok_or("that is the template itself")?;
        if parent == 0 && siblings == 1 {
            return Err("a template needs a state at its top level".into());
        }
        let piece = self.remove(whole(parent), "states", index)?;
        if siblings == 1 {
            ["states", "initial", "parallel"]
                .into_iter()
                .try_for_each(|key| self.unset(whole(parent), key))?;
        }
        Ok(piece)
    }

    /// Takes out of each `initial` the states that have left its reach.
    fn mend_defaults(&mut self, gone: &Gone) -> Result<(), String> {
        while let Some((id, index)) = lost_default(&self.template, gone) {
            let state = self.at(whole(id))?;
            let first = state.list("states").iter().find(|it| it.get("history").is_none());
            match (state.get("initial"), first.and_then(name_in).filter(|_| !is_parallel(state))) {
                (Some(list), _) if list.one_or_many().len() > 1 => {
                    self.cut(member(list, &list.one_or_many()[index]))?;
                }
                (_, Some(first)) => self.set(whole(id), "initial", &self.name(first))?,
                (_, None) => self.unset(whole(id), "initial")?,
            }
        }
        Ok(())
    }
}

/// A state, and a place in its `initial`. That of a history state names what is in its parent.
fn lost_default(template: &Value, gone: &Gone) -> Option<(usize, usize)> {
    let states = states_of(template);
    states.iter().enumerate().find_map(|(id, &state)| {
        let initial = state
            .get("initial")
            .map(Value::one_or_many)
            .filter(|it| it.iter().any(|it| gone.has(it)))?;
        let holds = |outer: &&&Value| outer.list("states").iter().any(|it| ptr::eq(it, state));
        let parent = state.get("history").and_then(|_| states.iter().find(holds));
        let inside = names_inside(parent.unwrap_or(&state));
        let is_lost =
            |name: &Value| gone.has(name) && name.as_str().is_some_and(|it| !inside.contains(it));
        Some((id, initial.iter().position(is_lost)?))
    })
}
