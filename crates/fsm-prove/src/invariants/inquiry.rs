//! What is known of one condition in `never`, and how that is reported.

use fsm_core::StateId;
use fsm_interpreter::Tracking;
use fsm_template::ast::Invariant;
use fsm_template::wording::visible;
use fsm_template::{Diagnostic, Fidelity, Rule, Trace};

use crate::budget::Budget;
use crate::prover::{Prover, listing};
use crate::search::plan::Plan;
use crate::slicing::hiding::Wanted;

pub(super) struct Inquiry<'a> {
    /// Its place in `never`.
    pub(super) place: usize,
    pub(super) written: &'a Invariant,
    /// The states that it asks about.
    pub(super) states: Vec<StateId>,
    /// What its next search has to see, or what its last one saw.
    pub(super) wanted: Wanted,
    pub(super) plan: Plan,
    pub(super) status: Status,
    /// The best way to where it holds, and the states there.
    pub(super) violation: Option<(Trace, String)>,
    /// A way to where it may hold, if the last search found one by guessing.
    pub(super) guess: Option<Trace>,
    /// Whether the last search met a call that does not settle.
    pub(super) meets_loop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// It is yet to be searched among its own regions.
    Near,
    /// Those were not enough.
    Far,
    /// No search is left to try, or the last one ran out of fuel.
    Stuck,
    /// Nothing breaks it, at least if two uses of one condition agree.
    Proved { assumes: bool },
    /// Its violation is the shortest.
    Broken,
}

impl Inquiry<'_> {
    pub(super) fn is_undecided(&self) -> bool {
        self.violation.is_none() && !matches!(self.status, Status::Proved { .. })
    }

    /// Keeps a way if it is the best yet.
    pub(super) fn note(&mut self, trace: Trace, states: String) {
        let rank = |trace: &Trace| (trace.caveat, trace.length());
        if self.violation.as_ref().is_none_or(|(known, _)| rank(&trace) < rank(known)) {
            self.violation = Some((trace, states));
        }
    }

    pub(super) fn report(self, prover: &Prover<'_>, budget: Budget) -> Option<Diagnostic> {
        let steps = budget.steps();
        let Invariant { name, longer_than, span, may_be_unproven, .. } = self.written;
        let subject =
            name.as_ref().map_or_else(|| "this".into(), |it| format!("`{}`", visible(it)));
        let (how_long, still) = longer_than
            .map_or((String::new(), ""), |it| (format!(" for over {it} ticks"), " still"));
        if let Some((trace, states)) = self.violation {
            let message = format!(
                "{subject} must never hold{how_long}, but the machine is{still} in {states}"
            );
            return Some(Diagnostic::new(Rule::InvariantViolated, span, message).with_trace(trace));
        }
        if !self.is_undecided() || *may_be_unproven {
            return None;
        }
        let lead = format!("whether {subject} can hold{how_long} was not decided");
        let checked = if longer_than.is_some() { "" } else { " to have it checked at run time" };
        let allow = format!("add `allow: [unproven]` inside its braces{checked}");
        let share = if prover.template.never.len() > 1 { "its share of " } else { "" };
        let problem = |message| Diagnostic::new(Rule::Unproven, span, message);
        Some(match self.guess.clone() {
            Some(trace) => {
                problem(format!("{lead}, as it may")).with_trace(trace).with_help(format!(
                    "try these steps with other values in `fsm run`; if none lead there, {allow}"
                ))
            }
            None => problem(format!("{lead} in {share}{steps} steps{}", self.burden(prover)))
                .with_help(format!(
                    "give the template `budget: {}`, or {allow}",
                    steps.saturating_mul(10).min(10_000_000)
                )),
        })
    }

    /// What its last search had to keep.
    fn burden(&self, prover: &Prover<'_>) -> String {
        let (template, Wanted { states, variables, keeps_signals }) =
            (prover.template, &self.wanted);
        let regions = |least| {
            let regions = template.state_ids().filter(|&it| template.is_region(it));
            regions.filter(|it| states[it.index()] >= least).collect::<Vec<_>>()
        };
        let (shown, timed) = (regions(Fidelity::Untimed), regions(Fidelity::Timed));
        let exact =
            template.variables.iter().zip(variables).filter(|&(_, &it)| it == Tracking::Exact);
        let exact: Vec<_> = exact.map(|(it, _)| it.name.text.as_str()).collect();
        let parts = [
            (!shown.is_empty()).then(|| format!("the states of {}", prover.listing(&shown))),
            (!timed.is_empty()).then(|| {
                if timed == shown {
                    "their delays".into()
                } else {
                    format!("the delays of {}", prover.listing(&timed))
                }
            }),
            (!exact.is_empty()).then(|| format!("each value of {}", listing(&exact))),
            (*keeps_signals && !template.deferrals.is_empty()).then(|| "what `defer` keeps".into()),
            self.meets_loop.then(|| "a loop of `always` or `raise` that may not end".into()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!(": it depends on {}", parts.join(", and on "))
        }
    }
}
