//! One call into a loaded machine, from the point at which it needs a frame.

use fsm_core::{
    CallBuffers, CellKind, Cells, CellsMut, Effect, Event, Fields, Frame, Input, JumpPart, Kept,
    Life, Listeners, Note, Phase, Program, Shape, SignalId, Stamp, StateId, Status, Time,
    TransitionId, View, run_phase, take_chosen,
};
use fsm_expression::Expression;

use super::frameless::{Frameless, Resume};
use crate::code::{Code, Instruction, Label, Linked, Position, RETURN, Stage, Step};
use crate::hooks::Hooks;
use crate::memory::Scratch;

/// Runs what is left of a call, which is all of it without `resume`.
#[inline(always)]
#[expect(clippy::inline_always, reason = "most calls have nothing left")]
pub(super) fn run_rest<'a, H: Hooks>(
    frameless: Frameless<'a, H>,
    life: &'a mut Life,
    scratch: &'a mut Scratch,
    input: Input<'a, SignalId>,
    listeners: Listeners<'a>,
    resume: Option<Resume>,
) -> Effect {
    match resume {
        Some(Resume { position: None, fired, .. }) => Effect { acted: fired, has_changed: fired },
        _ => run_in_frame(
            Frameless { ..frameless },
            life,
            scratch,
            input,
            listeners.shortened(),
            resume.unwrap_or_default(),
        ),
    }
}

#[inline(never)]
fn run_in_frame<'a, H: Hooks>(
    frameless: Frameless<'a, H>,
    life: &'a mut Life,
    Scratch { choices, marks }: &'a mut Scratch,
    input: Input<'a, SignalId>,
    listeners: Listeners<'a>,
    resume: Resume,
) -> Effect {
    marks.fill(false);
    // A call with an observer is all in its frame, so it has no position in the other code.
    let with_notes = listeners.observer.as_ref().and_then(|_| frameless.interpreter.with_notes());
    let frameless =
        Frameless { interpreter: with_notes.unwrap_or(frameless.interpreter), ..frameless };
    let buffers = &mut CallBuffers::new(&mut **choices, &mut **marks);
    resume.chosen.into_iter().for_each(|transition| buffers.chosen.choose(transition));
    let mut frame = Frame::new(life, Time::at(frameless.now), buffers, listeners.shortened());
    (frame.header.fired, frame.header.has_moved, frame.header.has_changed) =
        (resume.fired, resume.fired, resume.fired);
    let call = &mut Call {
        code: &frameless.interpreter.code,
        frameless,
        frame,
        position: resume.position,
        is_refused: false,
    };
    call.step(input)
}

pub(super) struct Call<'a, 's, H> {
    code: &'a Code,
    pub(super) frameless: Frameless<'a, H>,
    pub(super) frame: Frame<'a, SignalId, &'s mut [TransitionId], &'s mut [bool]>,
    /// Where the call got to without a frame, until it is past that.
    position: Option<Position>,
    is_refused: bool,
}

impl<H: Hooks> Call<'_, '_, H> {
    /// Runs what is left of a stage that begins at `start`.
    #[inline]
    fn run_stage(&mut self, stage: Stage, start: Label) {
        if self.position.is_none_or(|it| it.stage <= stage) {
            let position = self.position.take().filter(|it| it.stage == stage);
            self.run(position.map_or(start, |it| it.label));
        }
    }

