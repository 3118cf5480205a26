//! What the boxes of a drawing stand for, and the names in it.

use std::collections::HashMap;

use fsm_template::Value;

use super::drawing::{Node, Stereotype};
use crate::files::label::text::unquoted;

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
    let identity = |node: &Node<'_>| {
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
        (
            role,
            unquoted(name)
                .unwrap_or_else(|| if name.is_empty() { node.id } else { name }.to_owned()),
        )
    };
    let (roles, names): (Vec<_>, Vec<_>) = nodes.iter().map(identity).unzip();
    let mut counts = HashMap::<_, u32>::new();
    for (name, _) in
        names.iter().zip(&roles).skip(1).filter(|it| !matches!(it.1, Role::Any | Role::Marker))
    {
        *counts.entry(name).or_default() += 1;
    }
    let unique = |(name, node): (&String, &Node<'_>)| {
        if counts.get(name) > Some(&1) { node.id.to_owned() } else { name.clone() }
    };
    let names = names.iter().zip(nodes).map(unique).collect();
    (roles, names)
}

/// The names that its comments declare for expressions.
pub(super) fn declared_names(node: &Node<'_>) -> Vec<String> {
    let signals = node.keys.get("signals").into_iter().flat_map(Value::fields).map(|it| &it.value);
    let owners = ["vars", "params"].into_iter().filter_map(|key| node.keys.get(key)).chain(signals);
    let inputs =
        node.keys.get("reads").into_iter().flat_map(Value::one_or_many).filter_map(Value::as_str);
    owners
        .flat_map(Value::fields)
        .map(|it| it.key.as_str())
        .chain(inputs)
        .map(str::to_owned)
        .collect()
}
