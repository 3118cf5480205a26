//! What one call into a machine keeps on its stack.

use core::fmt;

use crate::{
    Buffer, CellKind, Cells, CellsMut, Chosen, Goal, Life, NodeChange, NodeId, Note, Progress,
    Queue, Shape, StateId, Time, Trail, TransitionId, View,
};

/// A transition that is about to fire.
#[derive(Clone, Copy)]
pub struct Taken<'a> {
    /// The transition.
    pub transition: TransitionId,
    /// The first active leaf at or inside the transition's state.
    pub from: StateId,
    /// Its first target, or the first leaf that it resumes. An internal action has none.
    pub to: Option<StateId>,
    /// Whether it fires in one step with the one before it.
    pub is_joint: bool,
    /// The configuration before that step.
    pub cells: &'a dyn Cells,
}

impl fmt::Debug for Taken<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Taken").field("transition", &self.transition).finish_non_exhaustive()
    }
}

/// What an observer is told.
#[derive(Clone, Copy, Debug)]
pub enum Seen<'a> {
    /// A transition is about to fire.
    Taken(Taken<'a>),
    /// Something for the inspector.
    Noted(Note),
    /// A node of a behavior has begun or ceased to run.
    Node(NodeId, NodeChange),
}

/// Who is told of each of those, if anyone.
pub type Observer<'a> = Option<&'a mut dyn FnMut(Seen<'_>)>;

/// What the owner wants to know of a call.
#[derive(Default)]
pub struct Listeners<'a> {
    /// Who is told of each transition.
    pub observer: Observer<'a>,
    /// Where to note the transitions that queued events cause.
    pub trail: Option<&'a Trail>,
}

impl<'a> Listeners<'a> {
    /// The same, for a shorter time.
    #[inline]
    #[must_use]
    pub fn shortened<'b>(self) -> Listeners<'b>
    where
        'a: 'b,
    {
        Listeners { observer: self.observer.map(|observer| observer as _), trail: self.trail }
    }
}

impl fmt::Debug for Listeners<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listeners").field("trail", &self.trail).finish_non_exhaustive()
    }
}

/// What a call into a machine needs addresses for. It stands apart so that the [`Frame`] can stay in registers. `B` and
/// `M` are buffers whose sizes lowering gives.
#[derive(Debug)]
pub struct CallBuffers<S, B, M> {
    /// The raised signal that is being handled.
    pub raised: Option<S>,
    /// What waits to be handled.
    pub queue: Queue<S>,
    /// The transitions that will fire together.
    pub chosen: Chosen<B>,
    /// Booleans that the program keeps for the length of the call.
    pub marks: M,
}

impl<S, B: AsMut<[TransitionId]>, M> CallBuffers<S, B, M> {
    /// Those of one call.
    #[inline]
    pub fn new(choices: B, marks: M) -> Self {
        Self { raised: None, queue: Queue::new(), chosen: Chosen::new(choices), marks }
    }
}

impl<S, B: Buffer, M: Buffer> CallBuffers<S, B, M> {
    /// The same, with arrays of their own.
    #[inline]
    #[must_use]
    pub const fn empty() -> Self {
        Self { raised: None, queue: Queue::new(), chosen: Chosen::EMPTY, marks: M::EMPTY }
    }
}

/// The state of one call into a machine.
pub struct Frame<'a, S, B, M> {
    /// What does not depend on the program.
    pub header: FrameHeader<'a>,
    /// The signal that the caller sent, while it is being handled.
    pub sent: Option<&'a S>,
    /// The rest.
    pub buffers: &'a mut CallBuffers<S, B, M>,
}

impl<'a, S, B, M: AsMut<[bool]>> Frame<'a, S, B, M> {
    /// The start of a call.
    #[inline]
    pub fn new(
        life: &'a mut Life,
        time: Time,
        buffers: &'a mut CallBuffers<S, B, M>,
        listeners: Listeners<'a>,
    ) -> Self {
        Self { header: FrameHeader::new(life, time, listeners), sent: None, buffers }
    }

    /// The signal that is being handled.
    #[inline]
    #[must_use]
    pub fn signal(&self) -> Option<&S> {
        match self.sent {
            None => self.buffers.raised.as_ref(),
            sent => sent,
        }
    }

    /// Calls [`FrameHeader::take`].
    #[inline]
    pub fn take(&mut self, shape: Shape<'_>, cells: &dyn Cells, transition: TransitionId) {
        self.header.take(shape, cells, self.buffers.marks.as_mut(), transition);
    }
}

