//! Stands in for the game, and gives every answer that it could.

use fsm_core::{Event, QUEUE_CAPACITY, Queue, SignalId, StateId, chance_threshold};
use fsm_interpreter::Hooks;
use fsm_template::Caveat;
use fsm_template::ast::HookId;

use crate::conditions::Conditions;
use crate::expressions::{Expressions, Verdict};
use crate::fuel::{Fuel, price};
use crate::zone::{Bound, ZERO, Zone};

/// After this many raised signals and tries of `always` in one call, conditions no longer change. A loop would otherwise
/// branch on each of its thousands of turns.
const LIVELY: u32 = 8;

/// A way through the questions of one call. Running the call again after each
/// [`advance`](Self::advance) goes every way.
#[derive(Default)]
pub(super) struct Choices {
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
    pub(super) fn advance(&mut self) -> bool {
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
pub(super) struct Answers {
    /// The first answer to each condition that was asked.
    pub(super) conditions: Vec<(usize, bool)>,
    pub(super) bounds: Vec<Bound>,
    pub(super) caveat: Option<Caveat>,
    /// Whether a way that the machine could have gone was passed over.
    pub(super) is_partial: bool,
    /// Whether a condition was taken to say what it had said before, which nothing guarantees.
    pub(super) assumes: bool,
}

/// Counts the work of a call, and stops one that the fuel does not cover.
pub(super) struct Meter {
    fuel: Fuel,
    pub(super) work: usize,
    raised: Queue<SignalId>,
}

impl Meter {
    pub(super) fn new(fuel: Fuel) -> Self {
        Self { fuel, work: 0, raised: Queue::default() }
    }

    /// The interpreter asks for this after each instruction.
    pub(super) fn raised(&mut self) -> &mut Queue<SignalId> {
        self.work += price::INSTRUCTION;
        &mut self.raised
    }

    /// Overflowing the queue is the one way in which hooks can stop a call.
    pub(super) fn stop_if_spent(&mut self) {
        self.work += price::INSTRUCTION;
        if !self.fuel.covers(self.work) {
            (0..=QUEUE_CAPACITY).for_each(|_| self.raised.push(Event::Done(StateId::ROOT)));
        }
    }
}

/// The hooks of a call. A clock reads as its place in the zone, so that [`Hooks::is_due`] is told
/// which one is meant, through any pauses. One that has just been started reads as [`ZERO`].
pub(super) struct Oracle<'a> {
    conditions: &'a Conditions,
    expressions: &'a Expressions,
    /// The shortest delay that is taken to be due at any time.
    unknown: u64,
    /// Whether any step may run actions that the slice leaves out.
    hides_actions: bool,
    pub(super) choices: Choices,
    pub(super) zone: Zone,
    pub(super) answers: Answers,
    pub(super) meter: Meter,
    /// Each condition's latest answer, and how many actions had run by then.
    latest: Box<[Option<(bool, u64)>]>,
    /// The expressions that this call has guessed.
    guessed: Vec<HookId>,
    actions: u64,
    signals: u32,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(
        conditions: &'a Conditions,
        expressions: &'a Expressions,
        unknown: u64,
        hides_actions: bool,
    ) -> Self {
        Self {
            conditions,
            expressions,
            unknown,
            hides_actions,
            choices: Choices::default(),
            zone: Zone::start(),
            answers: Answers::default(),
            meter: Meter::new(Fuel::new(0)),
            latest: vec![None; conditions.texts.len()].into(),
            guessed: Vec::new(),
            actions: 0,
            signals: 0,
        }
    }

    /// Forgets the last call.
    pub(super) fn begin(&mut self, fuel: Fuel) {
        while let Some((condition, _)) = self.answers.conditions.pop() {
            self.latest[condition] = None;
        }
        self.answers.bounds.clear();
        self.guessed.clear();
        (self.answers.caveat, self.answers.is_partial, self.answers.assumes) = (None, false, false);
        (self.meter, self.signals) = (Meter::new(fuel), 0);
    }

    pub(super) fn depends_on(&mut self, caveat: Caveat) {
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

    /// Any `set` may have changed an expression, and an input may differ on each reading, so no answer binds the next.
    fn guess(&mut self, hook: HookId, verdict: Verdict) -> bool {
        let in_script = match verdict {
            Verdict::Always(answer) => return answer,
            Verdict::InScript(answer) => Some(answer),
            Verdict::Unknown => None,
        };
        self.meter.work += self.guessed.len();
        let is_new = !self.guessed.contains(&hook);
        self.guessed.extend(is_new.then_some(hook));
        let answer = if is_new || self.signals <= LIVELY {
            self.choices.next() != in_script.unwrap_or_default()
        } else {
            self.answers.is_partial = true;
            in_script.unwrap_or_else(|| self.toss(Caveat::Expression))
        };
        if in_script != Some(answer) {
            self.depends_on(Caveat::Expression);
        }
        answer
    }

    fn ask(&mut self, condition: usize) -> bool {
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
        if let Some(verdict) = self.expressions.verdict(hook) {
            return self.guess(hook, verdict);
        }
        let Some(condition) = self.conditions.of(hook) else {
            self.actions += 1;
            return true;
        };
        self.meter.work += price::INSTRUCTION;
        let answer = self.ask(condition);
        self.actions += u64::from(self.conditions.is_command(hook));
        answer
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.signals += 1;
        self.actions += u64::from(self.hides_actions);
        self.meter.stop_if_spent();
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        self.meter.raised()
    }

    fn is_due(&mut self, clock: u64, wait: u64) -> bool {
        if wait >= self.unknown {
            let is_computed = self.expressions.may_compute(wait);
            self.depends_on(if is_computed { Caveat::Expression } else { Caveat::UnknownDelay });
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

    fn chance(&mut self, _: &mut u64, threshold: u64) -> bool {
        if threshold == 0 || threshold >= chance_threshold(1.0) {
            return threshold != 0;
        }
        self.toss(Caveat::Chance)
    }

    #[cfg(feature = "behavior")]
    fn either(&mut self) -> bool {
        self.actions += 1;
        self.toss(if self.expressions.has_outlined { Caveat::Expression } else { Caveat::Behavior })
    }
}
