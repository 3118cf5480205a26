//! What the boxes of a drawing stand for, and the names in it.

use std::collections::{HashMap, HashSet};

use fsm_template::{Field, Value};

use super::drawing::{Node, ROOT, Stereotype};
use crate::files::notation::label::literal;

/// What a box stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    State,
    History(&'static str),
    /// The template itself.
    Any,
    /// Only a part of the arrows that lead to it.
    Marker,
}

/// A state is named by its title, unless it has none or another has the same.
pub(super) fn identities(nodes: &[Node<'_>]) -> (Vec<Role>, Vec<String>) {
    let (mut roles, mut names, mut counts) = (Vec::new(), Vec::new(), HashMap::<_, usize>::new());
    for (index, node) in nodes.iter().enumerate() {
        let (role, name) = identity(node);
        if index != ROOT && !matches!(role, Role::Any | Role::Marker) {
            *counts.entry(name.clone()).or_default() += 1;
        }
        roles.push(role);
        names.push(name);
    }
    for (name, node) in names.iter_mut().zip(nodes) {
        if counts.get(name).is_some_and(|&count| count > 1) {
            node.id.clone_into(name);
        }
    }
    (roles, names)
}

fn identity(node: &Node<'_>) -> (Role, String) {
    let title = node.title.as_deref().unwrap_or_default();
    let (role, name) = match title.split_once(' ').unwrap_or((title, "")) {
        _ if node.stereotype == Some(Stereotype::Fork) || node.keys.get("choose").is_some() => {
            (Role::Marker, "")
        }
        ("any", "state") => (Role::Any, ""),
        ("H", name) => (Role::History("shallow"), name),
        ("H*", name) => (Role::History("deep"), name),
        _ => (Role::State, title),
    };
    (role, literal(if name.is_empty() { node.id } else { name }))
}

/// The names that comments declare for expressions.
pub(super) fn declared_names(nodes: &[Node<'_>]) -> HashSet<String> {
    let mut names = HashSet::new();
    let keys_of = |owner: &Value| owner.fields().map(|it| it.key.clone()).collect::<Vec<_>>();
    for node in nodes {
        for Field { key, value, .. } in &node.keys {
            match key.as_str() {
                "vars" | "params" => names.extend(keys_of(value)),
                "signals" => value.fields().for_each(|signal| names.extend(keys_of(&signal.value))),
                "reads" => names.extend(
                    value.one_or_many().iter().filter_map(Value::as_str).map(str::to_owned),
                ),
                _ => {}
            }
        }
    }
    names
}
