//! One call into a loaded machine.

use std::fmt;

use fsm_core::{
    Event, Frame, Phase, Program, SignalId, Stamp, StateId, Status, TransitionId, View, draw,
};

use super::code::{Instruction, Label};
use super::{Hooks, Interpreter, Scene, Words};
use crate::ast::HookId;

/// One call into a loaded machine. [`Program`] has its operations.
pub struct Call<'a, H> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) words: &'a mut [u64],
    pub(super) frame: Frame<'a, SignalId, &'a mut [TransitionId], &'a mut [bool]>,
    pub(super) hooks: H,
    pub(super) is_dirty: &'a mut bool,
}

impl<H: Hooks> Call<'_, H> {
    /// Ends the call, and gives back its hooks.
    #[inline]
    pub fn into_hooks(self) -> H {
        self.hooks
    }

    #[inline(never)]
    fn run_nested(&mut self, label: Label) {
        self.run(label);
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    fn run(&mut self, mut label: Label) {
        let code = &self.interpreter.code;
        while let Some(step) = code.steps.get(label as usize) {
            let choose = |passes| if passes { step.next } else { step.otherwise };
            label = match step.instruction {
                Instruction::Table { lane, first, start, len } => {
                    code.look_up(self.subject(lane), first, start, len).unwrap_or(step.next)
                }
                Instruction::Hook { hook, clock } => choose(self.hook(hook, clock)),
                Instruction::IsMarked { mark } => choose(self.frame.marks[mark as usize]),
                Instruction::IsDue { clock, wait } => {
                    choose(self.clock(clock).elapsed(self.frame.now) >= wait)
                }
                Instruction::Take(transition) => {
                    self.take(transition);
                    step.next
                }
                Instruction::Store { cell, value } => {
                    self.words[cell as usize] = value.into();
                    step.next
                }
                Instruction::Stamp { clock } => {
                    self.words[clock as usize] = Stamp::at(self.frame.now).tick();
                    step.next
                }
                Instruction::Search { lane, start, len } => {
                    code.search(self.subject(lane), start, len).unwrap_or(step.next)
                }
                ref rare => choose(self.run_rare(rare)),
            };
        }
    }

    /// The instructions that flat machines seldom use. What is not a test passes.
    #[inline(never)]
    fn run_rare(&mut self, instruction: &Instruction) -> bool {
        let shape = self.interpreter.chart.shape();
        match *instruction {
            Instruction::IsWithin { cell, first, len } => {
                return self.word(cell).wrapping_sub(first.into()) < len.into();
            }
            Instruction::IsSet { cell } => return self.word(cell) != 0,
            Instruction::Chance { cell, threshold } => {
                return draw(&mut self.words[cell as usize], threshold);
            }
            Instruction::Offer(transition) => return self.frame.chosen.offer(shape, transition),
            Instruction::WillExit(state) => return self.frame.chosen.will_exit(shape, state),
            Instruction::Call(routine) => self.run_nested(routine),
            Instruction::Raise(signal) => self.frame.queue.push(Event::Signal(signal)),
            Instruction::Done(state) => self.frame.queue.push(Event::Done(state)),
            Instruction::Fire => self.fire(),
            Instruction::End => *self.frame.status = Status::Ended,
            Instruction::Fill { first, len, value } => {
                self.words[first as usize..][..len as usize].fill(value.into());
            }
            Instruction::Copy { to, from } => self.words[to as usize] = self.word(from),
            Instruction::Flip { clock } => {
                self.words[clock as usize] = self.clock(clock).flipped(self.frame.now).tick();
            }
            Instruction::Mark { mark, value } => self.frame.marks[mark as usize] = value,
            _ => {}
        }
        true
    }

    #[inline]
    fn subject(&self, lane: u32) -> u64 {
        let signal = || self.frame.signal().map_or(u64::MAX, |signal| signal.0.into());
        self.words.get(lane as usize).copied().unwrap_or_else(signal)
    }

    #[inline]
    fn word(&self, cell: u32) -> u64 {
        self.words[cell as usize]
    }

    #[inline]
    fn clock(&self, cell: u32) -> Stamp {
        Stamp::at(self.word(cell))
    }

    #[inline]
    fn hook(&mut self, hook: u32, clock: u32) -> bool {
        let ticks = match self.words.get(clock as usize) {
            Some(&stamp) => Stamp::at(stamp).elapsed(self.frame.now),
            None => self.ticks_in_first_leaf(),
        };
        let (signal, is_sent) = (self.frame.signal().copied(), self.frame.sent.is_some());
        self.hooks.call(
            HookId(hook as usize),
            Scene { ticks, signal, is_sent, queue: &mut self.frame.queue },
        )
    }

    #[inline(never)]
    fn ticks_in_first_leaf(&self) -> u64 {
        let cells = &Words { words: &*self.words, bases: self.interpreter.code.bases };
        View { shape: self.interpreter.chart.shape(), cells, now: self.frame.now }
            .ticks_in_first_leaf()
    }
}

impl<'a, H: Hooks> Program<'a> for Call<'a, H> {
    type Signal = SignalId;
    type Choices = &'a mut [TransitionId];
    type Marks = &'a mut [bool];

    #[inline]
    fn frame(&mut self) -> &mut Frame<'a, SignalId, Self::Choices, Self::Marks> {
        &mut self.frame
    }

    #[inline]
    fn take(&mut self, transition: TransitionId) {
        *self.is_dirty = true;
        let cells = Words { words: &*self.words, bases: self.interpreter.code.bases };
        self.frame.take(self.interpreter.chart.shape(), &cells, transition);
    }

    fn on_start(&mut self) {
        self.run_nested(self.interpreter.code.start);
    }

    fn on_placed(&mut self) {
        self.run_nested(self.interpreter.code.placed);
    }

    fn on_greet(&mut self, state: StateId) {
        self.run_nested(self.interpreter.code.greetings[state.index()]);
    }

    #[inline]
    fn on_signal(&mut self) {
        self.run(self.interpreter.code.signal);
    }

    fn on_done(&mut self, state: StateId) {
        let dones = &self.interpreter.code.dones;
        if let Ok(place) = dones.binary_search_by_key(&state, |&(state, _)| state) {
            self.run_nested(dones[place].1);
        }
    }

    #[inline]
    fn on_tick(&mut self) {
        if *self.is_dirty {
            self.frame.marks.fill(false);
            *self.is_dirty = false;
        }
        self.run(self.interpreter.code.tick);
    }

    #[inline]
    fn on_visit(&mut self) {
        self.run(self.interpreter.code.visit);
    }

    fn on_cancel(&mut self) {
        self.run_nested(self.interpreter.code.cancel);
    }

    fn on_phase(&mut self, transition: TransitionId, phase: Phase) {
        self.run_nested(self.interpreter.code.phases[transition.index()][phase as usize]);
    }
}

impl<H> fmt::Debug for Call<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("frame", &self.frame).finish_non_exhaustive()
    }
}
