//! Starting and cancelling children, and telling their owners what has become of them.

use fsm_core::{Input, StateId};
use fsm_machine::drive::StateView;
use fsm_machine::request::{Exits, Handle, Key, StartRequest, Target};
use fsm_machine::{Context, EntityKey, Lent};

use super::entry::Entry;
use super::requests::CHAIN_LIMIT;
use super::runtime::Runtime;
use crate::error::Error;
use crate::scheduler::families::Families;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// It starts even if its owner has stopped, so that its `on_cancel` can clean up what was made for it.
    pub(super) fn start_child(
        &mut self,
        (owner, state): (Handle, StateId),
        (entity, name): (Option<E>, &str),
        request: &mut StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        for earlier in self.tick_state.families.take_dismissed_by(owner) {
            self.cancel_child(earlier, context);
        }
        let started = self.start(entity, name, request, context);
        match (&started, self.families_and_view(owner)) {
            (&Ok(child), (families, view)) => families.adopt((owner, state), view, child),
            (Err(_), (families, Some(view))) => families.add_failed((owner, state), view),
            (Err(_), (_, None)) => {}
        }
        started.map(drop)
    }

    pub(super) fn exit_states(&mut self, owner: Handle, exits: &Exits) {
        if let (families, Some(view)) = self.families_and_view(owner) {
            families.exit(owner, view, exits);
        }
    }

    /// An owner that has stopped has no view.
    pub(crate) fn families_and_view(
        &mut self,
        owner: Handle,
    ) -> (&mut Families, Option<StateView<'_>>) {
        let view = |Key { pool, slot }| self.pools[pool].machines.view(slot, self.tick_state.now);
        let view = self.pools.key_of(owner).map(view);
        (&mut self.tick_state.families, view)
    }

    /// Frees a name that a child has, if that is about to be cancelled anyway. Tells whether it did.
    #[cold]
    pub(super) fn make_way(&mut self, holder: Key, context: &mut Lent<'_, '_, '_, F>) -> bool {
        let holder = self.view(holder).handle();
        let is_dismissed = self.tick_state.families.is_dismissed(holder);
        if is_dismissed {
            self.cancel_child(holder, context);
        }
        is_dismissed
    }

    fn cancel_child(&mut self, child: Handle, context: &mut Lent<'_, '_, '_, F>) {
        if let Some(key) = self.pools.key_of(child) {
            self.command(key, Input::Cancel, context);
            self.unregister_stopped();
        }
    }

    /// Cancels the children that have lost their state, and then tells owners of those that have ended. It goes in rounds,
    /// and each begins with no request waiting, so that the books are right.
    #[inline(never)]
    pub(super) fn settle_families(&mut self, context: &mut Lent<'_, '_, '_, F>) {
        let mut rounds = 0..CHAIN_LIMIT as usize + self.tick_state.families.rounds_needed();
        let budget = self.started + self.request_budget() as u64;
        while std::mem::take(&mut self.tick_state.families.has_work) {
            self.tick_state.families.forget_stopped();
            if rounds.next().is_none() || self.started > budget {
                return self.cut_rounds(rounds.start);
            }
            let dismissed = self.tick_state.families.take_dismissed();
            if dismissed.is_empty() {
                for owner in self.tick_state.families.take_due() {
                    self.tell_owner(owner, context);
                }
            }
            self.tick_state.families.has_work |= !dismissed.is_empty();
            for child in dismissed {
                self.cancel_child(child, context);
            }
            self.settle(context);
        }
    }

    /// Sends the next signal that a machine is owed.
    fn tell_owner(&mut self, owner: Handle, context: &mut Lent<'_, '_, '_, F>) {
        let Some(key) = self.pools.key_of(owner) else { return };
        let Entry { slots, machines, .. } = &self.pools[key.pool];
        let (view, is_suspended) =
            (machines.view(key.slot, self.tick_state.now), slots.suspended.contains(key.slot));
        let Some(signal) = self.tick_state.families.next_signal(owner, view, is_suspended) else {
            return;
        };
        if let Err(error) = self.deliver(Target::Handle(owner), &signal, context) {
            self.tick_state.fail(self.tick_state.name_of(self.pools.record(key)), error);
        }
        self.unregister_stopped();
    }

    /// The owners that are due hear no more until something else happens to them.
    #[cold]
    fn cut_rounds(&mut self, rounds: usize) {
        let families = &mut self.tick_state.families;
        families.has_work = families.has_dismissed();
        let due = families.take_due();
        if let Some(key) = due.into_iter().find_map(|owner| self.pools.key_of(owner)) {
            let machine = self.tick_state.name_of(self.pools.record(key));
            let cycle = vec![format!("`{}` starts a child", machine.name), "that ends".into()];
            let depth = u32::try_from(rounds).unwrap_or(u32::MAX);
            self.tick_state.fail(machine, Error::EndlessRequests { depth, cycle });
        }
    }
}
