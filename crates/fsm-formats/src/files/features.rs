//! The readers that a feature may leave out.

use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Rule, Value};

/// A reader's result if its feature is on, and otherwise an error that names the feature.
macro_rules! if_enabled {
    ($feature:literal, $what:literal, $reader:path, $name:ident $(, $argument:ident)*) => {{
        #[cfg(feature = $feature)]
        return $reader($name $(, $argument)*);
        #[cfg(not(feature = $feature))]
        {
            let _ = ($($argument,)*);
            Err($crate::files::features::disabled($name, $what, $feature))
        }
    }};
}

pub(super) use if_enabled;

#[cfg_attr(
    all(feature = "nbt", feature = "json", feature = "csv", feature = "zip"),
    expect(dead_code, reason = "no format is off")
)]
pub(super) fn disabled(name: &str, what: &str, feature: &str) -> Diagnostic {
    let message = format!("reading {what} needs the `{feature}` feature");
    Diagnostic::new(Rule::Syntax, &whole_input(name), message)
        .with_help(format!("add `features = [\"{feature}\"]` to `fsm-runtime` in Cargo.toml"))
}

pub(super) fn nbt(name: &str, bytes: &[u8]) -> Result<Value, Diagnostic> {
    if_enabled!("nbt", "binary NBT", crate::nbt::parse, name, bytes)
}
