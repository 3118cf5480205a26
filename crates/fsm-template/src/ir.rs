//! The program that lowering makes of a template.
//!
//! It knows nothing of statecharts: only cells, branches and hooks. `fsm!` prints it as Rust and
//! the interpreter runs it, so the two engines cannot disagree about what a template means.

use std::ops::Range;

use fsm_core::{
    CellKind, JumpPart, NodeChange, NodeId, Phase, Progress, SignalId, StateId, Subject,
    TransitionId,
};

use crate::ast::HookId;

/// Operations that run in order.
pub type Block = Vec<Op>;

/// The parts of one transition, by [`Phase`].
pub type Phases = [Block; Phase::ALL.len()];

/// A whole program. Its entry points are those of [`fsm_core::Program`].
#[derive(Debug, Default)]
pub struct Routines {
    /// Enters the initial states.
    pub start: Block,
    /// Derives what entering would have, for states that were made active without hooks.
    pub placed: Block,
    /// The `on_enter` of each state, by [`StateId`].
    pub entry_hooks: Vec<Block>,
    /// What a jump needs, by [`StateId`] and then by [`JumpPart`]. An outline has none.
    pub jumps: Vec<[Block; JumpPart::ALL.len()]>,
    /// The step for a signal.
    pub signal: Block,
    /// The step for the completion of each state that listens to its own.
    pub dones: Vec<(StateId, Block)>,
    /// Runs the `on_tick` of the active states.
    pub tick: Block,
    /// The step for the automatic transitions.
    pub visit: Block,
    /// The step for `condition: always`.
    pub always: Block,
    /// For each transition on a signal that is not always enabled, whether it is or may be. These have no effects.
    pub guards: Vec<(TransitionId, Test)>,
    /// Runs `on_cancel`.
    pub cancel: Block,
    /// Tells what the machine waits for, with [`Op::Poll`] and [`Op::Await`]. It changes nothing.
    pub wake: Block,
    /// Makes every running clock older, with [`Op::Age`].
    pub age: Block,
    /// The conditions in `never`. They only ask about lanes and variables.
    pub never: Vec<Test>,
    /// The parts of each transition that can be offered, in order of id.
    pub phases: Vec<(TransitionId, Phases)>,
    /// What [`Wait::Listed`] reads.
    pub timetables: Vec<Timetable>,
    /// What [`Op::Call`] calls. A block only calls earlier ones.
    pub shared: Vec<(Routine, Block)>,
    /// What each mark says.
    pub marks: Vec<Mark>,
}

impl Routines {
    /// The phases in which any of [`Self::phases`] has something to do.
    pub fn used_phases(&self) -> impl Iterator<Item = Phase> {
        let is_used =
            |&phase: &Phase| self.phases.iter().any(|(_, it)| !it[phase as usize].is_empty());
        Phase::ALL.into_iter().filter(is_used)
    }
}

/// What a boolean that lasts for one call says. `fsm!` names a constant after it.
#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// Everything inside the state was entered by a signal from `on_tick`.
    Fresh(StateId),
    /// The tick has chosen a move of the state's own, so its stays go first.
    Moving(StateId),
    /// The state has had its move, and tries no more.
    Moved(StateId),
    /// The state has been asked about the signal.
    Asked(StateId),
    /// The state's behavior has ended in this way.
    Ended(StateId, Progress),
    /// The last sample of the transition's `becomes` was true.
    Sampled(TransitionId),
    /// A sequence or a selector is on its way to the child that it resumes at.
    Resuming,
    /// The option, the fact or the step at this place.
    Option(usize),
    /// No child of the `parallel` node had ended before this tick.
    NoneEnded(NodeId),
}

/// A sequence that many transitions may need, and that is built once. `fsm!` names a method after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    Enter(StateId),
    Default(StateId),
    Restore(StateId),
    Reenter(StateId),
    Complete(StateId),
    Leave(StateId),
    ExitInside(StateId),
    DropData(StateId),
    Bubble(StateId),
    /// For a signal, or for `always`.
    Climb(StateId, Option<SignalId>),
    PauseHooks(StateId),
    Stack(StateId),
    Unstack,
    ResumeHooks,
    Abandon,
    ReleaseTop,
    Tree(StateId),
    Interrupt(NodeId),
    Takeover(NodeId),
    /// The tick of a use of a subtree.
    Subtree(NodeId),
    /// What is done to the running nodes of such a use.
    Running(NodeId, Walk),
}

