//! Writing out parts, and subtrees that have parameters. It comes before every other rule, so nothing later knows of them.
//!
//! What is copied keeps its place, and notes the use that it was copied for. A name is looked up through
//! that. An argument keeps the one that it had, so its names mean what they meant where it was written.

mod arguments;
mod keys;
mod library;
mod mentions;
mod substitute;
mod unused;
mod uses;
mod writer;

use std::borrow::Cow;
use std::collections::BTreeMap;

use self::library::Library;
use self::writer::Writer;
use crate::{Compound, Data, Diagnostics, Field, SCHEMA_KEY, Span, Value};

pub use self::keys::lost_on_import;
pub(crate) use self::unused::{is_certain, trials};

/// The keys of a file that only holds what others import.
const LIBRARY_KEYS: [&str; 4] = ["parts", "subtrees", "import", SCHEMA_KEY];

/// A template without parts.
#[derive(Debug)]
pub struct WrittenOut<'a> {
    /// It lacks each part that could not be written out.
    pub template: Cow<'a, Value>,
    /// What went wrong.
    pub problems: Diagnostics,
    /// The first number or array whose NBT type has become part of a text, as the `s` of `3s` does.
    pub pasted_tag: Option<Span>,
    /// The parts and subtrees that it has used, by their key and name.
    pub(crate) used: Vec<(&'static str, String)>,
    /// The parts that each state uses, by its name.
    pub(crate) parts: BTreeMap<String, Vec<String>>,
}

/// Replaces each use of a part, and of a subtree that has parameters, by a copy.
#[must_use]
pub fn write_out(template: &Value) -> WrittenOut<'_> {
    let Some(fields) = template.as_compound().filter(|_| has_work(template)) else {
        let (problems, pasted_tag, used, parts) = Default::default();
        return WrittenOut { template: Cow::Borrowed(template), problems, pasted_tag, used, parts };
    };
    let mut problems = Diagnostics::default();
    let library = Library::new(fields, &mut problems);
    let mut writer = Writer::new(&library, problems);
    let data = Data::Compound(writer.template(fields, &template.span).unwrap_or_default());
    let (written, Writer { mut problems, pasted_tag, used, parts, .. }) =
        (Value { data, span: template.span.clone() }, writer);
    // The reader, which finds unknown keys, says nothing of a template that lacks a part.
    if problems.prevents_start() {
        problems.extend(keys::misspelt(template));
    }
    WrittenOut { template: Cow::Owned(written), problems, pasted_tag, used, parts }
}

fn has_work(template: &Value) -> bool {
    let mut open = vec![template];
    while let Some(value) = open.pop() {
        if value.fields().any(|it| ["parts", "import", "params", "use", "with"].contains(&&*it.key))
        {
            return true;
        }
        open.extend(value.children());
    }
    false
}

/// Whether a value only holds parts and subtrees, for templates to import.
#[must_use]
pub fn is_library(value: &Value) -> bool {
    value.fields().any(|it| it.key != SCHEMA_KEY)
        && value.fields().all(|it| LIBRARY_KEYS.contains(&&*it.key))
}

/// Whether a value is a template that is a variant of a part.
#[must_use]
pub fn is_variant(value: &Value) -> bool {
    value.get("use").is_some() && value.get("parts").or(value.get("import")).is_some()
}

impl Value {
    /// This template with arguments for its `params`, or for those of the part that it is a variant of. They replace any of
    /// the same names in its own `with`.
    ///
    /// ```
    /// use fsm_template::{Value, snbt};
    ///
    /// let grunt = snbt::parse("grunt.snbt", "{ params: { health: 10 }, initial: a, states: [{ name: a }] }")?;
    /// let boss = grunt.with_arguments([("health", Value::from(500))]);
    /// assert_eq!(boss.get("with").and_then(|it| it.get("health")), Some(&500.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_arguments<'a>(self, arguments: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        self.with_fields(arguments.into_iter().map(|(name, value)| Field::new(name, value)))
    }

    /// Whether two templates have the same `parts` and `subtrees`, their own and those that they have imported.
    #[must_use]
    pub fn has_parts_of(&self, other: &Self) -> bool {
        ["parts", "subtrees", "import"].iter().all(|key| self.get(key) == other.get(key))
    }

    /// As [`with_arguments`](Self::with_arguments), for arguments whose names have places.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fields(mut self, arguments: impl Iterator<Item = Field>) -> Self {
        if let Data::Compound(fields) = &mut self.data {
            let own = fields.remove("with").map(|it| it.value);
            let own = own.iter().flat_map(Self::fields).cloned();
            fields.insert(Field::new("with", own.chain(arguments).collect::<Compound>()));
        }
        self
    }
}

/// A state's name, split in two: first whole, and then after the name of each state whose part it is in, from the inside out.
#[doc(hidden)]
pub fn name_splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let dots = name.rmatch_indices('.').map(|(place, _)| place);
    std::iter::once(name.len()).chain(dots).map(|place| name.split_at(place))
}
