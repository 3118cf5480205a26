//! The instructions that most steps consist of. They need no frame, and so most calls make none.

use std::cell::Cell;

use fsm_core::{Stamp, View};

use super::code::{Instruction, Label, RETURN};
use super::quiet::Way;
use super::{Hooks, Interpreter, Words};
use crate::ast::HookId;

/// How far a call got without a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Resume {
    /// Where the step for the signal, or the `on_tick`, goes on.
    pub(super) first: Option<Label>,
    /// Where the step for the automatic transitions goes on.
    pub(super) visit: Option<Label>,
    /// Where the first step for `always` goes on.
    pub(super) always: Option<Label>,
    pub(super) fired: bool,
}

/// A machine, and who runs its hooks.
pub(super) struct Plain<'a, H> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) words: &'a [Cell<u64>],
    pub(super) now: u64,
    pub(super) hooks: &'a mut H,
}

impl<'a, H: Hooks> Plain<'a, H> {
    /// Runs up to an instruction that needs a frame, and tells where that is. A call that has had no frame so far has no
    /// marks and has chosen nothing, and if it has `fired` to note a transition in, it can fire that too.
    ///
    /// Testing for the commonest few in turn predicts better than one jump table for all.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    pub(super) fn run(&mut self, mut label: Label, mut fired: Option<&mut bool>) -> Label {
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
                match (step.instruction, &mut fired) {
                    (ref test, _) if let Some(passes) = self.test(test) => passes,
                    (Instruction::Enter { cell, value, clock }, _) => {
                        self.words[cell as usize].set(value.into());
                        self.stamp(clock);
                        true
                    }
                    (Instruction::Take(_), Some(fired)) => {
                        **fired = true;
                        true
                    }
                    (Instruction::Tried(..), Some(_)) => true,
                    (Instruction::IsMarked { .. } | Instruction::WillExit(_), Some(_)) => false,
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
                self.elapsed(clock) >= self.words[cell as usize].get()
            }
            Instruction::IsBetween { cell, low, high } => {
                (low..=high).contains(&self.words[cell as usize].get().cast_signed())
            }
            Instruction::Holds(formula) => self.evaluate(formula) != 0,
            Instruction::Add { variable, amount, is_subtracted } => {
                self.add(variable, amount, is_subtracted);
                true
            }
            Instruction::Assign { variable, formula } => {
                self.assign(variable, formula);
                true
            }
            _ => return None,
        })
    }

    /// Goes along a quiet way, and tells where it leaves that.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each way predicts its own branches")]
    pub(super) fn follow(&mut self, way: &Way) -> Label {
        for probe in &way.probes {
            let passes = match probe.instruction {
                Instruction::Hook { hook, clock } => self.hook(hook, clock),
                ref test => self.test(test) == Some(true),
            };
            if u8::from(passes) == probe.leaves_on {
                return probe.exit;
            }
        }
        way.end
    }

    /// Takes a tick that has left its quiet way as far as it gets without a frame. Tells whether that is to its end.
    #[inline]
    pub(super) fn resume_tick(&mut self, Resume { first, visit, fired, .. }: &mut Resume) -> bool {
        if let Some(label) = first {
            *label = self.run(*label, None);
            if self.is_settled(*label) {
                (*first, *visit) = (None, Some(self.interpreter.code.visit));
            }
        }
        visit.as_mut().is_some_and(|label| {
            *label = self.run(*label, Some(fired));
            self.is_settled(*label) && !self.interpreter.code.settles
        })
    }

    /// Whether a routine that has got to `label` is over, and has left nothing to handle.
    #[inline]
    pub(super) fn is_settled(&mut self, label: Label) -> bool {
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
