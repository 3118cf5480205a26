//! One call into a loaded machine.

use std::fmt;

use fsm_core::{
    Event, Frame, Phase, Program, SignalId, Stamp, StateId, Status, TransitionId, View, draw,
};

use super::code::{Instruction, Label, Step};
use super::{Hooks, Interpreter, Words};
use crate::ast::HookId;

/// One call into a loaded machine. [`Program`] has its operations.
pub struct Call<'a, H> {
    pub(super) interpreter: &'a Interpreter,
    pub(super) words: &'a mut [u64],
    pub(super) frame: Frame<'a, SignalId, &'a mut [TransitionId], &'a mut [bool]>,
    pub(super) hooks: &'a mut H,
    pub(super) is_dirty: &'a mut bool,
}

impl<H: Hooks> Call<'_, H> {
    #[inline(never)]
    fn run_nested(&mut self, label: Label) {
        self.run(label);
    }

    /// The few instructions that most steps consist of are tested for in turn, which predicts
    /// better than one jump table for all.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
    fn run(&mut self, mut label: Label) {
        let steps = &self.interpreter.code.steps[..];
        while let Some(step) = steps.get(label as usize) {
            label = step.next;
            match step.instruction {
                Instruction::Hook { hook, clock } => {
                    if !self.hook(hook, clock) {
                        label = step.otherwise;
                    }
                }
                Instruction::Take(transition) => self.take(transition),
                Instruction::Enter { cell, value, clock } => {
                    self.words[cell as usize] = value.into();
                    self.stamp(clock);
                }
                _ => label = self.branch(step),
            }
        }
    }

    #[inline(never)]
    fn branch(&mut self, step: &Step) -> Label {
        let code = &self.interpreter.code;
        let arm = match step.instruction {
            Instruction::Table { lane, first, start, len } => {
                code.look_up(self.subject(lane), first, start, len)
            }
            Instruction::Search { lane, start, len } => code.search(self.subject(lane), start, len),
            ref other => (!self.run_other(other)).then_some(step.otherwise),
        };
        arm.unwrap_or(step.next)
    }

    /// What is not a test passes.
    #[inline]
    fn run_other(&mut self, instruction: &Instruction) -> bool {
        let shape = self.interpreter.chart.shape();
        match *instruction {
            Instruction::IsWithin { cell, first, len } => {
                return self.word(cell).wrapping_sub(first.into()) < len.into();
            }
            Instruction::IsMarked { mark } => return self.frame.marks[mark as usize],
            Instruction::IsDue { clock, wait } => {
                return self.clock(clock).elapsed(self.frame.now) >= wait;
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
            Instruction::Store { cell, value } => self.words[cell as usize] = value.into(),
            Instruction::Stamp { clock } => self.stamp(clock),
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
        let result = self.hooks.call(HookId(hook as usize), ticks);
        self.frame.queue.append(self.hooks.raised());
        result
    }

    #[inline]
    fn stamp(&mut self, clock: u32) {
        self.words[clock as usize] = Stamp::at(self.frame.now).tick();
    }

    #[inline(never)]
    fn ticks_in_first_leaf(&self) -> u64 {
        let cells = &Words { words: &*self.words, bases: self.interpreter.code.bases };
        View { shape: self.interpreter.chart.shape(), cells, now: self.frame.now }
            .ticks_in_first_leaf()
    }
}

#[expect(clippy::inline_always, reason = "each entry point predicts its own branches")]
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

    #[inline(always)]
    fn on_signal(&mut self) {
        if self.frame.sent.is_none() {
            self.hooks.handle_raised(self.frame.raised);
        }
        if let Some(&signal) = self.frame.signal() {
            self.run(self.interpreter.code.signal_entry(self.word(0), signal));
        }
    }

    fn on_done(&mut self, state: StateId) {
        self.hooks.handle_raised(None);
        let dones = &self.interpreter.code.dones;
        if let Ok(place) = dones.binary_search_by_key(&state, |&(state, _)| state) {
            self.run_nested(dones[place].1);
        }
    }

    #[inline(always)]
    fn on_tick(&mut self) {
        if *self.is_dirty {
            self.frame.marks.fill(false);
            *self.is_dirty = false;
        }
        self.run(self.interpreter.code.entries(self.word(0)).tick);
    }

    #[inline(always)]
    fn on_visit(&mut self) {
        self.hooks.handle_raised(None);
        self.run(self.interpreter.code.entries(self.word(0)).visit);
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
