//! Sending a machine to a state that no transition leads to.

use crate::{CellKind, Cells, FrameHeader, NodeKind, Program, Shape, StateId, View};

/// What lowering has prepared for each state, so that a machine can be sent anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpPart {
    /// Exit all that is inside it, and drop what that kept.
    Empty,
    /// Enter it, and none of its children.
    Enter,
    /// Enter its inside by default. For a history state, that is what its parent remembers.
    Fill,
}

impl JumpPart {
    /// In order.
    pub const ALL: [Self; 3] = [Self::Empty, Self::Enter, Self::Fill];
}

impl<C: Cells + ?Sized> View<'_, C> {
    /// The innermost state that a jump to `target` neither exits nor enters. A region cannot be exited alone, so it only
    /// starts over inside.
    #[must_use]
    pub fn jump_domain(self, target: StateId) -> StateId {
        let stays =
            |&it: &StateId| self.shape.node(it).kind == NodeKind::Compound && self.is_active(it);
        let is_region = self.shape.node(self.shape.node(target).parent).kind == NodeKind::Parallel;
        self.shape.path(target).skip(usize::from(!is_region)).find(stays).unwrap_or(StateId::ROOT)
    }
}

/// Takes the step to `target`, as a transition that is listed on its domain would.
#[cold]
#[inline(never)]
pub(crate) fn jump<'a, P: Program<'a>>([mut program]: [P; 1], target: StateId) -> P {
    let domain = program.begin_jump(target);
    let shape = program.shape();
    // The `always` that a write still owes is tried after the jump.
    if P::SETTLES
        && let Some(flag) = shape.unsettled
    {
        program.set_cell(CellKind::Flag, flag, 0);
    }
    note_jump(&mut program.frame().header);
    program.on_jump(JumpPart::Empty, domain);
    descend(shape, domain, target, &mut program);
    program
}

fn note_jump(header: &mut FrameHeader<'_>) {
    header.leave_proof();
    (header.fired, header.has_moved, header.has_changed) = (true, true, true);
}

/// A program without its type. A closure would add three functions for each.
trait Jumps<'a> {
    fn run(&mut self, part: JumpPart, state: StateId);
}

impl<'a, P: Program<'a>> Jumps<'a> for P {
    fn run(&mut self, part: JumpPart, state: StateId) {
        self.on_jump(part, state);
    }
}

fn descend(shape: Shape<'_>, outer: StateId, target: StateId, program: &mut dyn Jumps<'_>) {
    let goal = shape.node(target);
    if outer == target || goal.kind == NodeKind::History && goal.parent == outer {
        return program.run(JumpPart::Fill, target);
    }
    for child in shape.children(outer) {
        let is_on_the_way = shape.covers(child, target);
        if is_on_the_way || shape.node(outer).kind == NodeKind::Parallel {
            program.run(JumpPart::Enter, child);
            descend(shape, child, if is_on_the_way { target } else { child }, program);
        }
    }
}
