//! What each transition of the active states is waiting for, and why the last ones fired.

use fsm_core::{CellKind, Role, StateId, Subject, TransitionId};
use fsm_template::ast::{Condition, Effect, Template, Transition, Trigger};
use fsm_template::wording::Wording;
use serde::Serialize;

use super::Log;
use super::line::{Line, ticks};
use super::log::{Fired, Trial};
use super::replay::Replay;
use crate::Machine;

/// A transition of an active state, with all the options of its `choose`.
#[derive(Debug, Serialize)]
pub(super) struct WaitingTransition {
    transition: u32,
    heading: String,
    label: String,
    /// What it waits for.
    reason: String,
    /// Whether the stack rules it out.
    is_blocked: bool,
    /// Its signal, unless that could not fire it.
    signal: Option<String>,
    /// The ticks that its delay has counted, and those that it waits.
    delay: Option<(u64, u64)>,
    /// Its `becomes` and its guard, as they were last tested.
    tests: Vec<Test>,
}

#[derive(Debug, Serialize)]
struct Test {
    key: &'static str,
    /// One that has no result yet has none.
    tick: Option<u64>,
    line: Line,
}

/// A transition that has fired.
#[derive(Debug, Serialize)]
pub(super) struct FiredTransition {
    tick: u64,
    /// These two are left out if it is of an earlier version of the template.
    transition: Option<u32>,
    target: Option<u32>,
    heading: String,
    label: String,
    guard: Option<Line>,
}

/// In the order in which their states list them.
pub(super) fn waiting(
    machine: &Machine<'_>,
    template: &Template,
    log: &Log,
) -> Vec<WaitingTransition> {
    let states = std::iter::once(StateId::ROOT).chain(machine.view.active());
    let transitions = states.flat_map(|state| template.transitions_of(state));
    let tried = transitions.filter(|(_, it)| machine.status.is_running() && !it.is_follower());
    tried
        .map(|(id, _)| WaitingTransition::new(machine, Wording::whole(template), log, id))
        .collect()
}

impl WaitingTransition {
    fn new(machine: &Machine<'_>, wording: Wording<'_>, log: &Log, id: TransitionId) -> Self {
        let (template, it) = (wording.template, wording.template.transition(id));
        let source =
            if it.source == StateId::ROOT { "any state".into() } else { wording.name(it.source) };
        let (state, obstacle) =
            (TriggerState::read(machine, id, it), obstacle(machine, wording, it));
        let sample = if let Trigger::Becomes(it) = &it.trigger { Some(it) } else { None };
        let conditions = [
            ("becomes", Subject::Sample(id), sample),
            ("guard", Subject::Guard(id), it.guard.as_ref()),
        ];
        let tests = conditions.into_iter().filter_map(|(key, subject, condition)| {
            let trial = log.trials.get(&subject);
            let line = trial.map(|trial| explain(wording, id, condition?, trial).into());
            let line = line.unwrap_or_else(|| Some(Line::new(wording.condition(condition?))))?;
            Some(Test { key, tick: trial.map(|it| it.tick), line })
        });
        let signal = match it.trigger {
            Trigger::Signal(signal) => Some(template.signals[signal.index()].text.clone()),
            _ => None,
        };
        Self {
            transition: id.0,
            heading: format!("{source} → {}", targets(wording, id).join(" or ")),
            label: label(wording, it),
            is_blocked: obstacle.is_some(),
            signal: signal.clone().filter(|_| obstacle.is_none()),
            delay: state.wait.map(|wait| (state.elapsed, wait)).filter(|_| !state.is_spent),
            reason: obstacle.unwrap_or_else(|| state.reason(&it.trigger, signal.as_deref())),
            tests: tests.collect(),
        }
    }
}

impl FiredTransition {
    /// `template` is the version in which it fired.
    pub(super) fn new(fired: &Fired, template: &Template, is_current: bool) -> Self {
        let (wording, it) = (Wording::whole(template), template.transition(fired.transition));
        let from = wording.name(fired.from);
        let first =
            TransitionId::new(fired.transition.index() - it.alternative.map_or(0, |it| it.place));
        let trial = fired.guard.as_ref().filter(|(subject, _)| *subject == Subject::Guard(first));
        let guard = trial.zip(template.transition(first).guard.as_ref());
        Self {
            tick: fired.tick,
            transition: is_current.then_some(fired.transition.0),
            target: fired.to.filter(|_| is_current).map(|it| it.0),
            heading: fired.to.map_or_else(
                || format!("{from} stays"),
                |to| format!("{from} → {}", wording.name(to)),
            ),
            label: label(wording, it),
            guard: guard.map(|((_, trial), guard)| explain(wording, first, guard, trial)),
        }
    }
}

