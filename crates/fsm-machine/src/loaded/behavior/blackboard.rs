//! Reaching a loaded machine's blackboard, from Rust and from its template.

use std::sync::Arc;

use super::blackboard_text::{Edit, Key, Question};
use crate::behavior::blackboard::Blackboard;
use crate::drive::driver::Driver;
use crate::drive::view::StateView;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::loaded::bindings::Bindings;
use crate::loaded::cx::{LoadedCx, LoadedFsm};
use crate::loaded::machine::LoadedMachine;
use crate::loaded::template::LoadedTemplate;

impl<C: ?Sized, E> LoadedFsm<'_, C, E> {
    /// The machine's own blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &Blackboard {
        &self.data.blackboard
    }

    /// The machine's own blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.data.blackboard
    }
}

impl<'a, F: Context + ?Sized, E: EntityKey> StateView<'a, LoadedTemplate<F, E>> {
    /// The machine's blackboard.
    #[must_use]
    pub fn blackboard(self) -> &'a Blackboard {
        &self.machine.data.blackboard
    }
}

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// The machine's blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.machine.data.blackboard
    }
}

impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// Its blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &Blackboard {
        self.view().blackboard()
    }

    /// Its blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.configuration.data.blackboard
    }
}

impl<F: Context + ?Sized, E: EntityKey> Bindings<F, E> {
    /// Lets templates use each machine's own blackboard, in commands, predicates and inputs that begin
    /// with `name`. [`Blackboard`] lists them.
    pub fn blackboard(&mut self, name: &str) -> &mut Self {
        self.shared_blackboard(
            name,
            |cx| Some(cx.fsm.blackboard()),
            |cx| Some(cx.fsm.blackboard_mut()),
        )
    }

    /// The same for a blackboard in the context, such as that of the entity's squad. Where there is
    /// none, it reads as empty and its commands fail.
    pub fn shared_blackboard(
        &mut self,
        name: &str,
        find: impl for<'x> Fn(&'x LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> Option<&'x Blackboard>
        + Send
        + Sync
        + 'static,
        find_mut: impl for<'x> Fn(
            &'x mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>,
        ) -> Option<&'x mut Blackboard>
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        let (for_tests, for_inputs) = {
            let find = Arc::new(find);
            (Arc::clone(&find), find)
        };
        self.command_with(name, move |cx, edit: &Edit| {
            find_mut(cx).map_or(Ok(false), |it| edit.apply(it))
        })
        .predicate_with(name, move |cx, question: &Question| {
            for_tests(cx).is_some_and(|it| question.holds(it))
        })
        .input_with(name, move |cx, key: &Key| for_inputs(cx).map_or(0.0, |it| key.read(it)))
    }
}
