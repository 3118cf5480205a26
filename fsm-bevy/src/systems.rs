//! The systems and observers of one chart.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use fsm_runtime::Signal;
use fsm_runtime::drive::{Driver, hand_over};

use crate::batches::Batches;
use crate::compat::OnInsert;
use crate::component::Owner;
use crate::delivery::{Audience, Deliver, Delivery};
use crate::family::guests::Recipients;
use crate::runner::Runner;
use crate::settings::Settings;
use crate::takes::Takes;
use crate::{Broadcast, Chart, Emit, GlobalMachine, StateMachine, lock};

type Held<'a, C> = (Entity, Mut<'a, StateMachine<C>>);

/// Every machine of a chart, and the means to call them.
#[derive(SystemParam)]
pub(crate) struct Machines<'w, 's, C: Chart, P: SystemParam + 'static> {
    pub(crate) local: Query<'w, 's, (Entity, &'static mut StateMachine<C>)>,
    pub(crate) global: Query<'w, 's, (Entity, &'static mut GlobalMachine<C>)>,
    recipients: Recipients<'w, 's>,
    pub(crate) runner: Runner<'w, 's, C, P>,
}

impl<C: Takes<P>, P: SystemParam + 'static> Machines<'_, '_, C, P> {
    /// Calls those that `is_meant` picks: the global machine, and then the others in the order of their numbers. Those for
    /// which `call` is true have changed.
    pub(crate) fn each(
        &mut self,
        mut is_meant: impl FnMut(&mut StateMachine<C>) -> bool,
        mut call: impl FnMut(&mut Runner<'_, '_, C, P>, Entity, &mut StateMachine<C>) -> bool,
    ) {
        let global =
            self.global.iter_mut().map(|(entity, it)| (entity, it.map_unchanged(Owner::machine)));
        let mut machines = pick(global, &mut is_meant);
        machines.append(&mut pick(self.local.iter_mut(), &mut is_meant));
        for (entity, owner) in machines {
            change(owner, |machine| call(&mut self.runner, entity, machine));
        }
    }

    /// An entity that holds one of the machines which a signal is for.
    fn first_of(&self, audience: &Audience<C>) -> Option<Entity> {
        match *audience {
            Audience::One(entity) => {
                Some(entity).filter(|&it| self.local.contains(it) || self.global.contains(it))
            }
            Audience::All(_) => {
                self.global.iter().map(|it| it.0).chain(self.local.iter().map(|it| it.0)).next()
            }
        }
    }

    fn send(&mut self, audience: &Audience<C>, signal: &dyn Signal) {
        match *audience {
            Audience::One(entity) => {
                let global =
                    self.global.get_mut(entity).map(|(_, it)| it.map_unchanged(Owner::machine));
                if let Ok(owner) = self.local.get_mut(entity).map(|it| it.1).or(global) {
                    change(owner, |machine| self.runner.send(entity, machine, signal));
                }
            }
            Audience::All(ref filter) => {
                self.each(
                    |it| filter.as_ref().is_none_or(|filter| filter(it)),
                    |runner, entity, it| runner.send(entity, it, signal),
                );
            }
        }
    }

    fn deliver(&mut self, Delivery { audience, signal }: Delivery<C>) {
        match audience {
            Audience::One(_) => hand_over(signal, |it| self.send(&audience, it)),
            Audience::All(_) => self.send(&audience, &signal),
        }
    }

    /// Delivers the signals that have waited, unless they have to go on waiting. Tells whether machines can run.
    fn release(&mut self) -> bool {
        if self.runner.is_held() {
            return false;
        }
        let held = std::mem::take(&mut *lock(&self.runner.settings.held));
        for delivery in held {
            self.deliver(delivery);
        }
        true
    }

    /// Handles a signal that the game has triggered, or keeps a copy for later.
    fn hear(&mut self, audience: Audience<C>, signal: &dyn Signal) {
        let Some(entity) = self.first_of(&audience) else { return };
        if self.release() {
            self.send(&audience, signal);
        } else if let Some(signal) = self.runner.copy_of(entity, signal) {
            lock(&self.runner.settings.held).push_back(Delivery { audience, signal });
        }
    }

    fn addressee(&self, entity: Entity) -> Audience<C> {
        Audience::One(self.recipients.of::<C::Signal>(entity))
    }
}

/// Those that `is_meant` picks, in the order of their numbers. That of a query depends on what else has happened to the entities.
#[inline]
fn pick<'a, C: Chart>(
    machines: impl Iterator<Item = Held<'a, C>>,
    mut is_meant: impl FnMut(&mut StateMachine<C>) -> bool,
) -> Vec<Held<'a, C>> {
    let (mut picked, mut last, mut is_in_order) = (Vec::new(), 0, true);
    let most = machines.size_hint().0;
    machines.for_each(|(entity, mut owner)| {
        if is_meant(owner.bypass_change_detection()) {
            is_in_order &= std::mem::replace(&mut last, owner.number) < owner.number;
            if picked.is_empty() {
                picked.reserve(most);
            }
            picked.push((entity, owner));
        }
    });
    if !is_in_order {
        picked.sort_by_cached_key(|(entity, owner)| {
            u64::from(owner.number) << 32 | u64::from(entity.index_u32())
        });
    }
    picked
}

