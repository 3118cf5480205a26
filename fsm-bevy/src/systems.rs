//! The systems and observers of one chart.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use fsm_runtime::drive::Input;

use crate::batches::Batches;
use crate::component::Owner;
use crate::family::charts::Deliver;
use crate::family::guests::Recipients;
use crate::runner::Runner;
use crate::settings::Settings;
use crate::takes::Takes;
use crate::{Broadcast, Chart, Emit, GlobalMachine, StateMachine};

/// Every machine of a chart, and the means to call them.
#[derive(SystemParam)]
pub(crate) struct Machines<'w, 's, C: Chart, P: SystemParam + 'static> {
    pub(crate) local: Query<'w, 's, (Entity, &'static mut StateMachine<C>)>,
    pub(crate) global: Query<'w, 's, (Entity, &'static mut GlobalMachine<C>)>,
    recipients: Recipients<'w, 's>,
    pub(crate) runner: Runner<'w, 's, C, P>,
}

impl<C: Takes<P>, P: SystemParam + 'static> Machines<'_, '_, C, P> {
    /// Calls the global machine and then the others. Those for which `call` is true have changed.
    #[inline]
    pub(crate) fn each(
        &mut self,
        mut call: impl FnMut(&mut Runner<'_, '_, C, P>, Entity, &mut StateMachine<C>) -> bool,
    ) {
        let Self { local, global, runner, .. } = self;
        for (entity, owner) in global {
            change(owner, |machine| call(runner, entity, machine));
        }
        local.iter_mut().for_each(|(entity, owner)| change(owner, |it| call(runner, entity, it)));
    }

    fn one(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut Runner<'_, '_, C, P>, &mut StateMachine<C>) -> bool,
    ) {
        let call = |machine: &mut _| call(&mut self.runner, machine);
        if let Ok((_, owner)) = self.local.get_mut(entity) {
            change(owner, call);
        } else if let Ok((_, owner)) = self.global.get_mut(entity) {
            change(owner, call);
        }
    }

    fn emit(&mut self, Emit { entity, signal }: &Emit<C::Signal>) {
        let entity = self.recipients.of::<C::Signal>(*entity);
        self.one(entity, |runner, machine| runner.send(entity, machine, signal));
    }

    fn broadcast(&mut self, Broadcast(signal): &Broadcast<C::Signal>) {
        self.each(|runner, entity, machine| runner.send(entity, machine, signal));
    }
}

#[inline]
pub(crate) fn change<C: Chart>(
    mut owner: Mut<'_, impl Owner<C>>,
    call: impl FnOnce(&mut StateMachine<C>) -> bool,
) {
    if call(owner.bypass_change_detection().machine()) {
        owner.set_changed();
    }
}

/// Ticks the global machine, and then those others that are due, grouped by state.
pub(crate) fn tick<C: Takes<P>, P: SystemParam + 'static>(machines: Machines<'_, '_, C, P>) {
    let Machines { mut local, mut global, mut runner, .. } = machines;
    for (entity, owner) in &mut global {
        let mut owner = owner.map_unchanged(Owner::machine);
        if runner.advance(entity, owner.bypass_change_detection()).is_some() {
            tick_batch(&mut runner, &mut [(entity, owner)]);
        }
    }
    let mut due = Batches::new();
    local.iter_mut().for_each(|(entity, mut owner)| {
        if let Some(group) = runner.advance(entity, owner.bypass_change_detection()) {
            due.push(group, (entity, owner), |batch| tick_batch(&mut runner, batch));
        }
    });
    due.flush(|batch| tick_batch(&mut runner, batch));
}

/// One copy serves every tick, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_batch<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    batch: &mut [(Entity, Mut<'_, StateMachine<C>>)],
) {
    for (entity, owner) in batch {
        change(owner.reborrow(), |machine| runner.tick(*entity, machine));
    }
}

pub(crate) fn read_signals<C: Takes<P>, P: SystemParam + 'static>(
    mut emits: MessageReader<'_, '_, Emit<C::Signal>>,
    mut broadcasts: MessageReader<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    emits.read().for_each(|emit| machines.emit(emit));
    broadcasts.read().for_each(|broadcast| machines.broadcast(broadcast));
}

pub(crate) fn on_emit<C: Takes<P>, P: SystemParam + 'static>(
    emit: On<'_, '_, Emit<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.emit(emit.event());
}

pub(crate) fn on_deliver<C: Takes<P>, P: SystemParam + 'static>(
    deliver: On<'_, '_, Deliver<C>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    if let Ok(signal) = deliver.signal.lock() {
        machines.one(deliver.entity, |runner, machine| {
            runner.call(deliver.entity, machine, Input::Signal(&*signal)).has_changed
        });
    }
}

pub(crate) fn on_broadcast<C: Takes<P>, P: SystemParam + 'static>(
    broadcast: On<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.broadcast(broadcast.event());
}

pub(crate) fn on_insert<C: Takes<P>, P: SystemParam + 'static, O: Owner<C>>(
    insert: On<'_, '_, Insert<O>>,
    mut owners: Query<'_, '_, &mut O, Allow<Disabled>>,
    mut runner: Runner<'_, '_, C, P>,
) {
    if let Ok(mut owner) = owners.get_mut(insert.entity) {
        runner.adopt(insert.entity, owner.machine());
    }
}

pub(crate) fn on_discard<C: Takes<P>, P: SystemParam + 'static, O: Owner<C>>(
    discard: On<'_, '_, Discard<O>>,
    mut owners: Query<'_, '_, &mut O, Allow<Disabled>>,
    mut runner: Runner<'_, '_, C, P>,
) {
    if let Ok(mut owner) = owners.get_mut(discard.entity) {
        runner.discard(discard.entity, owner.machine());
    }
}

/// A new observer only registers its event once the commands that it queued have run.
pub(crate) fn on_new_observer<C: Chart>(
    _: On<'_, '_, Insert<Observer>>,
    mut commands: Commands<'_, '_>,
) {
    commands.queue(|world: &mut World| Settings::<C>::look_for_observers(world));
}

pub(crate) fn check_rate<C: Chart>(
    settings: Res<'_, Settings<C>>,
    time: Option<Res<'_, Time<Fixed>>>,
) {
    settings.check_rate(std::any::type_name::<C>(), C::tick_rate(), time.as_deref());
}