/// Something that is done to each running node of a behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Walk {
    /// Stops its action, and tells the observer that it is paused.
    Pause,
    /// Tells the observer that it is resumed.
    Resume,
    /// Stops its timer, or lets that run on.
    Flip,
    /// Runs its `on_interrupt`, because another branch is taking over.
    Takeover,
}

/// How many of each thing a machine, or a call into it, needs room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// Cells of each kind, by [`CellKind`].
    pub cells: [u32; 5],
    /// Marks, which are false when a call begins unless the program writes them first.
    pub marks: u32,
    /// The most transitions that are chosen together.
    pub choices: u32,
    /// The word that holds the random generator, if the template draws.
    pub random: Option<u32>,
}

impl Sizes {
    /// The number of cells of a kind.
    #[must_use]
    pub fn of(&self, kind: CellKind) -> u32 {
        self.cells[kind as usize]
    }
}

/// An operation. Each number is an index among the cells of the kind that it is named after.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are named after what they index")]
pub enum Op {
    /// Runs the block of the first branch whose test passes, or else the last block.
    First(Vec<(Test, Block)>, Block),
    /// Runs the block whose range holds the lane's value, if any. The ranges are in order.
    Switch { lane: u32, arms: Vec<(Range<u32>, Block)> },
    /// Runs the block of the signal that is being handled, or else the last. They are in order.
    OnSignal(Vec<(SignalId, Block)>, Block),
    /// Runs the block until the test fails.
    While(Test, Block),
    /// Runs one of [`Routines::shared`].
    Call(usize),

    /// Runs a command, an assignment or Rust code.
    Run(HookId),
    /// Gives the variable with this index its start value.
    Start(usize),
    /// Notes that the [`Deferral`](fsm_core::Deferral) with this index stops the signal's climb.
    Defer(usize),
    /// Has the owner ask again what the machine waits for, even if no transition fires.
    Replan,
    /// Queues a signal.
    Raise(SignalId),
    /// Queues a state's completion.
    Done(StateId),
    /// Builds a state's `data`, unless it is there.
    Build(StateId),
    /// Drops a state's `data` and its future, if they are there.
    Drop(StateId),
    /// Records that a transition fires.
    Take(TransitionId),
    /// Chooses a transition that can conflict with none. Those that are chosen fire when the routine is over.
    Choose(TransitionId),
    /// Ends the machine.
    End,

    /// Puts a state in a lane.
    Go { lane: u32, state: StateId },
    /// Copies a lane to a memo.
    Remember { memo: u32, lane: u32 },
    /// Copies a memo, which is not empty, to a lane.
    Recall { lane: u32, memo: u32 },
    /// Moves one memo's contents to another, and leaves it empty.
    Move { to: u32, from: u32 },
    /// Starts a clock now.
    Stamp { clock: u32 },
    /// Stops a running clock, or lets a stopped one run on.
    Flip { clock: u32 },
    /// Stores the delay that a hook computes.
    Measure { word: u32, hook: HookId },
    /// Stores a test's result in a flag.
    Flag { flag: u32, value: Test },
    /// Stores a test's result in a mark.
    Mark { mark: u32, value: Test },
    /// Gives cells their initial value.
    Clear(CellKind, Range<u32>),

    /// A part of a behavior.
    Tree(TreeOp),

    /// The machine needs every tick.
    Poll,
    /// The machine needs a tick when this is due.
    Await(Timer),
    /// The machine needs a tick when `ticks` reaches any of this expression's thresholds.
    Watch(HookId),
    /// Makes a clock older by the number of ticks that the caller gives.
    Age { clock: u32 },
}