/// Makes a call, which tells whether the machine has changed.
#[inline]
pub(crate) fn change<C: Chart>(
    mut owner: Mut<'_, impl Owner<C>>,
    call: impl FnOnce(&mut StateMachine<C>) -> bool,
) {
    let written_at = owner.last_changed();
    let machine = owner.bypass_change_detection().machine();
    if !machine.is_settled {
        machine.notes_mut().written_at.get_or_insert(written_at);
    }
    if call(machine) {
        owner.set_changed();
    }
}

/// Ticks the global machine, and then those others that are due, grouped by state.
pub(crate) fn tick<C: Takes<P>, P: SystemParam + 'static>(machines: Machines<'_, '_, C, P>) {
    let Machines { mut local, mut global, mut runner, .. } = machines;
    if local.is_empty() && global.is_empty() && lock(&runner.settings.dropped).is_empty() {
        return;
    }
    runner.cancel_dropped();
    if !runner.is_held() {
        tick_all(
            &mut runner,
            global.iter_mut().map(|(entity, it)| (entity, it.map_unchanged(Owner::machine))),
        );
        tick_all(&mut runner, local.iter_mut());
    }
}

#[inline]
fn tick_all<'a, C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    machines: impl Iterator<Item = Held<'a, C>>,
) {
    let count_tick =
        |it: &mut StateMachine<C>| C::machine_mut(&mut it.body).is_some_and(Driver::count_tick);
    let (mut picked, mut due) =
        (pick(machines, |it| !it.is_settled || count_tick(it)), Batches::new());
    for held @ &mut (entity, _) in &mut picked {
        if !held.1.is_settled {
            change(held.1.reborrow(), |machine| {
                runner.catch_up(entity, machine);
                false
            });
            if !(held.1.is_settled && count_tick(held.1.bypass_change_detection())) {
                continue;
            }
        }
        let group = C::machine(&held.1.body).map_or(0, Driver::group);
        due.push(group, held, |batch| tick_batch(runner, batch));
    }
    due.flush(|batch| tick_batch(runner, batch));
}

/// One copy serves every tick, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_batch<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    batch: &mut [&mut Held<'_, C>],
) {
    for (entity, owner) in batch {
        if runner.tick(*entity, owner.bypass_change_detection()) {
            owner.set_changed();
        }
    }
}

pub(crate) fn read_signals<C: Takes<P>, P: SystemParam + 'static>(
    mut emits: MessageReader<'_, '_, Emit<C::Signal>>,
    mut broadcasts: MessageReader<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    if machines.first_of(&Audience::All(None)).is_none() || machines.release() {
        emits.read().for_each(|Emit { entity, signal }| {
            machines.send(&machines.addressee(*entity), signal);
        });
        broadcasts.read().for_each(|Broadcast(signal)| machines.send(&Audience::All(None), signal));
        machines.runner.settings.has_read.store(true, Relaxed);
    }
}

pub(crate) fn on_emit<C: Takes<P>, P: SystemParam + 'static>(
    emit: On<'_, '_, Emit<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.hear(machines.addressee(emit.entity), &emit.signal);
}

pub(crate) fn on_broadcast<C: Takes<P>, P: SystemParam + 'static>(
    broadcast: On<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.hear(Audience::All(None), &broadcast.0);
}

pub(crate) fn on_deliver<C: Takes<P>, P: SystemParam + 'static>(
    deliver: On<'_, '_, Deliver<C>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    let Some(delivery) = lock(&deliver.0).take() else { return };
    if machines.release() {
        machines.deliver(delivery);
    } else {
        lock(&machines.runner.settings.held).push_back(delivery);
    }
}

pub(crate) fn on_insert<C: Takes<P>, P: SystemParam + 'static, O: Owner<C>>(
    insert: OnInsert<'_, '_, O>,
    mut owners: Query<'_, '_, &mut O, Allow<Disabled>>,
    mut runner: Runner<'_, '_, C, P>,
) {
    if let Some(mut owner) =
        owners.get_mut(insert.entity).ok().filter(|_| !runner.is_rolling_back())
    {
        owner.machine().notes_mut().written_at = Some(owner.last_changed());
        runner.adopt(insert.entity, owner.machine());
    }
}

/// A new observer only registers its event once the commands that it queued have run.
pub(crate) fn on_new_observer<C: Chart>(
    _: OnInsert<'_, '_, Observer>,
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
