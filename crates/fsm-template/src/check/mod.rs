//! The rules that need the whole template. Those about one value are checked while reading it.

#[cfg(feature = "behavior")]
mod behavior;
mod children;
mod deferrals;
mod endings;
mod flow;
mod graph;
mod lints;
mod reachable;
mod regions;
mod shadowing;
mod signals;
mod size;
mod structure;

use fsm_value::{Diagnostics, Level, Value};

use crate::ast::Template;
use crate::read::{Dialect, read};

/// Reads a template and applies the rules that need no exploring. `allow` also applies to what is in `diagnostics` already.
pub fn check(value: &Value, dialect: Dialect, diagnostics: &mut Diagnostics) -> Template {
    let mut template = read(value, dialect, diagnostics);
    let before = template.lacks_parts.then_some(diagnostics.len());
    structure::check(&mut template, diagnostics);
    #[cfg(feature = "behavior")]
    behavior::check(&mut template.behaviors, diagnostics);
    template.flagged.shadowed = shadowing::check(&template, diagnostics);
    if size::check(&template, diagnostics) {
        regions::check(&template, diagnostics);
        if !template.has_misspelt_structure {
            template.flagged.trapped = endings::check(&template, diagnostics);
            template.flagged.unreachable = reachable::check(&template, diagnostics);
        }
    }
    children::check(&template, diagnostics);
    deferrals::check(&template, diagnostics);
    signals::check(&template, diagnostics);
    template.flagged.refiring = lints::check(&template, diagnostics);
    diagnostics.truncate(before.unwrap_or(usize::MAX));
    diagnostics.retain(|found| {
        found.rule.level() == Level::Error || !template.allow.contains(&found.rule)
    });
    diagnostics.sort();
    template
}
