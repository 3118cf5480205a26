//! Where a value is in a template as it is written.

use fsm_template::{Span, Value};
use serde::{Deserialize, Serialize};

/// From the template down.
pub(crate) type Path = Vec<Step>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    Index(usize),
    Key(String),
}

impl Step {
    pub(crate) fn is(&self, key: &str) -> bool {
        matches!(self, Self::Key(own) if own == key)
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

pub(crate) fn join(path: &[Step], step: impl Into<Step>) -> Path {
    path.iter().cloned().chain([step.into()]).collect()
}

pub(crate) fn follow<'a>(template: &'a Value, path: &[Step]) -> Option<&'a Value> {
    path.iter().try_fold(template, |value, step| match step {
        Step::Index(index) => value.as_list()?.get(*index),
        Step::Key(key) => value.get(key),
    })
}

/// That of the innermost value or key in which a span begins, unless that is in another file.
pub(crate) fn path_to(template: &Value, span: &Span) -> Option<Path> {
    let start = span.range().start;
    let holds = |it: &Span| is_in_file_of(span, it) && it.range().contains(&start);
    let (mut path, mut value) = (Path::new(), Some(template).filter(|it| holds(&it.span))?);
    loop {
        let item = value.items().enumerate().find(|(_, it)| holds(&it.span));
        let field = value.fields().find(|it| holds(&it.key_span) || holds(&it.value.span));
        let item = item.map(|(index, it)| (index.into(), it));
        let Some((step, inner)) = item.or(field.map(|it| (it.key.as_str().into(), &it.value)))
        else {
            return Some(path);
        };
        path.push(step);
        value = inner;
    }
}

pub(crate) fn is_in_file_of(span: &Span, other: &Span) -> bool {
    span.source().zip(other.source()).is_some_and(|(a, b)| a.name() == b.name())
}

/// That of the part that a path leads into, or else the empty one. States are named within it.
pub(crate) fn scope_of(path: &[Step]) -> &[Step] {
    if path.len() >= 2 && path[0].is("parts") { &path[..2] } else { &[] }
}

/// A state and the states in it, in document order.
pub(crate) fn states_of(state: &Value) -> Vec<(Path, &Value)> {
    let (mut states, mut open) = (Vec::new(), vec![(Path::new(), state)]);
    while let Some((path, state)) = open.pop() {
        let children = state.list("states").iter().enumerate().rev();
        let children = children.filter(|(_, it)| it.as_compound().is_some());
        open.extend(children.map(|(index, it)| (join(&join(&path, "states"), index), it)));
        states.push((path, state));
    }
    states
}

/// With that of the state which uses it, if it has been written out from a part.
pub(crate) fn full_name(state: &Value) -> Option<String> {
    let name = state.get("name")?;
    Some(format!("{}{}", name.span.prefix(), name.as_str()?))
}
