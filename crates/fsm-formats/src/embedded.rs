//! The template that `fsm!` embeds, with its Rust as source text.

use fsm_template::sort::Arrange;
use fsm_template::{
    Code, Compound, Data, Diagnostics, Dialect, Field, Level, Source, Value, read, snbt,
};

/// Reads an embedded template. A delay that is text but no expression was Rust, and becomes code again so
/// that the rules accept it. Its span covers just its source text.
#[must_use]
pub fn read_embedded(name: &str, embedded: &str) -> Value {
    let parsed = snbt::parse(name, embedded);
    let mut template = parsed.unwrap_or_else(|_| Compound::default().into());
    // One error can hide another, so it takes rounds.
    loop {
        let errors = errors(&template);
        if !restore_delays(name, &mut template, &errors, false) {
            return template;
        }
    }
}

/// Where each error starts, in order.
fn errors(template: &Value) -> Vec<usize> {
    let mut problems = Diagnostics::default();
    read(template, Dialect::default(), &mut problems);
    let errors = problems.iter().filter(|it| it.level() == Level::Error);
    let mut starts: Vec<_> = errors.map(|it| it.span.range().start).collect();
    starts.arrange();
    starts
}

/// Tells whether it changed anything. Any argument may end up as a delay.
fn restore_delays(name: &str, value: &mut Value, errors: &[usize], has_arguments: bool) -> bool {
    let is_delay = value.get("type").is_none_or(|kind| kind.as_str() == Some("delay"));
    let mut has_changed = false;
    match &mut value.data {
        Data::List(items) => {
            for item in items {
                has_changed |= restore_delays(name, item, errors, has_arguments);
            }
        }
        Data::Compound(fields) => {
            for Field { key, value, .. } in fields.fields_mut() {
                let is_ticks = has_arguments
                    || matches!(&**key, "after" | "every" | "seconds" | "timeout" | "cooldown")
                    || key == "wait" && is_delay;
                match value.as_str().filter(|_| is_ticks && has_error(value, errors)) {
                    Some(rust) => (*value, has_changed) = (code(name, rust), true),
                    None => {
                        has_changed |= restore_delays(
                            name,
                            value,
                            errors,
                            matches!(&**key, "with" | "params"),
                        );
                    }
                }
            }
        }
        _ => {}
    }
    has_changed
}

fn has_error(value: &Value, errors: &[usize]) -> bool {
    let range = value.span.range();
    errors.get(errors.partition_point(|&it| it < range.start)).is_some_and(|it| range.contains(it))
}

fn code(name: &str, rust: &str) -> Value {
    let code = Code { id: 0, word: Some(rust.to_owned()), is_function: false };
    Value { data: Data::Code(code), span: Source::text(name, rust).span(0..rust.len()) }
}
