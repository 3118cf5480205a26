//! One call into a loaded machine, from the point at which it needs a frame.

use fsm_core::{
    Event, Frame, Input, Life, Listeners, Phase, Program, Room, SignalId, Stamp, StateId,
    TransitionId, run_phase, take_chosen,
};

use super::code::{Code, Instruction, Label, Step};
use super::plain::{Plain, Resume};
use super::{Hooks, Scratch};

/// Runs the rest of a call.
#[inline(never)]
pub(super) fn finish<'a, H: Hooks>(
    mut plain: Plain<'a, H>,
    life: &'a mut Life,
    Scratch { choices, marks }: &'a mut Scratch,
    input: Input<'a, SignalId>,
    listeners: Listeners<'a>,
    mut resume: Resume,
) -> bool {
    if matches!(input, Input::Tick) && plain.resume_tick(&mut resume) {
        return resume.fired;
    }
    marks.fill(false);
    let room = &mut Room::new(&mut **choices, &mut **marks);
    let mut frame = Frame::new(life, plain.now, room, listeners.shortened());
    frame.fired = resume.fired;
    let call = &mut Call { code: &plain.interpreter.code, plain, frame, resume };
    call.step(input)
}

pub(super) struct Call<'a, 's, H> {
    code: &'a Code,
    pub(super) plain: Plain<'a, H>,
    pub(super) frame: Frame<'a, SignalId, &'s mut [TransitionId], &'s mut [bool]>,
    resume: Resume,
}

impl<H: Hooks> Call<'_, '_, H> {
    #[inline(never)]
    fn run(&mut self, mut label: Label) {
        loop {
            label = self.plain.run(label, None);
            self.frame.room.queue.append(self.plain.hooks.raised());
            let Some(step) = self.code.steps.get(label as usize) else { return };
            label = self.branch(step);
        }
    }

    #[inline]
    fn branch(&mut self, step: &Step) -> Label {
        let code = self.code;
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
        let shape = self.plain.interpreter.chart.shape();
        match *instruction {
            Instruction::IsMarked { mark } => return self.frame.room.marks[mark as usize],
            Instruction::Chance { cell, threshold } => {
                return self.plain.hooks.chance(&mut self.plain.words[cell as usize], threshold);
            }
            Instruction::Offer(transition) => {
                return self.frame.room.chosen.offer(shape, transition);
            }
            Instruction::WillExit(state) => return self.frame.room.chosen.will_exit(shape, state),
            Instruction::Call(routine) => self.run(routine),
            Instruction::Raise(signal) => self.frame.room.queue.push(Event::Signal(signal)),
            Instruction::Done(state) => self.frame.room.queue.push(Event::Done(state)),
            Instruction::Take(transition) => self.begin(transition),
            Instruction::Tried(transition, passed) => _ = self.frame.tried(transition, passed),
            Instruction::Choose(transition) => self.frame.room.chosen.choose(transition),
            Instruction::End => *self.frame.life = Life::Ended,
            Instruction::Fill { first, len, value } => {
                self.plain.words[first as usize..][..len as usize].fill(value.into());
            }
            Instruction::Store { cell, value } => self.plain.words[cell as usize] = value.into(),
            Instruction::Stamp { clock } => self.plain.stamp(clock),
            Instruction::Copy { to, from } => self.plain.words[to as usize] = self.word(from),
            Instruction::Flip { clock } => {
                self.plain.words[clock as usize] = self.clock(clock).flipped(self.frame.now).tick();
            }
            Instruction::Mark { mark, value } => self.frame.room.marks[mark as usize] = value,
            #[cfg(feature = "behavior")]
            Instruction::TreeOp(op) => self.tree_op(self.code.tree_ops[op as usize]),
            #[cfg(feature = "behavior")]
            Instruction::TreeTest(test) => {
                return self.tree_test(self.code.tree_tests[test as usize]);
            }
            _ => {}
        }
        true
    }

    #[inline]
    fn begin(&mut self, transition: TransitionId) {
        self.frame.take(self.plain.interpreter.chart.shape(), &self.plain.cells(), transition);
    }

    #[inline]
    fn subject(&self, lane: u32) -> u64 {
        let signal = || self.frame.signal().map_or(u64::MAX, |signal| signal.0.into());
        self.plain.words.get(lane as usize).copied().unwrap_or_else(signal)
    }

    #[inline]
    fn word(&self, cell: u32) -> u64 {
        self.plain.words[cell as usize]
    }

    #[inline]
    fn clock(&self, cell: u32) -> Stamp {
        Stamp::at(self.word(cell))
    }
}

impl<'a, 's: 'a, H: Hooks> Program<'a> for &mut Call<'a, 's, H> {
    type Signal = SignalId;
    type Choices = &'s mut [TransitionId];
    type Marks = &'s mut [bool];
    type Output = bool;

    #[inline]
    fn finish(self, acted: bool) -> bool {
        self.plain.hooks.handle_raised(None);
        acted
    }

    #[inline]
    fn frame(&mut self) -> &mut Frame<'a, SignalId, Self::Choices, Self::Marks> {
        &mut self.frame
    }

    #[inline]
    fn take(&mut self, transition: TransitionId) {
        self.begin(transition);
    }

    fn on_start(&mut self) {
        self.run(self.code.start);
    }

    fn on_placed(&mut self) {
        self.run(self.code.placed);
    }

    fn run_entry_hook(&mut self, state: StateId) {
        self.run(self.code.entry_hooks[state.index()]);
    }

    fn on_signal(&mut self) {
        if self.frame.sent.is_none() {
            self.plain.hooks.handle_raised(self.frame.room.raised);
        }
        if let Some(&signal) = self.frame.signal() {
            let label = self.resume.first.take();
            self.run(label.unwrap_or_else(|| self.code.signal_entry(self.word(0), signal).label));
        }
    }

    fn on_done(&mut self, state: StateId) {
        self.plain.hooks.handle_raised(None);
        let dones = &self.code.dones;
        if let Ok(place) = dones.binary_search_by_key(&state, |&(state, _)| state) {
            self.run(dones[place].1);
        }
    }

    fn on_tick(&mut self) {
        if self.resume.visit.is_none() {
            let label = self.resume.first.take();
            self.run(label.unwrap_or(self.code.tick));
        }
    }

    fn on_visit(&mut self) {
        self.plain.hooks.handle_raised(None);
        self.run(self.resume.visit.unwrap_or(self.code.visit));
    }

    fn on_cancel(&mut self) {
        self.run(self.code.cancel);
    }

    #[inline]
    fn fire(&mut self) {
        let count = take_chosen(self);
        if count > 0 {
            for &phase in &self.code.used_phases {
                run_phase(self, phase, count);
            }
        }
    }

    #[inline]
    fn on_phase(&mut self, transition: TransitionId, phase: Phase) {
        self.run(self.code.phases[transition.index()][phase as usize]);
    }
}
