//! Scripts that between them fire every transition.

mod cover;
mod path;

use fsm_template::{Diagnostics, Dialect, Value, check, lower};

use self::cover::Cover;
use crate::budget::Budget;
use crate::prover::Prover;

pub use self::path::{Path, Paths, TransitionInfo};

/// Finds a way to fire each transition, the shortest where that is cheap, and keeps those that are not part of another.
///
/// ```
/// # use fsm_prove::{Budget, paths};
/// # use fsm_template::snbt;
/// let text = "{ initial: off, states: [
///     { name: off, transitions: [{ on: flip, to: on }] },
///     { name: on, transitions: [{ after: 20, to: out }] },
///     { name: out, final: true },
/// ] }";
/// let lamp = snbt::parse("lamp.snbt", text)?;
/// let found = paths(&lamp, Budget::default())?;
/// assert_eq!(found.paths[0].trace.script().unwrap(), ["emit flip", "tick 20"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The template's problems, if it cannot start.
pub fn paths(template: &Value, budget: Budget) -> Result<Paths, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let template = check(template, Dialect::default(), &mut diagnostics);
    let Ok(chart) = lower(template, &diagnostics) else { return Err(diagnostics) };
    let mut prover = Prover::new(&chart);
    prover.refuel(budget.raised_by(chart.template()).steps());
    Ok(Cover::find(&mut prover).into_paths(TransitionInfo::of(chart.template())))
}
