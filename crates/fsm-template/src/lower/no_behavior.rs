//! What stands in for `behavior` while that feature is off. No template that is lowered has any then.

#![expect(clippy::unused_self, reason = "these are the signatures that the feature has")]

use fsm_core::StateId;

use super::cells::{Cursor, Layout};
use super::lowerer::Lowerer;
use crate::ast::Template;
use crate::ast::behavior::Behaviors;
use crate::ir::{Block, Test};

pub(super) fn place_cooldowns(_: &mut Layout, _: &Behaviors, _: &mut Cursor) {}

pub(super) fn place_tree(_: &mut Layout, _: &Template, _: StateId, _: &mut Cursor) {}

impl Lowerer<'_> {
    pub(super) fn tick_tree(&mut self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn interrupt_tree(&mut self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn pause_tree(&mut self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn resume_tree(&mut self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn flip_tree(&mut self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn age_tree(&self, _: StateId) -> Block {
        Vec::new()
    }

    pub(super) fn age_cooldowns(&self) -> Block {
        Vec::new()
    }

    pub(super) fn choose(&self, _: usize, _: bool) -> Test {
        Test::FALSE
    }

    pub(super) fn noted_choice(&self, _: usize, _: bool) -> Test {
        Test::FALSE
    }

    pub(super) fn chosen_target(&self, _: usize, _: Vec<Block>) -> Block {
        Vec::new()
    }
}
