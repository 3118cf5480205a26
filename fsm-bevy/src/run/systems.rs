//! The systems and observers of one chart.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::Signal;

use super::order::in_order;
use super::runner::Runner;
use crate::chart::takes::Takes;
use crate::component::global::MachineComponent;
use crate::family::guests::Recipients;
use crate::signal::delivery::{Audience, Deliver, Delivery};
use crate::{Broadcast, Chart, Emit, GlobalMachine, StateMachine, lock};

/// Every machine of a chart, and the means to call them.
#[derive(SystemParam)]
pub(crate) struct Machines<'w, 's, C: Chart, P: SystemParam + 'static> {
    pub(crate) local: Query<'w, 's, (Entity, &'static mut StateMachine<C>)>,
    pub(crate) global: Query<'w, 's, (Entity, &'static mut GlobalMachine<C>)>,
    pub(super) recipients: Recipients<'w, 's>,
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
        let Self { local, global, runner, .. } = self;
        each_in(runner, global, &mut is_meant, &mut call);
        each_in(runner, local, &mut is_meant, &mut call);
    }

    fn one(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut Runner<'_, '_, C, P>, &mut StateMachine<C>) -> bool,
    ) {
        let global =
            self.global.get_mut(entity).map(|(_, it)| it.map_unchanged(MachineComponent::machine));
        if let Ok(component) = self.local.get_mut(entity).map(|it| it.1).or(global) {
            self.runner.visit(entity, component, call);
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

fn each_in<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    query: &mut Query<'_, '_, (Entity, &mut impl MachineComponent<C>)>,
    mut is_meant: impl FnMut(&mut StateMachine<C>) -> bool,
    mut call: impl FnMut(&mut Runner<'_, '_, C, P>, Entity, &mut StateMachine<C>) -> bool,
) {
    let picked = query.iter_mut().filter_map(|(entity, mut component)| {
        let machine = component.bypass_change_detection().machine();
        runner.confirm_number(entity, machine);
        is_meant(machine).then_some((machine.number, entity))
    });
    for entity in in_order(picked.collect(), |&it| runner.tie_break(it)) {
        if let Ok((_, component)) = query.get_mut(entity) {
            runner.visit(entity, component, |runner, machine| call(runner, entity, machine));
        }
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
