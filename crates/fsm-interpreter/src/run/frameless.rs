//! The instructions that most steps consist of. They need no frame, and so most calls make none.

use std::cell::Cell;

use fsm_core::{SignalId, Stamp, TransitionId, View};
use fsm_template::ast::HookId;

use crate::code::{Instruction, Label, Position, RETURN, Stage};
use crate::hooks::Hooks;
use crate::interpreter::Interpreter;
use crate::machine::Known;
use crate::memory::Words;
use crate::quiet::{Calls, Stop, Way};

/// How far a call got without a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Resume {
    pub(super) position: Option<Position>,
    /// The transition that the step has chosen, and is yet to fire.
    pub(super) chosen: Option<TransitionId>,
    pub(super) fired: bool,
}

/// A machine, and who runs its hooks.
pub(super) struct Frameless<'a, H> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) words: &'a [Cell<u64>],
    pub(super) now: u64,
    pub(super) hooks: &'a mut H,
}

impl<'a, H: Hooks> Frameless<'a, H> {
    /// Runs up to an instruction that needs a frame, and tells where that is. A call that has had no frame so far has no
    /// marks. If it has `resume` to note a transition in, it can choose or fire one too.
    ///
    /// Testing for the commonest few in turn predicts better than one jump table for all.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    pub(super) fn run(&mut self, mut label: Label, mut resume: Option<&mut Resume>) -> Label {
        let code = &self.interpreter.code;
        let steps = &code.steps[..];
        while let Some(step) = steps.get(label as usize) {
            let passes = if let Instruction::Hook { hook, clock } = step.instruction {
                // Where an action goes on is known without waiting for its result.
                self.hook(hook, clock) || step.otherwise == step.next
            } else if let Instruction::Table { lane, first, start, len } = step.instruction
                && let Some(state) = self.words.get(lane as usize)
            {
                label = code.look_up(state.get(), first, start, len).unwrap_or(step.next);
                continue;
            } else {
                match (step.instruction, &mut resume) {
                    (ref test, _) if let Some(passes) = self.test(test) => passes,
                    (Instruction::Enter { cell, value, clock }, _) => {
                        self.words[cell as usize].set(value.into());
                        self.stamp(clock);
                        true
                    }
                    (Instruction::Store { cell, value }, _) => {
                        self.words[cell as usize].set(value);
                        true
                    }
                    (Instruction::Fill { first, len, value }, _) => {
                        self.words[first as usize..][..len as usize]
                            .iter()
                            .for_each(|word| word.set(value.into()));
                        true
                    }
                    (Instruction::Measure { cell, formula, is_in_seconds }, _) => {
                        self.reborrow().measure(cell, formula, is_in_seconds);
                        true
                    }
                    (Instruction::Take(transition), Some(resume)) => {
                        self.report_exits(transition);
                        resume.fired = true;
                        true
                    }
                    (
                        Instruction::Choose(transition) | Instruction::Offer(transition),
                        Some(Resume { chosen: chosen @ None, .. }),
                    ) if !code.firings.is_empty() => {
                        *chosen = Some(transition);
                        true
                    }
                    (Instruction::IsMarked { .. }, Some(_))
                    | (Instruction::WillExit(_), Some(Resume { chosen: None, .. })) => false,
                    _ => break,
                }
            };
            if !passes {
                // A branch lets the processor go on before it knows, where a conditional move would wait.
                std::hint::black_box(());
                label = step.otherwise;
                continue;
            }
            label = step.next;
        }
        label
    }

    /// The result of a test of cells, or of an assignment, which passes.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    fn test(&mut self, instruction: &Instruction) -> Option<bool> {
        Some(match *instruction {
            Instruction::IsDue { clock, wait } => self.hooks.is_due(self.elapsed(clock), wait),
            Instruction::IsListedDue { clock, table } => {
                self.elapsed(clock) >= self.interpreter.code.listed(table, self.words)
            }
            Instruction::IsWithin { cell, first, len } => {
                self.words[cell as usize].get().wrapping_sub(first.into()) < len.into()
            }
            Instruction::IsSet { cell } => self.words[cell as usize].get() != 0,
            Instruction::IsComputedDue { clock, cell } => {
                self.hooks.is_due(self.elapsed(clock), self.words[cell as usize].get())
            }
            Instruction::IsBetween { cell, low, span } => {
                self.words[cell as usize].get().wrapping_sub(low) <= span
            }
            Instruction::Holds(formula) => self.reborrow().evaluate(formula) != 0,
            Instruction::Add(addition) => {
                self.interpreter.code.additions[addition as usize].run(self.words);
                true
            }
            Instruction::Assign { variable, formula } => {
                self.reborrow().assign(variable, formula);
                true
            }
            _ => return None,
        })
    }

    /// Goes along a quiet way, and tells where it leaves that, unless the tick is over.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is all that most ticks do")]
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "most ticks never read it")]
    pub(super) fn follow(&mut self, mut way: &'a Way, known: &Known) -> Option<Position> {
        let Interpreter { code, quiet_ticks, .. } = self.interpreter;
        loop {
            let left = match &way.calls {
                Some(calls) => {
                    self.call_each(calls).map(|(index, passes)| (&way.stops[index], passes))
                }
                None => self.stop_at_each(&way.stops),
            };
            if let Some((stop, passes)) = left {
                return Some(stop.position(code, passes));
            }
            let Some(leg) = way.next_leg else { return way.end };
            way = quiet_ticks.next_way(leg, known.combinations);
        }
    }

    /// Gives the stop that leaves the way, and its result.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is all that most ticks do")]
    fn stop_at_each(&mut self, stops: &'a [Stop]) -> Option<(&'a Stop, bool)> {
        for stop in stops {
            let passes = if let Instruction::Hook { hook, clock } = stop.instruction {
                let passes = self.hook(hook, clock);
                if self.hooks.raised().was_used() {
                    return Some((stop, passes));
                }
                passes
            } else {
                self.test(&stop.instruction) == Some(true)
            };
            if stop.leaves_on == u8::from(passes) {
                return Some((stop, passes));
            }
        }
        None
    }

    /// The same for a way of hooks alone, by index.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is all that most ticks do")]
    fn call_each(&mut self, Calls { clock, hooks }: &Calls) -> Option<(usize, bool)> {
        let ticks = self.ticks(*clock);
        for call in hooks {
            let passes = self.hooks.call(HookId(call.hook as usize), ticks);
            if call.leaves_on == u8::from(passes) || self.hooks.raised().was_used() {
                return Some((call.stop.into(), passes));
            }
        }
        None
    }

    /// Takes a tick as far as it gets from a position.
    #[inline]
    pub(super) fn tick(&mut self, Position { mut stage, mut label }: Position) -> Resume {
        let (code, mut resume) = (&self.interpreter.code, Resume::default());
        if stage == Stage::First {
            label = self.run(label, None);
            if self.is_settled(label) {
                (stage, label) = (Stage::Visit, code.visit);
            }
        }
        if stage == Stage::Visit {
            label = self.step(label, &mut resume);
            if self.is_settled(label) {
                (stage, label) = (Stage::Always, code.always);
            }
        }
        resume.position = if stage == Stage::Always {
            self.always(label)
        } else {
            Some(Position { stage, label })
        };
        resume
    }

    /// Takes the step for a signal as far as it gets.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is all that most signals do")]
    pub(super) fn signal(&mut self, signal: SignalId) -> Resume {
        let code = &self.interpreter.code;
        let entry = code.signal_entry(self.words[0].get(), signal);
        let mut resume = Resume { fired: entry.past_take != entry.label, ..Resume::default() };
        let first = if self.hooks.has_children() { entry.label } else { entry.past_take };
        let label = self.step(first, &mut resume);
        if !self.is_settled(label) {
            resume.position = Some(Position { stage: Stage::First, label });
        } else if code.always != RETURN && resume.fired {
            self.hooks.handle_raised(None);
            resume.position = self.always(code.always);
        }
        resume
    }

    /// Runs a step, and fires what it has chosen if that is one transition.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    fn step(&mut self, mut label: Label, resume: &mut Resume) -> Label {
        loop {
            label = self.run(label, Some(resume));
            let Some(transition) = resume.chosen.take_if(|_| label == RETURN) else { return label };
            self.report_exits(transition);
            (label, resume.fired) = (self.interpreter.code.firings[transition.index()], true);
        }
    }

    #[inline]
    pub(super) fn report_exits(&mut self, transition: TransitionId) {
        if self.hooks.has_children() {
            self.reborrow().report_exits_apart(transition);
        }
    }

    #[cold]
    fn report_exits_apart(self, transition: TransitionId) {
        let before =
            fsm_core::View { shape: self.interpreter.chart.shape(), cells: &self.cells(), now: 0 };
        if let Some(states) = before.exited_by(transition) {
            self.hooks.report_exits(states);
        }
    }

    /// Tries `always`, and tells where that goes on unless none is enabled.
    #[inline]
    fn always(&mut self, label: Label) -> Option<Position> {
        let label = if label == RETURN { label } else { self.reborrow().run_apart(label) };
        (!self.is_settled(label)).then_some(Position { stage: Stage::Always, label })
    }

    #[inline(never)]
    fn run_apart(mut self, label: Label) -> Label {
        self.run(label, None)
    }

    /// A copy to hand to a function that is not inlined. The original then needs no address, and stays in registers.
    #[inline]
    pub(super) fn reborrow(&mut self) -> Frameless<'_, H> {
        Frameless { hooks: self.hooks, ..*self }
    }

    /// Whether a routine that has got to `label` is over, and has left nothing to handle.
    #[inline]
    fn is_settled(&mut self, label: Label) -> bool {
        label == RETURN && !self.hooks.raised().was_used()
    }

    #[inline]
    pub(super) fn stamp(&mut self, clock: u32) {
        self.words[clock as usize].set(Stamp::at(self.now).tick());
    }

    #[inline]
    fn elapsed(&self, clock: u32) -> u64 {
        Stamp::at(self.words[clock as usize].get()).elapsed(self.now)
    }

    #[inline]
    pub(super) fn cells(&self) -> Words<&'a [Cell<u64>]> {
        Words { words: self.words, bases: self.interpreter.code.bases }
    }

    #[inline]
    fn hook(&mut self, hook: u32, clock: u32) -> bool {
        self.hooks.call(HookId(hook as usize), self.ticks(clock))
    }

    /// Those that a hook sees. The template's own hooks have a clock that is out of range.
    #[inline]
    pub(super) fn ticks(&self, clock: u32) -> u64 {
        match self.words.get(clock as usize) {
            Some(stamp) => Stamp::at(stamp.get()).elapsed(self.now),
            None => ticks_in_first_leaf(self.interpreter, self.words, self.now),
        }
    }
}

#[cold]
fn ticks_in_first_leaf(interpreter: &Interpreter, words: &[Cell<u64>], now: u64) -> u64 {
    let cells = &Words { words, bases: interpreter.code.bases };
    View { shape: interpreter.chart.shape(), cells, now }.ticks_in_first_leaf()
}
