//! The edits that change which states there are, and so have to mend what names them.

use std::collections::HashSet;

use fsm_template::Value;

use super::draft::{Draft, Place};
use super::splice::Piece;
use super::{list_of, states_of, transitions_of};

/// The keys whose values name states.
const REFERENCES: [&str; 5] = ["initial", "to", "push", "reset", "in"];

fn whole(state: usize) -> Place {
    Place { state, item: None }
}

fn name_in(state: &Value) -> Option<&str> {
    state.get("name")?.as_str()
}

/// A name, or each of a list.
fn names(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

fn names_inside(state: &Value) -> HashSet<String> {
    states_of(state).into_iter().skip(1).filter_map(name_in).map(str::to_owned).collect()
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
            open.extend(value.as_list().into_iter().flatten());
            for field in value.as_compound().into_iter().flatten() {
                if REFERENCES.contains(&field.key.as_str()) {
                    mentions
                        .extend(names(&field.value).iter().filter(|it| it.as_str() == Some(&old)));
                } else {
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
        let piece = self.take_state(state)?;
        self.adopt_child(if parent > state { parent - size } else { parent }, &name, &piece)?;
        self.mend_defaults()
    }

    /// The transitions that lead into it go too. A condition that asks about it stays, and is reported.
    pub(super) fn delete_state(&mut self, state: usize) -> Result<(), String> {
        let mut gone = names_inside(self.at(whole(state))?);
        gone.extend(self.name_of(state));
        self.take_state(state)?;
        let leads_there = |transition: &Value| {
            let mut targets =
                ["to", "push"].into_iter().filter_map(|key| transition.get(key)).flat_map(names);
            targets.any(|target| target.as_str().is_some_and(|name| gone.contains(name)))
        };
        let states = states_of(&self.template).into_iter().enumerate();
        let doomed = states.flat_map(|(state, it)| {
            let items = transitions_of(it).iter().enumerate().filter(|(_, it)| leads_there(it));
            items.map(move |(item, _)| (state, item))
        });
        for (state, item) in doomed.collect::<Vec<_>>().into_iter().rev() {
            self.remove(whole(state), "transitions", item)?;
        }
        self.mend_defaults()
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
        if owner.get("initial").is_none()
            && owner.get("parallel").and_then(Value::as_integer) != Some(1)
        {
            self.set(whole(parent), "initial", Some(&self.name(name)))?;
        }
        self.insert(whole(parent), "states", usize::MAX, piece)
    }

    /// A state that loses its last child becomes a leaf.
    fn take_state(&mut self, state: usize) -> Result<Piece, String> {
        let wanted = self.at(whole(state))?;
        let found = states_of(&self.template).into_iter().enumerate().find_map(|(parent, it)| {
            let children = list_of(it, "states");
            Some((
                parent,
                children.iter().position(|child| std::ptr::eq(child, wanted))?,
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
                .try_for_each(|key| self.set(whole(parent), key, None))?;
        }
        Ok(piece)
    }

    /// Points each `initial` that names no descendant any more to the first child.
    fn mend_defaults(&mut self) -> Result<(), String> {
        let states = states_of(&self.template).into_iter().enumerate();
        let lost = states.filter_map(|(id, state)| {
            let (initial, inside) = (state.get("initial")?, names_inside(state));
            let first = list_of(state, "states")
                .iter()
                .find(|it| it.get("history").is_none())
                .and_then(name_in)?;
            let is_lost =
                names(initial).iter().filter_map(Value::as_str).any(|name| !inside.contains(name));
            is_lost.then(|| (id, self.name(first)))
        });
        lost.collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|(id, first)| self.set(whole(id), "initial", Some(&first)))
    }
}
