//! The rules that need the whole template. Those about one value are checked while reading it.

mod endings;
mod flow;
mod lints;
mod reachable;
mod shadowing;
mod size;
mod structure;

use crate::ast::Template;
use crate::read::{Dialect, read};
use crate::{Diagnostics, Level, Value};

/// Reports every problem of a template, except those that its `allow` silences.
///
/// ```
/// use fsm_template::{Diagnostics, Rule, snbt, validate};
///
/// let text = "{ initial: on, states: [{ name: off, final: true }] }";
/// let template = snbt::parse("lamp.snbt", text, &mut Diagnostics::default())?;
/// assert_eq!(validate(&template)[0].rule, Rule::UnknownInitial);
/// # Ok::<(), fsm_template::Diagnostic>(())
/// ```
#[must_use]
pub fn validate(template: &Value) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    check(template, Dialect::default(), &mut diagnostics);
    diagnostics
}

/// Reads and checks a template. `allow` also applies to what is in `diagnostics` already.
pub fn check(value: &Value, dialect: Dialect, diagnostics: &mut Diagnostics) -> Template {
    let mut template = read(value, dialect, diagnostics);
    structure::check(&mut template, diagnostics);
    if size::check(&template, diagnostics) {
        endings::check(&template, diagnostics);
        reachable::check(&template, diagnostics);
    }
    shadowing::check(&template, diagnostics);
    lints::check(&template, diagnostics);
    diagnostics.retain(|found| {
        found.rule.level() == Level::Error || !template.allow.contains(&found.rule)
    });
    diagnostics.sort();
    template
}
