//! Stands in for the game, and gives every answer that it could.

use std::ops::Range;

use fsm_core::{Number, Queue, SignalId};
use fsm_expression::{Probe, Source};
use fsm_interpreter::{Hooks, Question};
use fsm_template::ast::HookId;
use fsm_template::{Caveat, UNCOUNTED};

use super::zone::{Bound, ZERO, Zone};
use crate::conditions::Conditions;
use crate::expressions::Expressions;
use crate::fuel::{Fuel, price};
use crate::meter::{Meter, certain};

/// After this many raised signals and tries of `always` in one call, conditions no longer change. A loop would otherwise
/// branch on each of its thousands of turns.
const LIVELY: u32 = 8;

/// Only the latest comparisons of one name have to agree.
pub(crate) const MOST_PROBES: usize = 8;

/// A way through the questions of one call. Running the call again after each
/// [`advance`](Self::advance) goes every way.
#[derive(Default)]
pub(crate) struct Choices {
    made: Vec<bool>,
    asked: usize,
}

impl Choices {
    fn next(&mut self) -> bool {
        if self.asked == self.made.len() {
            self.made.push(false);
        }
        self.asked += 1;
        self.made[self.asked - 1]
    }

    /// Tells whether there is another way. If not, it is ready for another call.
    pub(crate) fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some(choice) = self.made.pop() {
            if !choice {
                self.made.push(true);
                return true;
            }
        }
        false
    }
}

/// What one call was told.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    /// The first answer to each condition that was asked.
    pub(crate) conditions: Vec<(usize, bool)>,
    /// The answers about inputs, and about the fields of the caller's signal.
    pub(crate) probes: Vec<(Probe, bool)>,
    pub(crate) bounds: Vec<Bound>,
    pub(crate) caveat: Option<Caveat>,
    /// Whether a way that the machine could have gone was passed over.
    pub(crate) is_partial: bool,
    /// Whether a condition was taken to say what it had said before, which nothing guarantees.
    pub(crate) assumes: bool,
}

/// The hooks of a call. A clock reads as its place in the zone, so that [`Hooks::is_due`] is told
/// which one is meant, through any pauses. One that has just been started reads as [`ZERO`].
pub(crate) struct Oracle<'a> {
    conditions: &'a Conditions,
    expressions: &'a Expressions,
    /// Whether any step may run actions that the slice leaves out.
    hides_actions: bool,
    pub(crate) choices: Choices,
    pub(crate) zone: Zone,
    pub(crate) answers: Answers,
    pub(crate) meter: Meter,
    /// Whether the next signal stands for one that only moves hidden states.
    pub(crate) is_stand_in: bool,
    /// Each condition's latest answer, and how many actions had run by then.
    latest: Box<[Option<(bool, u64)>]>,
    /// The numbers of the questions that this call has guessed.
    guessed: Vec<usize>,
    /// What this step has been told of hidden lanes.
    lanes: Vec<(u32, Range<u32>, bool)>,
    /// What has been said of inputs and fields, and how many actions had run by then.
    probes: Vec<(Probe, bool, u64)>,
    actions: u64,
    signals: u32,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(
        conditions: &'a Conditions,
        expressions: &'a Expressions,
        hides_actions: bool,
    ) -> Self {
        Self {
            conditions,
            expressions,
            hides_actions,
            choices: Choices::default(),
            zone: Zone::start(),
            answers: Answers::default(),
            meter: Meter::new(Fuel::new(0)),
            latest: vec![None; conditions.texts.len()].into(),
            is_stand_in: false,
            guessed: Vec::new(),
            lanes: Vec::new(),
            probes: Vec::new(),
            actions: 0,
            signals: 0,
        }
    }

    /// Forgets the last call.
    pub(crate) fn begin(&mut self, fuel: Fuel) {
        while let Some((condition, _)) = self.answers.conditions.pop() {
            self.latest[condition] = None;
        }
        self.answers.bounds.clear();
        self.answers.probes.clear();
        self.guessed.clear();
        self.lanes.clear();
        self.probes.clear();
        (self.answers.caveat, self.answers.is_partial, self.answers.assumes) = (None, false, false);
        (self.meter, self.signals) = (Meter::new(fuel), 0);
    }

    pub(crate) fn depends_on(&mut self, caveat: Caveat) {
        self.answers.caveat = self.answers.caveat.max(Some(caveat));
    }

    /// Answers what no script has a say in.
    fn toss(&mut self, caveat: Caveat) -> bool {
        self.depends_on(caveat);
        if self.signals <= LIVELY {
            return self.choices.next();
        }
        // A loop that any draw can break does settle.
        self.answers.is_partial = true;
        self.signals += 1;
        fsm_core::mix(0, self.signals.into()).is_multiple_of(2)
    }

    /// Gives `usual` first. No answer binds the next.
    fn guess(&mut self, number: usize, usual: Option<bool>) -> bool {
        self.meter.work += self.guessed.len();
        let is_new = !self.guessed.contains(&number);
        self.guessed.extend(is_new.then_some(number));
        if is_new || self.signals <= LIVELY {
            return self.choices.next() != usual.unwrap_or_default();
        }
        self.answers.is_partial = true;
        usual.unwrap_or_else(|| self.toss(Caveat::Expression))
    }

    /// An answer that a script would not give is a guess.
    fn note_script(&mut self, in_script: Option<bool>, answer: bool) -> bool {
        if in_script != Some(answer) {
            self.depends_on(Caveat::Expression);
        }
        answer
    }

    /// The guards of one step all see a hidden region in one state.
    fn is_in(&mut self, number: usize, lane: u32, states: &Range<u32>) -> bool {
        let includes = |a: &Range<u32>, b: &Range<u32>| a.start <= b.start && b.end <= a.end;
        for (_, told, answer) in self.lanes.iter().filter(|it| it.0 == lane) {
            if *answer && includes(states, told) {
                return true;
            }
            if includes(told, states) && !answer || *answer && !includes(told, states) {
                return false;
            }
        }
        let answer = self.guess(number, None);
        self.lanes.push((lane, states.clone(), answer));
        answer
    }

    /// The answer that earlier comparisons leave, if only one fits. An input keeps its value until an action has run.
    fn implied(&mut self, probe: Probe) -> Option<bool> {
        let is_input = matches!(probe.source, Source::Input(_));
        let is_lively = self.signals <= LIVELY;
        let is_binding = |&&(told, _, actions): &&(Probe, bool, u64)| {
            told.source == probe.source && (!is_input || !is_lively || actions == self.actions)
        };
        let mut told: Vec<_> =
            self.probes.iter().filter(is_binding).map(|it| (it.0, it.1)).collect();
        told.drain(..told.len().saturating_sub(MOST_PROBES));
        self.meter.work += price::INSTRUCTION * (self.probes.len() + 3 * told.len().pow(2));
        // Whether a value that fits them can fail it, and whether one can pass it.
        let mut can_be = [false; 2];
        for &(near, _) in told.iter().chain([&(probe, true)]) {
            for value in near.neighbours() {
                can_be[usize::from(probe.holds(value))] |=
                    told.iter().all(|&(it, answer)| it.holds(value) == answer);
            }
        }
        let is_implied = !told.is_empty() && can_be[0] != can_be[1];
        // A float may be NaN, and an input may be read anew.
        self.answers.assumes |= is_implied && (is_input || probe.ty == fsm_core::Type::Float);
        is_implied.then_some(can_be[1])
    }

    fn answer(&mut self, condition: usize) -> bool {
        let answer = if let Some((answer, actions)) = self.latest[condition] {
            let may_change = actions != self.actions && self.signals <= LIVELY;
            self.answers.assumes |= !may_change;
            let changes = may_change && self.choices.next();
            if changes {
                self.depends_on(Caveat::ChangingCondition);
            }
            answer != changes
        } else {
            let answer = self.choices.next();
            self.answers.conditions.push((condition, answer));
            answer
        };
        self.latest[condition] = Some((answer, self.actions));
        answer
    }
}

