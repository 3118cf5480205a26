//! Templates from text.

use fsm_runtime::template::{Value, snbt};
use fsm_runtime::{Bindings, LoadedTemplate};

pub(crate) const USES: &str = "test:fsm chart";

pub(crate) fn parse(text: &str) -> Value {
    snbt::parse("chart", text).unwrap()
}

pub(crate) fn load<C: 'static>(text: &str, bindings: &Bindings<C>) -> LoadedTemplate<C> {
    LoadedTemplate::new(&parse(text), bindings).unwrap_or_else(|found| panic!("{found}\n{text}"))
}

/// A template that runs one tree over and over.
pub(crate) fn looping(tree: &str) -> String {
    format!("{{ initial: busy, endless: true, states: [{{ name: busy, behavior: {tree} }}] }}")
}

/// A template that runs one tree, and then ends in `won` or `lost`.
pub(crate) fn once(tree: &str) -> String {
    format!(
        "{{ initial: busy, allow: [unreachable-goal], states: [
            {{ name: busy, behavior: {tree},
               transitions: [{{ condition: success, to: won }}, {{ condition: failure, to: lost }}] }},
            {{ name: won, final: true }}, {{ name: lost, final: true }}] }}"
    )
}
