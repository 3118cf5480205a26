//! Copying a value, with each `$(name)` replaced.

use std::sync::Arc;

use fsm_value::sort::Arrange;
use fsm_value::{Compound, Data, Diagnostic, Field, Pasted, Rule, Span, Value};

use super::writer::{Arguments, Scope, Writer};

/// Text counts as one value for this many bytes.
const BYTES_PER_VALUE: usize = 16;

/// The text before the first `$(name)`, that name, and the rest.
pub(super) fn split(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices("$(").find_map(|(start, _)| {
        let inside = &text[start + 2..];
        let end =
            inside.find(|it: char| !it.is_alphanumeric() && it != '_').filter(|&end| end > 0)?;
        Some((&text[..start], &inside[..end], inside[end..].strip_prefix(')')?))
    })
}

impl Writer<'_> {
    /// Without a scope the value is an argument, and stays as it is.
    pub(super) fn copy(
        &mut self,
        value: &Value,
        scope: Option<&Scope>,
        depth: usize,
    ) -> Option<Value> {
        // The template's own text is only copied once.
        let size = 1 + value.as_str().map_or(0, str::len) / BYTES_PER_VALUE;
        self.spend(
            if scope.is_some_and(|it| it.within.is_none()) { 0 } else { size },
            depth,
            &value.span,
        )?;
        let span = placed(&value.span, scope);
        let data = match (&value.data, scope) {
            (Data::String(text), Some(scope)) => return self.text(text, span, scope, depth),
            (Data::List(items), _) => {
                let mut copies = Vec::with_capacity(items.len());
                for item in items {
                    copies.push(self.copy(item, scope, depth + 1)?);
                }
                Data::List(copies)
            }
            (Data::Compound(fields), _) => {
                Data::Compound(self.copy_fields(fields, &|_| true, scope, depth)?)
            }
            (other, _) => {
                if let Some(len) = array_len(other) {
                    self.spend(len, depth, &span)?;
                }
                other.clone()
            }
        };
        let copy = Value { data, span };
        // What is wrong with this may be down to an argument that a trial lacks.
        let is_unknown = self.is_trial
            && copy.children().any(|it| it.span.is_unknown() && it.as_str().is_some());
        Some(if is_unknown { Value { span: Span::UNKNOWN, ..copy } } else { copy })
    }

    pub(super) fn copy_fields(
        &mut self,
        fields: &Compound,
        is_kept: &dyn Fn(&Field) -> bool,
        scope: Option<&Scope>,
        depth: usize,
    ) -> Option<Compound> {
        let mut copy = Compound::default();
        for Field { key, key_span, value } in fields.iter().filter(|it| is_kept(it)) {
            self.spend(key.len() / BYTES_PER_VALUE, depth, key_span)?;
            let (key_span, value) = (placed(key_span, scope), self.copy(value, scope, depth + 1)?);
            copy.fields_mut().push(Field { key: key.clone(), key_span, value });
        }
        Some(copy)
    }

    fn text(&mut self, text: &str, mut span: Span, scope: &Scope, depth: usize) -> Option<Value> {
        let template = Arc::clone(&self.arguments);
        let argument = |name: &str| scope.arguments.get(name).or_else(|| template.get(name));
        if let Some(unknown) = argument(text).filter(|it| it.span.is_unknown()) {
            return Some(unknown.clone());
        }
        let (mut written, mut pasted, mut rest) = (String::new(), Vec::new(), text);
        while let Some((before, name, after)) = split(rest) {
            let is_first = rest.len() == text.len() && before.is_empty();
            written.push_str(before);
            match argument(name) {
                Some(value) if is_first && after.is_empty() || value.span.is_unknown() => {
                    return self.copy(value, None, depth);
                }
                Some(value) => {
                    let value_text = self.text_of(value, name)?;
                    let inner = value.span.pasted();
                    self.spend(1 + inner.len() + value_text.len() / BYTES_PER_VALUE, depth, &span)?;
                    let whole = Pasted { bytes: 0..value_text.len(), span: value.span.clone() };
                    pasted.extend([&whole].into_iter().chain(inner).map(
                        |Pasted { bytes, span }| Pasted {
                            bytes: written.len() + bytes.start..written.len() + bytes.end,
                            span: span.clone(),
                        },
                    ));
                    written.push_str(&value_text);
                    // `$(route).look` is a state in the one that the argument names.
                    if is_first && after.starts_with('.') {
                        span = value.span.clone();
                    }
                }
                None => {
                    written.push_str(&rest[before.len()..rest.len() - after.len()]);
                    self.warn_of_unknown(name, &span, scope, &template);
                }
            }
            rest = after;
        }
        Some(Value { data: Data::String(written + rest), span: span.with_pasted(pasted) })
    }

    fn text_of(&mut self, value: &Value, name: &str) -> Option<String> {
        let has_rust = |value: &Value| matches!(value.data, Data::Code(_));
        match (value.as_name(), value.as_number()) {
            (Some(text), _) => Some(text.to_owned()),
            (_, Some(number)) => Some(number.to_string()),
            _ if !has_rust(value) && !value.children().any(has_rust) => {
                self.pasted_tag = self.pasted_tag.take().or_else(|| first_tag(value).cloned());
                Some(value.to_string())
            }
            _ => {
                let message = format!("`{name}` stands within a longer text, and Rust cannot");
                self.fail(
                    Diagnostic::new(Rule::InvalidArgument, &value.span, message)
                        .with_help("give it a number, or text in quotes"),
                )
            }
        }
    }

    /// Outside a part, it is likely to be meant for one of Minecraft's macros.
    fn warn_of_unknown(&mut self, name: &str, span: &Span, scope: &Scope, template: &Arguments) {
        if scope.within.is_some() {
            let mut names: Vec<_> =
                scope.arguments.keys().chain(template.keys()).map(String::as_str).collect();
            names.arrange();
            let message = format!("no parameter is named `{name}`, so `$({name})` stays as it is");
            let problem = Diagnostic::new(Rule::UnknownParameter, span, message)
                .with_help("add it to `params`");
            self.problems.push(problem.with_suggestion(self.suggester.nearest(name, names)));
        }
    }
}

fn array_len(data: &Data) -> Option<usize> {
    match data {
        Data::ByteArray(items) => Some(items.len()),
        Data::IntArray(items) => Some(items.len()),
        Data::LongArray(items) => Some(items.len()),
        _ => None,
    }
}

fn first_tag(value: &Value) -> Option<&Span> {
    match value.data {
        Data::Int(_) | Data::Double(_) | Data::String(_) => None,
        Data::List(_) | Data::Compound(_) => value.children().find_map(first_tag),
        _ => Some(&value.span),
    }
}

fn placed(span: &Span, scope: Option<&Scope>) -> Span {
    scope.map_or_else(|| span.clone(), |scope| span.copied_for(scope.within.clone()))
}
