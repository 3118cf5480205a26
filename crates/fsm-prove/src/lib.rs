//! Exploring the configurations that a machine can get into.
//!
//! The interpreter takes every step, with an oracle in place of the game. The oracle answers each
//! condition both ways, and each delay for a whole range of times.
//!
//! So a condition in `never` that is proved cannot hold. A violation is real for some game,
//! though perhaps not for yours: the explorer cannot know that two predicates exclude each other.
//! Warnings are found as far as the [`Budget`] goes, and their absence promises nothing.

mod call;
mod conditions;
mod configurations;
mod cover;
mod dead;
mod deadlock;
mod exits;
mod explained;
mod explore;
mod expressions;
mod flicker;
mod fuel;
mod graph;
mod hiding;
mod hunt;
mod influences;
mod inquiry;
mod invariant;
mod invariants;
mod lists;
mod loops;
mod novelty;
mod oracle;
mod path;
mod paths;
mod plan;
mod player;
mod prover;
mod refine;
mod samples;
mod script;
mod signals;
mod slice;
mod witness;
mod world;
mod zone;

use fsm_template::ast::{Action, HookKind, Template};
use fsm_template::{Chart, Diagnostics, Dialect, Level, Rule, Value, check, lower};

use self::explained::Explained;
use self::plan::Plan;
use self::prover::Prover;
use self::slice::Slice;

pub use fsm_template::{Caveat, Given, Step, Trace};

pub use self::path::{Path, Paths, TransitionInfo};
pub use self::paths::paths;

/// The most places of a chart in which the search for warnings also counts.
const FEW_PLACES: usize = 64;

/// How much exploring may be done, in steps of the machine.
///
/// The conditions in `never` have all of it between them. The search for warnings, which every
/// template pays for, has a twentieth as much besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(u64);

impl Budget {
    /// A budget of this many steps.
    #[must_use]
    pub const fn new(steps: u64) -> Self {
        Self(steps)
    }

    /// Its number of steps.
    #[must_use]
    pub const fn steps(self) -> u64 {
        self.0
    }

    /// A template's own `budget` counts if it is the larger.
    fn raised_by(self, template: &Template) -> Self {
        Self(self.0.max(template.budget.unwrap_or(0)))
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(200_000)
    }
}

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
    prover.refuel(raised.0);
    let stands = invariants::check(&mut prover, raised, &mut diagnostics)
        && !raises_when_interrupted(template);
    if seeks_warnings(template, budget) {
        prover.refuel(budget.0 / 20);
        warnings(&mut prover, &mut diagnostics);
    }
    diagnostics.retain(|it| it.rule.level() == Level::Error || !template.allow.contains(&it.rule));
    Proof { diagnostics, stands }
}

/// The outline of a tree does not have every order in which such signals can come.
fn raises_when_interrupted(template: &Template) -> bool {
    let mut actions = template.behaviors.nodes.iter().flat_map(|node| node.actions().skip(1));
    actions.any(|action| matches!(action, Action::Raise(..)))
}

fn has_questions(template: &Template, budget: Budget) -> bool {
    !template.never.is_empty() || seeks_warnings(template, budget)
}

fn seeks_warnings(template: &Template, budget: Budget) -> bool {
    let rules = [Rule::Deadlock, Rule::DeadTransition, Rule::SignalLoop, Rule::Flicker];
    (template.states.len() + template.transitions.len()) as u64 <= budget.0 / 40
        && !rules.iter().all(|rule| template.allow.contains(rule))
}

fn warnings(prover: &mut Prover<'_>, found: &mut Diagnostics) {
    let (mut graphs, slices) = (Vec::new(), prover.slices());
    let may_count = prover.expressions.can_count();
    prover.sparing(u64::from(may_count && prover.queues), |prover| {
        prover.share(slices, |prover, slice| graphs.extend(prover.explore(&slice, Plan::Zones)));
    });
    // Variables multiply the configurations, so they are only counted where those are few, or may end a loop.
    let is_small = graphs.iter().all(|it| it.is_complete && it.places.len() <= FEW_PLACES);
    let counted = (may_count && (is_small || graphs.iter().any(loops::is_suspect))).then(|| {
        let slice = Slice::with_variables(prover.template, &prover.expressions.counted);
        let spared = if graphs.iter().any(loops::is_suspect) { 0 } else { 3 };
        prover.sparing(spared, |prover| prover.explore(&slice, Plan::Zones))
    });
    let counted = counted.flatten();
    let explained = Explained::new(prover.template);
    let has_all_ways = !leaves_signals_to_hooks(prover.template);
    if has_all_ways {
        found.extend(deadlock::check(prover, &graphs, &explained));
    }
    found.extend(loops::check(prover, counted.iter().chain(&graphs)));
    if has_all_ways {
        found.extend(dead::check(prover, &graphs, counted.as_ref(), &explained));
    }
    found.extend(flicker::check(prover, &graphs));
}

/// Whether a private signal can only be meant for a hook to raise, which no search sees.
fn leaves_signals_to_hooks(template: &Template) -> bool {
    let mut is_raised = vec![false; template.signals.len()];
    for action in template.actions() {
        if let Action::Raise(signal, _) = action {
            is_raised[signal.index()] = true;
        }
    }
    let mut hooks = template.hooks.iter().filter(|it| template.formula_of(it).is_none());
    template.private.iter().any(|signal| !is_raised[signal.index()])
        && hooks.any(|it| !matches!(it.kind, HookKind::Predicate | HookKind::Input))
}
