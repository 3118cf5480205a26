//! The parts and subtrees that a template has, or imports.

use std::collections::HashMap;

use fsm_value::{Compound, Diagnostic, Diagnostics, Rule, Span, Value};

/// A part, or a subtree that is written out for each use.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    /// Where that is written.
    pub(super) span: &'a Span,
    pub(super) body: &'a Value,
}

/// Those of one kind.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// The template's own come first.
    pub(super) all: Vec<Definition<'a>>,
    places: HashMap<&'a str, usize>,
}

#[derive(Default)]
pub(super) struct Library<'a> {
    pub(super) parts: Definitions<'a>,
    /// All of them, although those of the template's own that have no `params` are left to the reader.
    pub(super) subtrees: Definitions<'a>,
    /// How many of each are the template's own.
    pub(super) own: (usize, usize),
}

impl<'a> Library<'a> {
    pub(super) fn new(template: &'a Compound, problems: &mut Diagnostics) -> Self {
        let mut this = Self::default();
        this.add(template, false, problems);
        this.own = (this.parts.all.len(), this.subtrees.all.len());
        for import in template.get("import").map_or(&[][..], Value::one_or_many) {
            match import.as_compound() {
                Some(file) => this.add(file, true, problems),
                None => problems.push(unread(import)),
            }
        }
        this
    }

    /// A subtree that has to be written out.
    pub(super) fn copied_subtree(&self, name: &str) -> Option<Definition<'a>> {
        let place = *self.subtrees.places.get(name)?;
        Some(self.subtrees.all[place]).filter(|it| place >= self.own.1 || has_parameters(it.body))
    }

    fn add(&mut self, file: &'a Compound, is_imported: bool, problems: &mut Diagnostics) {
        let parts = file.get("parts");
        let malformed = parts.filter(|it| it.as_compound().is_none());
        problems.extend(malformed.map(|it| {
            Diagnostic::mismatch(Rule::InvalidField, it, "`parts`", "a compound of parts by name")
        }));
        for part in parts.map(Value::fields).unwrap_or_default() {
            let definition =
                Definition { name: &part.key, span: &part.key_span, body: &part.value };
            problems
                .extend(self.parts.add(definition).map(|first| twice("parts", first, definition)));
        }
        for body in file.get("subtrees").map(Value::items).unwrap_or_default() {
            // The reader reports what is wrong with the others.
            let is_copied = is_imported || has_parameters(body);
            let Some((name, written)) = body.get("name").and_then(|it| Some((it.as_name()?, it)))
            else {
                problems.extend(is_copied.then(|| {
                    Diagnostic::new(Rule::InvalidNode, &body.span, "this subtree has no `name`")
                }));
                continue;
            };
            let definition = Definition { name, span: &written.span, body };
            let first = self
                .subtrees
                .add(definition)
                .filter(|first| is_copied || has_parameters(first.body));
            problems.extend(first.map(|first| twice("subtrees", first, definition)));
        }
    }
}

impl<'a> Definitions<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Definition<'a>> {
        self.places.get(name).map(|&place| self.all[place])
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.all.iter().map(|it| it.name)
    }

    /// Gives the one that has its name already, if any has.
    fn add(&mut self, definition: Definition<'a>) -> Option<Definition<'a>> {
        self.get(definition.name).or_else(|| {
            self.places.insert(definition.name, self.all.len());
            self.all.push(definition);
            None
        })
    }
}

pub(super) fn has_parameters(subtree: &Value) -> bool {
    subtree.get("params").is_some()
}

fn twice(kind: &str, first: Definition<'_>, second: Definition<'_>) -> Diagnostic {
    let message = format!("two {kind} are named `{}`", second.name);
    Diagnostic::new(Rule::InvalidField, second.span, message)
        .with_related(first.span, "the other one")
        .with_help("rename one: nothing hides what is imported")
}

/// Whoever reads a template replaces each import by what it holds.
fn unread(import: &Value) -> Diagnostic {
    let Some(text) = import.as_str() else {
        return Diagnostic::mismatch(
            Rule::InvalidImport,
            import,
            "an import",
            "a path or an address in quotes",
        );
    };
    Diagnostic::new(Rule::InvalidImport, &import.span, format!("`{text}` cannot be imported from here"))
        .with_help("a path needs a template that is read from a file of its own, and an address one in storage")
}
