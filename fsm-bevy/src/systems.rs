//! The systems and observers of one chart.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use fsm_runtime::Signal;
use fsm_runtime::drive::Driver;

use crate::batches::Batches;
use crate::chart::takes::Takes;
use crate::compat::OnInsert;
use crate::component::Phase;
use crate::component::global::Owner;
use crate::family::guests::Recipients;
use crate::picked::{Held, Picked};
use crate::plugin::settings::Settings;
use crate::runner::Runner;
use crate::signal::delivery::{Audience, Deliver, Delivery};
use crate::{Broadcast, Chart, Emit, GlobalMachine, StateMachine, lock};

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
        let both =
            [Picked::new(global, &mut is_meant), Picked::new(self.local.iter_mut(), &mut is_meant)];
        for Picked { mut machines, order } in both {
            for place in order {
                let (entity, owner) = &mut machines[place as usize];
                change(owner.reborrow(), |machine| call(&mut self.runner, *entity, machine));
            }
        }
    }

    fn one(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut Runner<'_, '_, C, P>, &mut StateMachine<C>) -> bool,
    ) {
        let global = self.global.get_mut(entity).map(|(_, it)| it.map_unchanged(Owner::machine));
        if let Ok(owner) = self.local.get_mut(entity).map(|it| it.1).or(global) {
            change(owner, |machine| call(&mut self.runner, machine));
        }
    }

    fn emit(&mut self, Emit { entity, signal }: &Emit<C::Signal>) {
        let entity = self.recipients.of::<C::Signal>(*entity);
        self.one(entity, |runner, machine| runner.send(entity, machine, signal));
    }

    fn broadcast(&mut self, is_meant: impl Fn(&StateMachine<C>) -> bool, signal: &dyn Signal) {
        self.each(|it| is_meant(it), |runner, entity, it| runner.send(entity, it, signal));
    }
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

#[inline(never)]
fn tick_all<'a, C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    machines: impl Iterator<Item = Held<'a, C>>,
) {
    let count_tick =
        |it: &mut StateMachine<C>| C::machine_mut(&mut it.body).is_some_and(Driver::count_tick);
    let Picked { mut machines, order } =
        Picked::new(machines, |it| !it.is_settled || count_tick(it));
    let mut due = Batches::new();
    // Reading the groups here, in the order of memory, brings each machine back into the cache for its batch.
    for place in order {
        let (entity, owner) = &mut machines[place as usize];
        if !owner.is_settled {
            change(owner.reborrow(), |machine| {
                runner.catch_up(*entity, machine);
                false
            });
            if !(owner.phase == Phase::Started && count_tick(owner.bypass_change_detection())) {
                continue;
            }
        }
        let group = C::machine(&owner.body).map_or(0, Driver::group);
        due.push(group, place, |batch| tick_batch(runner, &mut machines, batch));
    }
    due.flush(|batch| tick_batch(runner, &mut machines, batch));
}

/// One copy serves every tick, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_batch<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    machines: &mut [Held<'_, C>],
    batch: &[u32],
) {
    // Catching a panic for each machine would keep its step's values on the stack.
    let mut served = 0;
    while let Err(panic) = catch_unwind(AssertUnwindSafe(|| {
        for &place in &batch[served..] {
            let (entity, owner) = &mut machines[place as usize];
            served += 1;
            if runner.tick(*entity, owner.bypass_change_detection()) {
                owner.set_changed();
            }
        }
    })) {
        let (entity, owner) = &mut machines[batch[served - 1] as usize];
        runner.recover(*entity, owner, &*panic);
    }
}

/// A place among the messages of one type.
#[derive(SystemParam)]
pub(crate) struct Unread<'w, 's, M: Message> {
    cursor: Local<'s, MessageCursor<M>>,
    messages: Res<'w, Messages<M>>,
}

impl<M: Message> Unread<'_, '_, M> {
    fn all(&self, test: impl Fn(&M) -> bool) -> bool {
        MessageCursor::clone(&self.cursor).read(&self.messages).all(test)
    }

    fn read(&mut self) -> impl Iterator<Item = &M> {
        self.cursor.read(&self.messages)
    }
}

pub(crate) fn read_signals<C: Takes<P>, P: SystemParam + 'static>(
    mut emits: Unread<'_, '_, Emit<C::Signal>>,
    mut broadcasts: Unread<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    if machines.runner.settings.has_waiting.swap(false, Relaxed) {
        #[expect(
            clippy::redundant_closure_for_method_calls,
            reason = "the method fixes the lifetimes"
        )]
        machines.each(|it| it.has_waiting(), |runner, entity, it| runner.send_waiting(entity, it));
    }
    // Those that cannot be copied for a paused machine wait where they are.
    let can_read = !machines.runner.is_held()
        || emits.all(|it| it.signal.try_clone().is_some())
            && broadcasts.all(|it| it.0.try_clone().is_some());
    if can_read {
        emits.read().for_each(|it| machines.emit(it));
        broadcasts.read().for_each(|it| machines.broadcast(|_| true, &it.0));
        machines.runner.settings.has_read.store(true, Relaxed);
    }
}

pub(crate) fn on_emit<C: Takes<P>, P: SystemParam + 'static>(
    emit: On<'_, '_, Emit<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.emit(&emit);
}

pub(crate) fn on_broadcast<C: Takes<P>, P: SystemParam + 'static>(
    broadcast: On<'_, '_, Broadcast<C::Signal>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    machines.broadcast(|_| true, &broadcast.0);
}

pub(crate) fn on_deliver<C: Takes<P>, P: SystemParam + 'static>(
    deliver: On<'_, '_, Deliver<C>>,
    mut machines: Machines<'_, '_, C, P>,
) {
    match lock(&deliver.0).take() {
        Some(Delivery { audience: Audience::One(entity), signal }) => {
            machines.one(entity, |runner, machine| runner.send_owned(entity, machine, signal));
        }
        Some(Delivery { audience: Audience::All(filter), signal }) => {
            machines.broadcast(|it| filter.as_ref().is_none_or(|filter| filter(it)), &signal);
        }
        None => {}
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