fn explain(wording: Wording<'_>, id: TransitionId, condition: &Condition, trial: &Trial) -> Line {
    let replay = Replay::new(wording.template, &trial.notes);
    replay.of_transition(wording.template.transition(id), targets(wording, id)).condition(condition)
}

/// Without its guard, which has lines of its own.
fn label(wording: Wording<'_>, transition: &Transition) -> String {
    wording.label(&Transition { guard: None, ..transition.clone() }).join(" ")
}

/// Where it leads, or where each of its options does.
fn targets(wording: Wording<'_>, id: TransitionId) -> Vec<String> {
    let target = |id| {
        let it = wording.template.transition(id);
        let manner = Wording::manner(it).map(|manner| format!("({manner})"));
        it.targets().iter().map(|&it| wording.name(it)).chain(manner).collect::<Vec<_>>().join(" ")
    };
    wording.template.with_alternatives(id).map(target).collect()
}

fn obstacle(
    Machine { view, .. }: &Machine<'_>,
    wording: Wording<'_>,
    it: &Transition,
) -> Option<String> {
    let obstacle = match it.effect {
        Effect::Push(target) if view.is_active(target) => {
            format!("{} is active", wording.name(target))
        }
        Effect::Push(target) if view.is_paused(target) => {
            format!("{} is paused", wording.name(target))
        }
        Effect::Pop if view.stack().next().is_none() => "nothing is paused".into(),
        _ => return None,
    };
    Some(format!("cannot fire: {obstacle}"))
}

/// What a machine keeps for a transition's trigger.
struct TriggerState {
    elapsed: u64,
    wait: Option<u64>,
    is_spent: bool,
    was_true: bool,
}

impl TriggerState {
    fn read(
        &Machine { view, labels, .. }: &Machine<'_>,
        id: TransitionId,
        it: &Transition,
    ) -> Self {
        let constant = labels.constants().iter().find(|&&(transition, _)| transition == id);
        let mut this = Self {
            elapsed: it.delay().map_or(0, |_| view.elapsed(it.source)),
            wait: it.fixed_delay().or(constant.map(|&(_, ticks)| ticks)),
            is_spent: false,
            was_true: false,
        };
        for extra in view.shape.extras_of(it.source) {
            let get = |kind| view.cells.get(kind, extra.cell);
            match extra.role {
                Role::Spent { transition, .. } if transition == id => {
                    this.is_spent = get(CellKind::Flag) != 0;
                }
                Role::Repeat { transition, .. } if transition == id => {
                    this.elapsed = view.cells.clock(extra.cell).elapsed(view.now);
                }
                Role::Computed(transition) if transition == id => {
                    this.wait = Some(get(CellKind::Word));
                }
                Role::Sample(transition) if transition == id => {
                    this.was_true = get(CellKind::Flag) != 0;
                }
                _ => {}
            }
        }
        this
    }

    fn reason(&self, trigger: &Trigger, signal: Option<&str>) -> String {
        let left = self.wait.unwrap_or(0).saturating_sub(self.elapsed);
        match trigger {
            Trigger::Signal(_) => format!("waits for the signal {}", signal.unwrap_or_default()),
            Trigger::After(_) if self.is_spent => "has fired since the entry".into(),
            Trigger::After(_) | Trigger::Every(_) if left > 0 => format!("{} left", ticks(left)),
            Trigger::After(_) | Trigger::Every(_) => "is due".into(),
            Trigger::Becomes(_) if self.was_true => "its condition has to turn false first".into(),
            Trigger::Becomes(_) => "waits for its condition to turn true".into(),
            Trigger::Done => "waits for the state to complete".into(),
            Trigger::Always => "is tried whenever the machine changes".into(),
            Trigger::Outcome(_) => "waits for its behavior to end".into(),
            Trigger::Tick | Trigger::Broken => "is tried on every tick".into(),
        }
    }
}
