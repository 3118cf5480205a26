//! Warnings about text that parses.

use std::collections::HashMap;

use super::mistake::excerpt;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::rule::Rule;
use crate::value::{Compound, Data, Field, Value};

/// A warning is far larger than the text that causes it, so one parse gives only this many.
const MAX_WARNINGS: usize = 1000;
const TICKS_PER_SECOND: i32 = 20;

#[doc(hidden)]
#[derive(Debug)]
pub struct Linter<'a> {
    warnings: &'a mut Diagnostics,
    given: usize,
    /// Whether keys are the names of variables or parameters here, and not the language's.
    pub(super) is_in_names: bool,
}

impl<'a> Linter<'a> {
    pub fn new(warnings: &'a mut Diagnostics) -> Self {
        Self { warnings, given: 0, is_in_names: false }
    }

    pub fn repeated_keys(&mut self, compound: &Compound, replaced: &[Field]) {
        if replaced.is_empty() {
            return;
        }
        let mut kept = HashMap::new();
        for field in compound {
            kept.insert(field.key.as_str(), &field.key_span);
        }
        for Field { key, key_span, .. } in replaced {
            self.warn(|| {
                let message = format!("the key `{}` is repeated, and the last wins", excerpt(key));
                Diagnostic::new(Rule::DuplicateKey, kept[key.as_str()], message)
                    .with_help("remove one of them")
                    .with_related(key_span, "this one is ignored")
            });
        }
    }

    pub(super) fn delay_suffix(&mut self, key: &str, value: &Value) {
        if self.is_in_names || !matches!(key, "after" | "every" | "wait") {
            return;
        }
        for delay in value.one_or_many() {
            if let Data::Short(ticks @ 1..) = delay.data {
                self.warn(|| not_seconds(delay, ticks.into()));
            }
        }
    }

    fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.given < MAX_WARNINGS {
            self.given += 1;
            self.warnings.push(warning());
        }
    }
}

fn not_seconds(delay: &Value, ticks: i32) -> Diagnostic {
    let message = format!("`{ticks}s` counts ticks, not seconds: the `s` means a short integer");
    let help = format!("write `{}` for seconds, or `{ticks}` for ticks", ticks * TICKS_PER_SECOND);
    Diagnostic::new(Rule::DelaySuffix, &delay.span, message).with_help(help)
}
