//! The instructions that most steps consist of. They need no frame, and so most calls make none.

use fsm_core::{Stamp, View};

use super::code::{Instruction, Label, RETURN};
use super::{Hooks, Interpreter, Words};
use crate::ast::HookId;

/// A machine, and who runs its hooks.
pub(super) struct Plain<'a, H> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) words: &'a mut [u64],
    pub(super) now: u64,
    pub(super) hooks: &'a mut H,
}

impl<H: Hooks> Plain<'_, H> {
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
                && let Some(&state) = self.words.get(lane as usize)
            {
                label = code.look_up(state, first, start, len).unwrap_or(step.next);
                continue;
            } else {
                match (step.instruction, &mut fired) {
                    (Instruction::IsDue { clock, wait }, _) => {
                        self.hooks.is_due(self.elapsed(clock), wait)
                    }
                    (Instruction::IsListedDue { clock, table }, _) => {
                        self.elapsed(clock) >= code.listed(table, self.words)
                    }
                    (Instruction::IsWithin { cell, first, len }, _) => {
                        self.words[cell as usize].wrapping_sub(first.into()) < len.into()
                    }
                    (Instruction::IsSet { cell }, _) => self.words[cell as usize] != 0,
                    (Instruction::Enter { cell, value, clock }, _) => {
                        self.words[cell as usize] = value.into();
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

    /// Whether a routine that has got to `label` is over, and has left nothing to handle.
    #[inline]
    pub(super) fn is_settled(&mut self, label: Label) -> bool {
        label == RETURN && !self.hooks.raised().was_used()
    }

    #[inline]
    pub(super) fn stamp(&mut self, clock: u32) {
        self.words[clock as usize] = Stamp::at(self.now).tick();
    }

    #[inline]
    fn elapsed(&self, clock: u32) -> u64 {
        Stamp::at(self.words[clock as usize]).elapsed(self.now)
    }

    #[inline]
    pub(super) fn cells(&self) -> Words<&[u64]> {
        Words { words: self.words, bases: self.interpreter.code.bases }
    }

    #[inline]
    fn hook(&mut self, hook: u32, clock: u32) -> bool {
        let ticks = match self.words.get(clock as usize) {
            Some(&stamp) => Stamp::at(stamp).elapsed(self.now),
            None => ticks_in_first_leaf(self.interpreter, self.words, self.now),
        };
        self.hooks.call(HookId(hook as usize), ticks)
    }
}

#[cold]
fn ticks_in_first_leaf(interpreter: &Interpreter, words: &[u64], now: u64) -> u64 {
    let cells = &Words { words, bases: interpreter.code.bases };
    View { shape: interpreter.chart.shape(), cells, now }.ticks_in_first_leaf()
}
