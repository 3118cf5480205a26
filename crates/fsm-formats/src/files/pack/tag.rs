//! Function tags.

use fsm_template::{Diagnostic, Rule, Span, Value, snbt};

use crate::files::function::full_id;

pub(super) struct Tag {
    /// Whether it discards what earlier packs put in the tag.
    pub(super) replaces: bool,
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    pub(super) id: String,
    pub(super) span: Span,
    pub(super) is_required: bool,
}

/// But for the escape `\/`, a tag's JSON is also SNBT, so packs need no JSON parser.
pub(super) fn parse(name: &str, text: &str) -> Result<Tag, Diagnostic> {
    let tag = snbt::parse(name, text.replace("\\/", "/"))?;
    let values = tag.get("values").and_then(Value::as_list).ok_or_else(|| {
        Diagnostic::new(Rule::Syntax, &tag.span, "a function tag needs a list called `values`")
    })?;
    let members = values.iter().map(member).collect::<Result<_, _>>()?;
    Ok(Tag { replaces: flag(&tag, "replace") == Some(true), members })
}

fn member(entry: &Value) -> Result<Member, Diagnostic> {
    let id = entry.get("id").unwrap_or(entry);
    let text = id.as_str().ok_or_else(|| {
        Diagnostic::new(Rule::Syntax, &id.span, "expected the id of a function or a tag")
            .with_help(r##"write `"ns:id"`, `"#ns:tag"` or `{"id": "ns:id", "required": false}`"##)
    })?;
    let is_required = flag(entry, "required") != Some(false);
    Ok(Member { id: full_id(text), span: id.span.clone(), is_required })
}

fn flag(compound: &Value, key: &str) -> Option<bool> {
    Some(compound.get(key)?.as_integer()? != 0)
}
