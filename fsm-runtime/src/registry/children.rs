//! Starting and cancelling children, and telling their owners what has become of them.

use fsm_core::{Input, StateId};
use fsm_machine::drive::{Children, StateView};
use fsm_machine::request::{Exits, Handle, Key, StartRequest, Target};
use fsm_machine::{Context, EntityKey, Lent};

use super::requests::CHAIN_LIMIT;
use super::runtime::Runtime;
use crate::error::Error;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// It starts even if its owner has stopped, so that its `on_cancel` can clean up what was made for it.
    pub(super) fn start_child(
        &mut self,
        (owner, state): (Handle, StateId),
        (entity, name): (Option<E>, &str),
        request: &mut StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let earlier = self.tick_state.families.dismissed.remove(&owner);
        earlier.into_iter().flatten().for_each(|child| self.cancel_child(child, context));
        let child = self.start(entity, name, request, context).inspect_err(|_| {
            self.edit_children(owner, |all, view| all.add_failed(view.state_by_id(state)));
        })?;
        self.tick_state.families.owners.insert(child, owner);
        let added = self.edit_children(owner, |all, view| all.add(view.state_by_id(state), child));
        if added.is_none() {
            self.tick_state.families.dismiss(owner, [child]);
        }
        Ok(())
    }

    pub(super) fn exit_states(&mut self, owner: Handle, exits: &Exits) {
        let exited = self.edit_children(owner, |children, view| children.exit(exits, view));
        self.tick_state.families.dismiss(owner, exited.unwrap_or_default());
    }

    /// Nothing, if the owner has stopped.
    pub(crate) fn edit_children<T>(
        &mut self,
        owner: Handle,
        edit: impl FnOnce(&mut Children<Handle>, StateView<'_>) -> T,
    ) -> Option<T> {
        let Key { pool, slot } = self.pools.key_of(owner)?;
        let view = self.pools[pool].machines.view(slot, self.tick_state.now);
        Some(edit(self.tick_state.families.edit(owner), view))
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
        // A child can take a round to be cancelled or told of, and an owner one more.
        let families = &self.tick_state.families;
        let groups = families.due.iter().filter_map(|it| families.children.get(it));
        let untold = groups.flat_map(Children::groups).map(|it| it.untold as usize).sum::<usize>();
        let mut rounds = 0..CHAIN_LIMIT as usize + untold + 2 * families.owners.len();
        let budget = self.started + self.request_budget() as u64;
        while std::mem::take(&mut self.tick_state.families.has_work) {
            self.tick_state.families.forget_stopped();
            if rounds.next().is_none() || self.started > budget {
                return self.cut_rounds(rounds.start);
            }
            let dismissed = std::mem::take(&mut self.tick_state.families.dismissed);
            let mut dismissed: Vec<_> = dismissed.into_values().flatten().collect();
            dismissed.sort_unstable();
            if dismissed.is_empty() {
                for owner in std::mem::take(&mut self.tick_state.families.due) {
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

    /// Sends the next signal that a machine is owed. Any more wait for the next round.
    fn tell_owner(&mut self, owner: Handle, context: &mut Lent<'_, '_, '_, F>) {
        let Some(key) = self.pools.key_of(owner) else { return };
        let (entry, families) = (&self.pools[key.pool], &mut self.tick_state.families);
        let Some(children) = families.children.get_mut(&owner) else { return };
        let view = entry.machines.view(key.slot, self.tick_state.now);
        let signal =
            (!entry.slots.suspended.contains(key.slot)).then(|| children.next_signal(view));
        let Some(signal) = signal.flatten() else {
            if children.groups().is_empty() {
                families.children.remove(&owner);
            }
            return;
        };
        families.wake(owner);
        if let Err(error) = self.deliver(Target::Handle(owner), &signal, context) {
            self.tick_state.fail(self.tick_state.name_of(self.pools.record(key)), error);
        }
        self.unregister_stopped();
    }

    /// The owners that are due hear no more until something else happens to them.
    #[cold]
    fn cut_rounds(&mut self, rounds: usize) {
        let families = &mut self.tick_state.families;
        families.has_work = !families.dismissed.is_empty();
        let due = std::mem::take(&mut families.due);
        if let Some(key) = due.into_iter().find_map(|owner| self.pools.key_of(owner)) {
            let machine = self.tick_state.name_of(self.pools.record(key));
            let cycle = vec![format!("`{}` starts a child", machine.name), "that ends".into()];
            let depth = u32::try_from(rounds).unwrap_or(u32::MAX);
            self.tick_state.fail(machine, Error::EndlessRequests { depth, cycle });
        }
    }
}
