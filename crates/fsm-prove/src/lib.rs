//! Exploring the configurations that a machine can get into.
//!
//! The interpreter takes every step, with an oracle in place of the game. The oracle answers each
//! condition both ways, and each delay for a whole range of times.
//!
//! So a condition in `never` that is proved cannot hold. A violation is real for some game,
//! though perhaps not for yours: the explorer cannot know that two predicates exclude each other.
//! Warnings are found as far as the [`Budget`] goes, and their absence promises nothing.

mod budget;
mod conditions;
mod expressions;
mod fuel;
mod holds;
mod invariants;
mod meter;
mod paths;
mod play;
mod prover;
mod search;
mod signals;
mod slicing;
mod warnings;
mod witness;

use fsm_template::ast::{Action, Template};
use fsm_template::{Chart, Diagnostics, Dialect, Level, Value, check, lower};

use self::prover::Prover;

pub use fsm_template::{Caveat, Given, Step, Trace};

pub use self::budget::Budget;
pub use self::paths::{Path, Paths, TransitionInfo, paths};

/// Reports every problem of a template, except those that its `allow` silences. That includes what
/// exploring it finds, within the default [`Budget`].
///
/// ```
/// # use fsm_template::{Rule, snbt};
/// # use fsm_prove::validate;
/// let text = "{ initial: on, states: [{ name: off, final: true }] }";
/// let template = snbt::parse("lamp.snbt", text)?;
/// assert_eq!(validate(&template)[0].rule, Rule::UnknownInitial);
/// # Ok::<(), fsm_template::Diagnostic>(())
/// ```
#[must_use]
pub fn validate(template: &Value) -> Diagnostics {
    validate_within(template, Budget::default())
}

/// Does what [`validate`] does, with another budget.
#[must_use]
pub fn validate_within(template: &Value, budget: Budget) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    let template = check(template, Dialect::default(), &mut diagnostics);
    if has_questions(&template, budget)
        && let Ok(chart) = lower(template, &diagnostics)
    {
        diagnostics.extend(prove(&chart, budget).diagnostics);
        diagnostics.sort();
    }
    diagnostics
}

/// What exploring finds.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Proof {
    pub diagnostics: Diagnostics,
    /// Whether no condition in `never` can hold in a machine that begins with its start, is given
    /// every tick, whose hooks raise nothing and whose host sets no variable. If not, each step has to be checked.
    pub stands: bool,
}

/// Explores a chart that has been checked and lowered.
#[doc(hidden)]
#[must_use]
pub fn prove(chart: &Chart, budget: Budget) -> Proof {
    let (template, mut diagnostics) = (chart.template(), Diagnostics::default());
    if !has_questions(template, budget) {
        return Proof { diagnostics, stands: true };
    }
    let mut prover = Prover::new(chart);
    let raised = budget.raised_by(template);
    prover.refuel(raised.steps());
    let stands = invariants::check(&mut prover, raised, &mut diagnostics)
        && !raises_when_interrupted(template);
    if warnings::are_sought(template, budget) {
        prover.refuel(budget.steps() / 20);
        warnings::check(&mut prover, &mut diagnostics);
    }
    diagnostics.retain(|it| it.rule.level() == Level::Error || !template.allow.contains(&it.rule));
    Proof { diagnostics, stands }
}

/// The outline of a tree does not have every order in which such signals can come.
fn raises_when_interrupted(template: &Template) -> bool {
    let raises = |action: &Action| matches!(action, Action::Raise(..));
    template.behaviors.nodes.iter().any(|node| node.on_interrupt().iter().any(raises))
}

fn has_questions(template: &Template, budget: Budget) -> bool {
    !template.never.is_empty() || warnings::are_sought(template, budget)
}
