//! What is typed in a field, and the value that it stands for.

use fsm_template::{Data, Value, snbt};

use super::Shape;

/// How a field's text is meant.
#[derive(PartialEq, Eq)]
pub(crate) enum Typed {
    /// As it stands: a number, a flag, or anything with brackets or quotes.
    Literal,
    /// As the items of a list, with commas between them.
    Items,
    Text,
}

impl Typed {
    pub(crate) fn of(text: &str, shape: &Shape) -> Self {
        let is_flag = ["true", "false"].contains(&text.trim());
        let is_number = !is_flag && snbt::parse("", text).is_ok_and(|it| it.as_number().is_some());
        if text.trim_start().starts_with(['{', '[', '"'])
            || is_flag && shape.admits("boolean")
            || is_number && shape.admits("number")
        {
            Self::Literal
        } else if shape.admits("string") {
            Self::Text
        } else if shape.admits("array") {
            Self::Items
        } else {
            Self::Literal
        }
    }
}

/// What a field shows of a value. Typing that gives the same value.
pub(super) fn shown(value: &Value, shape: &Shape) -> String {
    match &value.data {
        Data::String(text)
            if Typed::of(text, shape) == Typed::Text
                && !text.trim().is_empty()
                && !text.contains(char::is_control) =>
        {
            text.clone()
        }
        _ => {
            let written = value.span.source().and_then(|it| it.contents()?.get(value.span.range()));
            let is_clear = |it: &&str| !it.contains('\n') && Typed::of(it, shape) == Typed::Literal;
            written.filter(is_clear).map_or_else(|| one_line(value), str::to_owned)
        }
    }
}

/// In the format of its file.
fn one_line(value: &Value) -> String {
    let is_json = value.span.source().is_some_and(|source| crate::document::is_json(source.name()));
    let json = is_json.then(|| fsm_formats::export::to_json(value).ok()).flatten();
    json.map_or_else(
        || value.to_string(),
        |json| json.lines().map(str::trim).collect::<Vec<_>>().join(" "),
    )
}
