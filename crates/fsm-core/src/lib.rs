//! The run-to-completion kernel that compiled and loaded machines share.
//!
//! Lowering turns a template into a program over a few cells. `fsm!` prints that program as Rust
//! and the interpreter runs it as data. What is left, because it depends on what happens at run
//! time, is here and stands once: the signal queue, conflicts between regions, the life cycle,
//! random draws, and questions about a configuration.
//!
//! This crate is an implementation detail of `fsm-runtime`, with no stable API of its own.

#![no_std]

mod argument;
mod behavior;
mod buffer;
mod can;
mod cells;
mod children;
mod chosen;
mod clock;
mod erased;
mod frame;
mod grouping;
mod identity;
mod ids;
mod jump;
mod kept;
mod note;
mod number;
mod place;
mod program;
mod queue;
mod random;
mod settle;
mod shape;
mod status;
mod trail;
mod variable;
mod view;
mod wake;

pub use argument::{Argument, FromArgument};
pub use behavior::{
    BudgetSpent, Curve, Domain, Facts, MAX_OPTIONS, NodeChange, Picking, PlannerStep, Progress,
    Response, TreeKind, TreeNode, TreeNodes, count,
};
pub use buffer::Buffer;
pub use can::would_take;
pub use cells::{CellKind, Cells, CellsMut};
pub use children::ChildEvent;
pub use chosen::Chosen;
pub use clock::{Stamp, Time, seconds_to_ticks};
pub use frame::{CallBuffers, Frame, FrameHeader, Listeners, Observer, Seen, Taken};
pub use grouping::Grouping;
pub use identity::{Identity, Likeness};
pub use ids::{NodeId, SignalId, StateId, TransitionId};
pub use jump::JumpPart;
pub use kept::{Deferral, Fields, Kept, KeptCells, MAX_FIELDS};
pub use note::{Note, Operand, Subject};
pub use number::{
    Number, Type, add, divide, floor, max, min, remainder, round, subtract, to_float,
};
pub use place::{Misplaced, place};
pub use program::{Effect, Input, Phase, Program, run_phase, take_chosen};
pub use queue::{Event, Queue};
pub use random::{chance_threshold, draw, mix, random, roll};
pub use shape::{Cause, Edge, Extra, Goal, Node, NodeKind, Role, Shape};
pub use status::{Fault, Life, QUEUE_CAPACITY, STEP_LIMIT, Status};
pub use trail::Trail;
pub use variable::Variable;
pub use view::{Paused, View};
pub use wake::{Timetable, Wake};