/// The part of a [`Frame`] that has one type for all programs, so that its code is not compiled again for each.
#[expect(clippy::struct_excessive_bools, reason = "each is set on its own, in every step")]
pub struct FrameHeader<'a> {
    /// Whether the machine runs.
    pub life: &'a mut Life,
    /// Whether the call may go where the proof of the machine's `never` did not.
    pub is_checked: bool,
    /// The owner's current tick.
    pub now: u64,
    /// As [`Time::may_be_due`], until a transition fires.
    pub may_be_due: bool,
    /// Whether any transition has fired.
    pub fired: bool,
    /// Whether one has fired in the latest step.
    pub has_moved: bool,
    /// As [`Effect::has_changed`](crate::Effect::has_changed).
    pub has_changed: bool,
    /// The index of the first [`Deferral`](crate::Deferral) that has stopped a climb in the latest step.
    pub deferred: Option<usize>,
    /// What the node that was last ticked has said.
    pub progress: Progress,
    pub(crate) is_joint: bool,
    last: Option<TransitionId>,
    listeners: Listeners<'a>,
}

impl<'a> FrameHeader<'a> {
    /// The start of a call.
    #[inline]
    pub fn new(
        life: &'a mut Life,
        Time { now, may_be_due }: Time,
        listeners: Listeners<'a>,
    ) -> Self {
        Self {
            is_checked: matches!(life, Life::Checked),
            life,
            now,
            may_be_due,
            fired: false,
            has_moved: false,
            has_changed: false,
            deferred: None,
            progress: Progress::Running,
            is_joint: false,
            last: None,
            listeners,
        }
    }

    /// Records that a transition fires, before any of its hooks run.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take(
        &mut self,
        shape: Shape<'_>,
        cells: &dyn Cells,
        marks: &mut [bool],
        transition: TransitionId,
    ) {
        (self.fired, self.has_moved, self.has_changed) = (true, true, true);
        (self.last, self.may_be_due) = (Some(transition), true);
        if let Some(fresh) = marks.get_mut(shape.edge(transition).fresh as usize) {
            *fresh = true;
        }
        if let Some(observer) = &mut self.listeners.observer {
            report(*observer, View { shape, cells, now: self.now }, transition, self.is_joint);
        }
    }

    /// Notes that the call goes where no proof has.
    #[inline]
    pub(crate) fn leave_proof(&mut self) {
        self.life.leave_proof();
        self.is_checked = true;
    }

    #[inline]
    pub(crate) fn clear_trail(&mut self) {
        self.last = None;
        if let Some(trail) = self.listeners.trail {
            trail.clear();
        }
    }

    /// Adds the latest transition to the trail.
    #[inline]
    pub(crate) fn extend_trail(&mut self) {
        if let Some((trail, last)) = self.listeners.trail.zip(self.last.take()) {
            trail.push(last);
        }
    }

    /// Notes that a climb is stopped by a state that defers its signal.
    #[inline]
    pub fn defer(&mut self, deferral: usize) {
        self.deferred.get_or_insert(deferral);
    }

    /// Notes in its `flag` whether a node that has just been ticked is running.
    #[inline]
    pub fn track(&mut self, node: NodeId, cells: &mut impl CellsMut, flag: u32) {
        let is_running = self.progress == Progress::Running;
        if self.listeners.observer.is_some() && is_running != (cells.get(CellKind::Flag, flag) != 0)
        {
            self.tell(node, self.progress.into());
        }
        cells.set(CellKind::Flag, flag, is_running.into());
    }

    /// Notes that a running node is interrupted.
    #[inline]
    pub fn halt(&mut self, node: NodeId, cells: &mut impl CellsMut, flag: u32) {
        cells.set(CellKind::Flag, flag, 0);
        self.tell(node, NodeChange::Interrupted);
    }

    /// Tells the observer of something for the inspector.
    #[inline]
    pub fn note(&mut self, note: Note) {
        if let Some(observer) = &mut self.listeners.observer {
            observer(Seen::Noted(note));
        }
    }

    /// Tells the observer of a node.
    #[inline]
    pub fn tell(&mut self, node: NodeId, change: NodeChange) {
        if let Some(observer) = &mut self.listeners.observer {
            observer(Seen::Node(node, change));
        }
    }
}

#[cold]
fn report(
    observer: &mut dyn FnMut(Seen<'_>),
    view: View<'_, dyn Cells + '_>,
    transition: TransitionId,
    is_joint: bool,
) {
    let edge = view.shape.edge(transition);
    let to = match edge.goal {
        Goal::Stay => None,
        Goal::State(target) | Goal::Pushed(target) => Some(target),
        Goal::Paused(memo) => Some(view.first_leaf(view.cells.state(CellKind::Memo, memo))),
    };
    observer(Seen::Taken(Taken {
        transition,
        from: view.first_leaf(edge.source),
        to,
        is_joint,
        cells: view.cells,
    }));
}

impl<S, B, M> fmt::Debug for Frame<'_, S, B, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)
    }
}

impl fmt::Debug for FrameHeader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("life", &self.life).finish_non_exhaustive()
    }
}
