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
use std::collections::HashMap;

use fsm_value::{Data, Diagnostics, Span, Value};

use self::library::Library;
use self::writer::Writer;

pub use self::keys::{is_library, lost_on_import};
pub(crate) use self::unused::{is_certain, trials};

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
    pub(crate) parts: HashMap<String, Vec<String>>,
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

/// Whether a value is a template that is a variant of a part.
#[must_use]
pub fn is_variant(value: &Value) -> bool {
    value.get("use").is_some() && value.get("parts").or(value.get("import")).is_some()
}

/// A state's name, split in two: first whole, and then after the name of each state whose part it is in, from the inside out.
#[doc(hidden)]
pub fn name_splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let dots = name.rmatch_indices('.').map(|(place, _)| place);
    std::iter::once(name.len()).chain(dots).map(|place| name.split_at(place))
}