    #[inline(never)]
    fn run(&mut self, mut label: Label) {
        self.frameless.now = self.frame.header.now;
        loop {
            label = self.frameless.run(label, None);
            self.frame.buffers.queue.append(self.frameless.hooks.raised());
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
        let shape = self.frameless.interpreter.chart.shape();
        match *instruction {
            Instruction::IsMarked { mark } => return self.frame.buffers.marks[mark as usize],
            Instruction::Chance { cell, threshold } => {
                let mut generator = self.word(cell);
                let passes = self.frameless.hooks.chance(&mut generator, threshold);
                self.set_word(cell, generator);
                return passes;
            }
            Instruction::Offer(transition) => {
                return self.frame.buffers.chosen.offer(shape, transition);
            }
            Instruction::WillExit(state) => {
                return self.frame.buffers.chosen.will_exit(shape, state);
            }
            Instruction::Ask(index) => {
                return self
                    .frameless
                    .hooks
                    .ask(index as usize, &self.code.questions[index as usize]);
            }
            Instruction::Call(routine) => self.run(routine),
            Instruction::Raise(signal) => self.frame.buffers.queue.push(Event::Signal(signal)),
            Instruction::Done(state) => self.frame.buffers.queue.push(Event::Done(state)),
            Instruction::Take(transition) => self.begin(transition),
            Instruction::Tested(subject, passed) => {
                self.frame.header.note(Note::Tested(subject, passed));
            }
            Instruction::HoldsNoted(formula) => {
                let Linked { expression, clock } = &self.code.formulas[formula as usize];
                return self.evaluate_noted(expression, *clock) != 0;
            }
            Instruction::Choose(transition) => self.frame.buffers.chosen.choose(transition),
            Instruction::End => *self.frame.header.life = Status::Ended.into(),
            Instruction::Defer(deferral) => self.frame.header.defer(deferral as usize),
            Instruction::Replan => self.frame.header.has_changed = true,
            Instruction::Refuse => self.is_refused = true,
            Instruction::Stamp { clock } => self.frameless.stamp(clock),
            Instruction::Copy { to, from } => self.set_word(to, self.word(from)),
            Instruction::Flip { clock } => {
                self.set_word(clock, self.clock(clock).flipped(self.frame.header.now).tick());
            }
            Instruction::Mark { mark, value } => self.frame.buffers.marks[mark as usize] = value,
            Instruction::TreeOp(op) => self.tree_op(self.code.tree_ops[op as usize]),
            Instruction::TreeTest(test) => {
                return self.tree_test(self.code.tree_tests[test as usize]);
            }
            _ => {}
        }
        true
    }

    /// The value of an expression. The observer gets a note of each thing that it reads.
    pub(super) fn evaluate_noted(&mut self, expression: &Expression, clock: u32) -> u64 {
        let (template, frame) = (self.frameless.interpreter.chart.template(), &mut self.frame);
        self.frameless.evaluate_telling(expression, clock, |source, bits| {
            frame.header.note(Note::Read(template.operand(source), bits));
        })
    }

    #[inline]
    fn begin(&mut self, transition: TransitionId) {
        self.frameless.report_exits(transition);
        self.frame.take(
            self.frameless.interpreter.chart.shape(),
            &self.frameless.cells(),
            transition,
        );
    }

    #[inline]
    fn subject(&self, lane: u32) -> u64 {
        let signal = || self.frame.signal().map_or(u64::MAX, |signal| signal.0.into());
        self.frameless.words.get(lane as usize).map_or_else(signal, std::cell::Cell::get)
    }

    #[inline]
    fn word(&self, cell: u32) -> u64 {
        self.frameless.words[cell as usize].get()
    }

    #[inline]
    fn set_word(&self, cell: u32, value: u64) {
        self.frameless.words[cell as usize].set(value);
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
    type Output = Effect;

    const SETTLES: bool = true;

    #[inline]
    fn finish(self, acted: bool) -> Effect {
        self.frameless.hooks.handle_raised(None);
        Effect { acted, has_changed: self.frame.header.has_changed }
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

    fn begin_jump(&mut self, target: StateId) -> StateId {
        let (shape, cells) = (self.shape(), &self.frameless.cells());
        let domain = View { shape, cells, now: 0 }.jump_domain(target);
        if self.frameless.hooks.has_children() {
            self.frameless.hooks.report_exits(shape.inside(domain));
        }
        domain
    }

    fn on_jump(&mut self, part: JumpPart, state: StateId) {
        self.run(self.code.jumps[state.index()][part as usize]);
    }

    fn on_signal(&mut self) {
        match self.frame.sent {
            Some(&sent) => self.frameless.hooks.handle_sent(sent),
            None => self.frameless.hooks.handle_raised(self.frame.buffers.raised),
        }
        if let Some(&signal) = self.frame.signal() {
            self.run_stage(Stage::First, self.code.signal_entry(self.word(0), signal).label);
        }
    }

    fn on_done(&mut self, state: StateId) {
        self.frameless.hooks.handle_raised(None);
        let dones = &self.code.dones;
        if let Ok(place) = dones.binary_search_by_key(&state, |&(state, _)| state) {
            self.run(dones[place].1);
        }
    }

    fn on_tick(&mut self) {
        self.run_stage(Stage::First, self.code.tick);
    }

    fn on_visit(&mut self) {
        self.frameless.hooks.handle_raised(None);
        self.run_stage(Stage::Visit, self.code.visit);
    }

    fn is_enabled(&mut self, transition: TransitionId) -> bool {
        if let Ok(place) = self.code.guards.binary_search_by_key(&transition, |&(it, _)| it) {
            self.run(self.code.guards[place].1);
        }
        !self.is_refused
    }

    #[inline]
    fn has_always(&self) -> bool {
        self.code.always != RETURN
    }

    fn is_broken(&self) -> bool {
        self.frameless.interpreter.first_broken(self.frameless.words).is_some()
    }

    fn on_always(&mut self) {
        self.frameless.hooks.handle_raised(None);
        self.run_stage(Stage::Always, self.code.always);
    }

    #[inline]
    fn shape(&self) -> Shape<'a> {
        self.frameless.interpreter.chart.shape()
    }

    #[inline]
    fn cell(&self, kind: CellKind, index: u32) -> u64 {
        self.frameless.cells().get(kind, index)
    }

    fn set_cell(&mut self, kind: CellKind, index: u32, value: u64) {
        self.frameless.cells().set(kind, index, value);
    }

    fn fields(&mut self) -> Fields {
        let count = self
            .frame
            .signal()
            .map_or(0, |&it| self.frameless.interpreter.chart.template().payload(it).len());
        let fields = self.frameless.hooks.fields().copied().unwrap_or_default();
        std::array::from_fn(|place| if place < count { fields[place] } else { 0 })
    }

    fn revive(&mut self, kept: &Kept) -> Option<SignalId> {
        if let Some(fields) = self.frameless.hooks.fields() {
            *fields = kept.fields;
        }
        Some(kept.signal)
    }

    fn has_passed(&mut self, since: Stamp, ticks: u64) -> bool {
        self.frameless.hooks.is_due(since.elapsed(self.frame.header.now), ticks)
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
        let label = self.code.phases[transition.index()][phase as usize];
        if label != RETURN {
            self.run(label);
        }
    }
}
