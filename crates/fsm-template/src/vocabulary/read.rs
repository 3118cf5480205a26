//! A vocabulary from its file.

use std::collections::HashMap;
use std::sync::Arc;

use fsm_value::{Compound, Diagnostic, Field, Rule, Span, Suggester, Value, snbt};

use super::{Parameter, Parameters, Primitive, Term, Vocabulary, Words};
use crate::binding::Kind;

/// The parameters that a term can name.
type Types<'a> = HashMap<&'a str, Parameter>;

impl Vocabulary {
    /// Reads what [`Self::to_value`] writes.
    ///
    /// # Errors
    ///
    /// The first mistake.
    pub fn from_value(value: &Value) -> Result<Self, Diagnostic> {
        let keys = ["types", "commands", "predicates", "inputs", "tasks"];
        let sections = with_keys(value, "a vocabulary", &keys)?;
        let section =
            |key| sections.get(key).map(|it| compound(it, &format!("`{key}`"))).transpose();
        let primitives = Primitive::ALL.iter().map(|&it| (it.name(), Parameter::Primitive(it)));
        let mut types: Types<'_> = primitives.collect();
        for field in section("types")?.into_iter().flatten() {
            if types.insert(&field.key, words(field)?).is_some() {
                return Err(invalid(&field.key_span, format!("`{}` is Rust's type", field.key)));
            }
        }
        let mut terms = Vec::new();
        for kind in Kind::ALL {
            for field in section(kind.key())?.into_iter().flatten() {
                terms.push(term(kind, field, &types)?);
            }
        }
        Ok(Self::new(terms))
    }

    /// Reads the text that `fsm_vocabulary!` generates.
    ///
    /// # Errors
    ///
    /// The first mistake.
    pub fn from_snbt(text: &str) -> Result<Self, Diagnostic> {
        Self::from_value(&snbt::parse("the vocabulary", text)?)
    }
}

fn words(Field { key, value, .. }: &Field) -> Result<Parameter, Diagnostic> {
    let words =
        list(value, "a type's words")?.iter().map(|it| text(it, "a word").map(str::to_owned));
    let words = words.collect::<Result<_, _>>()?;
    Ok(Parameter::Words(Arc::new(Words { name: key.clone(), words })))
}

fn term(kind: Kind, field: &Field, types: &Types<'_>) -> Result<Term, Diagnostic> {
    let keys = with_keys(&field.value, &format!("the {kind}"), &["takes", "repeats", "doc"])?;
    let each = |value| {
        let names = list(value, "the types")?.iter();
        names.map(|name| parameter(name, types)).collect::<Result<Vec<_>, _>>()
    };
    let parameters = match (keys.get("takes"), keys.get("repeats")) {
        (None, None) => Parameters::Once(Vec::new()),
        (Some(takes), None) if takes.as_str() == Some("text") => Parameters::Text,
        (Some(takes), None) => Parameters::Once(each(takes)?),
        (None, Some(repeats)) => Parameters::Repeated(each(repeats)?),
        (Some(_), Some(repeats)) => {
            return Err(invalid(&repeats.span, "`repeats` cannot stand beside `takes`"));
        }
    };
    let doc = keys.get("doc").map_or(Ok(""), |doc| text(doc, "`doc`"))?;
    Ok(Term { kind, name: field.key.clone(), parameters, doc: doc.to_owned() })
}

fn parameter(value: &Value, types: &Types<'_>) -> Result<Parameter, Diagnostic> {
    let name = text(value, "a type")?;
    types.get(name).cloned().ok_or_else(|| {
        invalid(&value.span, format!("there is no type `{name}`"))
            .with_help("list its words under `types`")
    })
}

fn with_keys<'a>(value: &'a Value, what: &str, keys: &[&str]) -> Result<&'a Compound, Diagnostic> {
    let fields = compound(value, what)?;
    let Some(Field { key, key_span, .. }) = fields.iter().find(|it| !keys.contains(&&*it.key))
    else {
        return Ok(fields);
    };
    Err(invalid(key_span, format!("{what} has no key `{key}`"))
        .with_help(format!("its keys are `{}`", keys.join("`, `")))
        .with_suggestion(Suggester::default().nearest(key, keys.iter().copied())))
}

fn compound<'a>(value: &'a Value, what: &str) -> Result<&'a Compound, Diagnostic> {
    value.as_compound().ok_or_else(|| invalid(&value.span, format!("{what} must be a compound")))
}

fn list<'a>(value: &'a Value, what: &str) -> Result<&'a [Value], Diagnostic> {
    let items = value.as_list().filter(|items| !items.is_empty());
    items.ok_or_else(|| invalid(&value.span, format!("{what} must be a list of one or more")))
}

fn text<'a>(value: &'a Value, what: &str) -> Result<&'a str, Diagnostic> {
    value.as_str().ok_or_else(|| invalid(&value.span, format!("{what} must be a string")))
}

fn invalid(span: &Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::InvalidField, span, message)
}
