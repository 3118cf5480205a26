//! The form for a state, a part or the template: a field for each key that the language allows there.

mod shape;
mod typed;

use fsm_template::Value;
use serde::Serialize;

use self::typed::shown;
use crate::path::{Path, Step, follow, join};

pub(crate) use self::shape::Shape;
pub(crate) use self::typed::Typed;

/// What [`Kind::key`] is for a value that is plain text, or has none of its kinds.
pub(crate) const PLAIN: &str = "";

/// What it is for a list of such values.
pub(crate) const LIST: &str = "[]";

/// The picture edits these keys of a state, and the rest mean nothing to a designer.
const LEFT_OUT: [&str; 4] = ["name", "states", "import", fsm_template::SCHEMA_KEY];

#[derive(Serialize)]
pub(crate) struct Field {
    path: Path,
    help: Option<&'static str>,
    is_set: bool,
    /// What it can be turned into, such as the triggers of a transition or the kinds of a node.
    kinds: Vec<Kind>,
    /// The [`Kind::key`] of the one that it is.
    kind: &'static str,
    #[serde(flatten)]
    control: Control,
}

#[derive(Serialize)]
struct Kind {
    key: &'static str,
    label: &'static str,
}

#[derive(Serialize)]
#[serde(tag = "control", rename_all = "snake_case")]
enum Control {
    Text {
        value: String,
        words: Vec<&'static str>,
    },
    Word {
        value: String,
        words: Vec<&'static str>,
    },
    Flag {
        is_on: bool,
    },
    /// It can have more keys of any name if it `is_map`.
    Group {
        fields: Vec<Field>,
        is_map: bool,
    },
    List {
        items: Vec<Field>,
    },
    /// A part, which has a form of its own.
    Part,
    /// A list or a compound that is not there.
    Absent,
}

/// The fields of what is at `path`, if that is a compound.
pub(crate) fn form(template: &Value, path: &[Step]) -> Option<Vec<Field>> {
    let value = follow(template, path).filter(|it| it.as_compound().is_some())?;
    let mut fields = fields_of(value, &Shape::at(path), path, PLAIN);
    fields.retain(|it| !LEFT_OUT.iter().any(|key| it.path.last().is_some_and(|last| last.is(key))));
    Some(fields)
}

impl Field {
    fn new(value: Option<&Value>, shape: &Shape, path: Path) -> Self {
        let kind = value.map_or(PLAIN, |it| kind_of(it, shape));
        let control = Control::new(value, shape, &path, kind);
        Self {
            help: shape.description(),
            is_set: value.is_some(),
            kinds: kinds(shape),
            kind,
            control,
            path,
        }
    }
}

impl Control {
    fn new(value: Option<&Value>, shape: &Shape, path: &[Step], kind: &str) -> Self {
        let item = shape.inside(&Step::Index(0));
        let is_list_of_forms = shape.admits("array") && !item.keys().is_empty();
        let (text, words) =
            (|| value.map(|it| shown(it, shape)).unwrap_or_default(), shape.words());
        match value {
            Some(_) if matches!(path, [parts, _] if parts.is("parts")) => Self::Part,
            Some(value) if value.as_compound().is_some() => {
                Self::Group { fields: fields_of(value, shape, path, kind), is_map: shape.is_map() }
            }
            Some(value)
                if value.as_list().is_some()
                    && (is_list_of_forms || value.items().any(|it| it.as_compound().is_some())) =>
            {
                let field = |(index, it)| Field::new(Some(it), &item, join(path, index));
                Self::List { items: value.items().enumerate().map(field).collect() }
            }
            None if !shape.admits_scalar() && (is_list_of_forms || shape.admits("object")) => {
                Self::Absent
            }
            _ if shape.is_flag() && value.is_none_or(|it| it.as_integer().is_some()) => {
                Self::Flag { is_on: value.and_then(Value::as_integer).is_some_and(|it| it != 0) }
            }
            _ if shape.is_word()
                && value.is_none_or(|it| it.as_str().is_some_and(|it| words.contains(&it))) =>
            {
                Self::Word { value: text(), words }
            }
            _ => Self::Text { value: text(), words },
        }
    }
}

/// Its kind's key comes first, then the others that it may have, and then any that the language lacks.
fn fields_of(value: &Value, shape: &Shape, path: &[Step], kind: &str) -> Vec<Field> {
    let (known, kinds, has) = (shape.keys(), shape.kinds(), |key: &str| value.get(key).is_some());
    let is_offered = |key: &str| has(key) || !kinds.contains(&key) && shape.allows(key, has);
    let others = known.iter().copied().filter(|&key| key != kind && is_offered(key));
    let unknown = value.fields().map(|it| &*it.key).filter(|key| !known.contains(key));
    let keys = has(kind)
        .then_some(kind)
        .filter(|it| known.contains(it))
        .into_iter()
        .chain(others)
        .chain(unknown);
    keys.map(|key| Field::new(value.get(key), &shape.inside(&key.into()), join(path, key)))
        .collect()
}

/// The [`Kind::key`] of a value.
pub(crate) fn kind_of(value: &Value, shape: &Shape) -> &'static str {
    let kind = shape.kinds().into_iter().find(|&key| value.get(key).is_some());
    kind.unwrap_or(if value.as_list().is_some() { LIST } else { PLAIN })
}

fn kinds(shape: &Shape) -> Vec<Kind> {
    let keys = shape.kinds();
    if keys.is_empty() {
        return Vec::new();
    }
    let plain = shape.plain_kind().or(shape.admits("string").then_some("text"));
    let list = shape.admits("array").then_some(Kind { key: LIST, label: "list" });
    let plain = plain.map(|label| Kind { key: PLAIN, label });
    plain
        .into_iter()
        .chain(keys.into_iter().map(|key| Kind { key, label: key }))
        .chain(list)
        .collect()
}
