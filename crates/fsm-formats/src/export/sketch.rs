//! The template that `fsm!` embeds, with its Rust as source text.

use fsm_template::{Code, Compound, Data, Field, Source, Value, snbt};

/// Reads an embedded template. A delay that is text was Rust, and becomes code again so that the
/// rules accept it. Its span covers just its source text.
#[must_use]
pub fn sketch(name: &str, embedded: &str) -> Value {
    let parsed = snbt::parse(name, embedded);
    let mut template = parsed.unwrap_or_else(|_| Compound::default().into());
    restore_delays(name, &mut template);
    template
}

fn restore_delays(name: &str, value: &mut Value) {
    let is_delay = value.get("type").is_none_or(|kind| kind.as_str() == Some("delay"));
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(|item| restore_delays(name, item)),
        Data::Compound(fields) => {
            for Field { key, value, .. } in fields.fields_mut() {
                let is_ticks =
                    matches!(&**key, "after" | "every" | "seconds" | "timeout" | "cooldown")
                        || key == "wait" && is_delay;
                match value.as_str().filter(|_| is_ticks) {
                    Some(rust) => *value = code(name, rust),
                    None => restore_delays(name, value),
                }
            }
        }
        _ => {}
    }
}

fn code(name: &str, rust: &str) -> Value {
    let code = Code { id: 0, word: Some(rust.to_owned()), is_function: false };
    Value { data: Data::Code(code), span: Source::text(name, rust).span(0..rust.len()) }
}