/// A test. Those within [`Test::All`] and [`Test::Any`] short-circuit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are named after what they index")]
pub enum Test {
    /// The opposite.
    Not(Box<Test>),
    /// All of these.
    All(Vec<Test>),
    /// Any of these.
    Any(Vec<Test>),
    /// A predicate, a command, an expression or Rust code.
    Hook(HookId),
    /// The lane's value is in this range of states.
    In { lane: u32, states: Range<u32> },
    /// The next draw from the generator in this word passes the threshold.
    Chance { word: u32, threshold: u64 },
    /// The timer's ticks have passed. [`Routines::wake`] awaits it, so an owner [may know](fsm_core::Time::may_be_due) that they have not.
    Due(Timer),
    /// The same for a behavior's timer, which nothing awaits.
    Waited(Timer),
    /// The same test. The observer gets a [`Note`](fsm_core::Note) of what it reads, and then of its result.
    Noted(Subject, Box<Test>),
    /// This flag is set.
    Flag(u32),
    /// This word is not 0.
    Word(u32),
    /// This mark is set.
    Mark(u32),
    /// This memo is not empty.
    Remembers(u32),
    /// Offers a transition for the coming step, and passes if it is chosen.
    Offer(TransitionId),
    /// A chosen transition will exit this state.
    WillExit(StateId),
    /// A part of a behavior.
    Tree(TreeTest),
    /// Something that an [outline](crate::Outline) has left out, and so may go either way.
    Unknown,
    /// Whether, in an outline, this signal stands for any that only moves what has been left out.
    IsStandIn,
}

/// An operation that only behaviors need. What a node says is kept in [`fsm_core::FrameHeader::progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are named after what they index")]
pub enum TreeOp {
    /// Says this.
    Give(Progress),
    /// Ticks an action or a task, and says what that does.
    Act(HookId),
    /// Drops a task's future.
    Abort(HookId),
    /// Stores whether a node has just said that it is running, and tells the observer of a change.
    Track { node: NodeId, flag: u32 },
    /// Clears a node's flag, and tells the observer that it was interrupted.
    Halt { node: NodeId, flag: u32 },
    /// Tells the observer that a node was paused or resumed.
    Tell { node: NodeId, change: NodeChange },
    /// Gives the observer a [`Note`](fsm_core::Note) of what a node has just said.
    Note(NodeId),
    /// Adds 1 to a word.
    Count { word: u32 },
    /// Reads the facts from the marks that begin at `marks`, and plans if it has to. It then marks
    /// only the step that is due, or else none and says why. Its memory begins at `word`.
    Plan { planner: usize, word: u32, marks: u32 },
    /// Takes note of what a plan's step has said, and says that the plan is running.
    Review { planner: usize, word: u32 },
}

/// A test that only behaviors need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are named after what they index")]
pub enum TreeTest {
    /// This was the last thing said.
    Says(Progress),
    /// A word is at least `count`.
    Reached { word: u32, count: u64 },
    /// Scores the options, marks only the one that is picked, and passes if one is. Their marks
    /// begin at `marks`. If it `resumes`, they say beforehand which is running.
    Choose { choice: usize, marks: u32, resumes: bool },
    /// It may go either way. Only programs for the prover have this.
    Either,
}

impl Test {
    /// Always passes.
    pub const TRUE: Self = Self::All(Vec::new());
    /// Never passes.
    pub const FALSE: Self = Self::Any(Vec::new());

    /// All of these, in the simplest form.
    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Self::All, tests)
    }

    /// Any of these, in the simplest form. None may have effects.
    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Self::Any, tests)
    }

    fn joined(join: fn(Vec<Self>) -> Self, tests: impl IntoIterator<Item = Self>) -> Self {
        let (neutral, mut kept) = (join(Vec::new()), Vec::new());
        for test in tests {
            if test != neutral {
                kept.push(test);
            }
        }
        if kept.len() == 1 { kept.swap_remove(0) } else { join(kept) }
    }
}

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            test => Self::Not(Box::new(test)),
        }
    }
}

/// A number of ticks, counted on a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    /// The clock.
    pub clock: u32,
    /// The number of ticks.
    pub wait: Wait,
}

/// Where a [`Timer`] finds its number of ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// Here.
    Fixed(u64),
    /// In a Rust constant.
    Constant(HookId),
    /// In this word.
    Word(u32),
    /// In one of [`Routines::timetables`].
    Listed(usize),
}

/// When each child of a state first has something to do. Looking that up takes no branch, where a switch would take one
/// that predicts badly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Timetable {
    /// The lane that tells which entry counts.
    pub lane: u32,
    /// The state of the first entry.
    pub first: StateId,
    /// Each is the shortest of its waits, or `u64::MAX` without any. A state that cannot be listed has a wait of 0.
    pub entries: Vec<Vec<Wait>>,
}