impl Hooks for Oracle<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        self.meter.work += price::INSTRUCTION;
        let Some(condition) = self.conditions.of(hook) else {
            self.actions += 1;
            return true;
        };
        self.meter.work += price::INSTRUCTION;
        let answer = self.answer(condition);
        self.actions += u64::from(self.conditions.is_command(hook));
        answer
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.signals += 1;
        self.lanes.clear();
        self.probes.retain(|(probe, ..)| matches!(probe.source, Source::Input(_)));
        self.actions += u64::from(self.hides_actions);
        self.meter.stop_if_spent();
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        self.meter.raised()
    }

    fn is_due(&mut self, clock: u64, wait: u64) -> bool {
        if wait >= UNCOUNTED {
            self.depends_on(self.expressions.caveat_of_delay(wait));
            return self.choices.next();
        }
        let (clock, wait) = (usize::try_from(clock).unwrap_or(ZERO), wait.cast_signed());
        let (due, early) = (Bound::at_least(clock, wait), Bound::at_most(clock, wait - 1));
        let is_open = self.zone.admits(due) && self.zone.admits(early);
        let is_due = if is_open { self.choices.next() } else { self.zone.admits(due) };
        let bound = if is_due { due } else { early };
        self.meter.work += price::INSTRUCTION + if is_open { self.zone.area() } else { 0 };
        if self.zone.restrict(bound) {
            self.answers.bounds.push(bound);
        }
        is_due
    }

    fn ask(&mut self, number: usize, question: &Question) -> bool {
        self.meter.work += price::INSTRUCTION;
        match *question {
            Question::IsStandIn => std::mem::take(&mut self.is_stand_in),
            Question::Hidden => self.guess(number, Some(false)),
            Question::In(lane, ref states) => self.is_in(number, lane, states),
            Question::Probe(probe) => {
                let in_script = probe.holds(Number::from_bits(probe.ty, 0));
                let answer =
                    self.implied(probe).unwrap_or_else(|| self.guess(number, Some(in_script)));
                self.probes.push((probe, answer, self.actions));
                let is_scripted = self.signals == 0
                    || matches!(probe.source, Source::Input(_)) && self.signals <= LIVELY;
                self.answers.probes.extend(is_scripted.then_some((probe, answer)));
                self.note_script(Some(in_script), answer)
            }
            Question::Expression(in_script) => {
                let answer = self.guess(number, in_script);
                self.note_script(in_script, answer)
            }
        }
    }

    fn chance(&mut self, _: &mut u64, threshold: u64) -> bool {
        certain(threshold).unwrap_or_else(|| self.toss(Caveat::Chance))
    }

    fn either(&mut self) -> bool {
        self.actions += 1;
        self.toss(self.expressions.caveat_of_behavior())
    }
}
