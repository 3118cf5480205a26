//! The parts from which the life cycle puts together a jump to any state.

use fsm_core::{JumpPart, NodeKind, StateId};

use super::blocks::join;
use super::lowerer::Lowerer;
use crate::entry::Entry;
use crate::ir::Block;

impl Lowerer<'_> {
    pub(super) fn jumps(&mut self) -> Vec<[Block; JumpPart::ALL.len()]> {
        if self.outline.is_some() {
            return Vec::new();
        }
        let states = self.template.state_ids();
        states.map(|state| JumpPart::ALL.map(|part| self.jump_part(part, state))).collect()
    }

    fn jump_part(&mut self, part: JumpPart, state: StateId) -> Block {
        let entry = match (part, self.template.kind(state)) {
            (JumpPart::Empty, NodeKind::Compound) => return join(self.departure(state, state)),
            (JumpPart::Fill, NodeKind::History) => Entry::History(state),
            _ if state == StateId::ROOT => return Vec::new(),
            (JumpPart::Fill, NodeKind::Compound | NodeKind::Parallel) => Entry::Default(state),
            (JumpPart::Enter, kind) if kind != NodeKind::History => Entry::State(state),
            _ => return Vec::new(),
        };
        self.entries(vec![entry])
    }
}
