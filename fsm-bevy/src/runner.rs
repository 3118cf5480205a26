//! One call into a machine, and telling the world what it did.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use fsm_runtime::drive::{Crossing, Crossings, Driver, FamilyCall, FamilyRequest, Input, Outcome};
use fsm_runtime::{HookError, Signal};

use crate::component::Phase;
use crate::family::MachineId;
use crate::family::requests::{job_for, job_for_stop};
use crate::mirror::Change;
use crate::settings::Settings;
use crate::takes::Takes;
use crate::waiting::start_and_send;
use crate::{ActionFailed, Chart, Entered, Exited, Finished, Params, StateMachine};

/// All that a system needs to call machines. The hooks' commands are applied before its own.
#[derive(SystemParam)]
pub(crate) struct Runner<'w, 's, C: Chart, P: SystemParam + 'static> {
    context: StaticSystemParam<'w, 's, P>,
    commands: Commands<'w, 's>,
    pub(crate) settings: Res<'w, Settings<C>>,
    crossings: Local<'s, Crossings>,
    requests: Local<'s, Vec<FamilyRequest<Entity>>>,
    /// The bits of a machine's variables before its tick.
    values: Local<'s, Vec<u64>>,
    #[cfg(feature = "inspect")]
    pub(crate) inspection: Option<Res<'w, crate::Inspection>>,
}

/// What a call has come to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effect {
    /// Whether a transition fired, the signal was kept, or the machine was cancelled.
    #[cfg_attr(not(feature = "inspect"), expect(dead_code, reason = "only the inspector asks"))]
    pub(crate) acted: bool,
    pub(crate) has_changed: bool,
}

impl<C: Takes<P>, P: SystemParam + 'static> Runner<'_, '_, C, P> {
    /// Takes on a machine that has been inserted, which may have run on another entity.
    pub(crate) fn adopt(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        if let Some(notes) = &mut owner.notes {
            notes.mirrored = Box::default();
        }
        self.start(entity, owner);
    }

    /// Starts a machine, unless it has started or its template is still loading.
    pub(crate) fn start(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        let host = owner.host(entity);
        let Some(machine) = C::machine_mut(&mut owner.body) else { return };
        let phase = std::mem::replace(&mut owner.phase, Phase::Started);
        if phase == Phase::Unseeded {
            machine.seed(self.settings.next_seed());
        }
        if phase != Phase::Started {
            let outcome = self.step((entity, host), false, machine, Input::Start, true);
            owner.is_settled = false;
            owner.notes.get_or_insert_default().unannounced = Some(self.crossings.list.clone());
            self.post_requests(entity, owner);
            if let Some(family) = owner.notes.as_mut().and_then(|notes| notes.family.as_mut()) {
                family.chain = None;
            }
            self.fail(entity, outcome.error);
        }
        self.mirror(entity, owner);
        // A child's entity has its observers already, and its owner is waiting.
        if phase != Phase::Started && owner.owner().is_some() {
            self.settle(entity, owner);
        }
    }

    /// Counts a tick. If the machine must be given it, this is its [group](Driver::group).
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "for most machines this is a comparison")]
    pub(crate) fn advance(&mut self, entity: Entity, owner: &mut StateMachine<C>) -> Option<usize> {
        self.catch_up(entity, owner);
        let machine = C::machine_mut(&mut owner.body)?;
        machine.count_tick().then(|| machine.group())
    }

    /// Gives a machine the tick that was counted, and tells whether it changed.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the body of its one caller's loop")]
    pub(crate) fn tick(&mut self, entity: Entity, owner: &mut StateMachine<C>) -> bool {
        // A `set` in `on_tick` or in a behavior needs no transition, so the outcome does not tell of it.
        self.values.clear();
        self.values.extend(values_of(owner));
        self.run(entity, owner, Input::Tick).has_changed
            || !values_of(owner).eq(self.values.iter().copied())
    }

    #[inline(never)]
    pub(crate) fn call(
        &mut self,
        entity: Entity,
        owner: &mut StateMachine<C>,
        input: Input<'_, dyn Signal + '_>,
    ) -> Effect {
        self.catch_up(entity, owner);
        self.run(entity, owner, input)
    }

    /// Gives a machine a signal of the game's, and tells whether it changed.
    #[inline]
    pub(crate) fn send(
        &mut self,
        entity: Entity,
        owner: &mut StateMachine<C>,
        signal: &C::Signal,
    ) -> bool {
        if let Some(signal) = C::copy_if_waiting(&owner.body, signal) {
            self.post(move |world| start_and_send::<C>(world, entity, signal));
            return false;
        }
        self.call(entity, owner, Input::Signal(signal)).has_changed
    }

    /// Cancels a machine whose component is going.
    pub(crate) fn discard(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        if owner.phase == Phase::Started {
            self.call(entity, owner, Input::Cancel);
        } else {
            self.leave_family(entity, owner);
        }
        owner.is_settled = false;
        let notes = owner.notes.take().unwrap_or_default();
        if C::machine(&owner.body).is_some() {
            let post = poster(&self.settings, &mut self.commands, entity);
            self.settings.mirrors.clear(&notes.mirrored, post);
        }
    }

    /// Does what is owed to a new machine, or to one that was written over the old without an insertion.
    #[inline]
    pub(crate) fn catch_up(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        if !owner.is_settled {
            self.settle(entity, owner);
        }
    }

    #[cold]
    fn settle(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        self.start(entity, owner);
        let crossings = owner.notes.as_mut().and_then(|notes| notes.unannounced.take());
        if let Some((crossings, machine)) = crossings.zip(owner.started()) {
            if self.settings.is_observed() {
                announce(&self.settings, &mut self.commands, entity, machine, &crossings);
            }
            self.finish(entity, owner);
        }
        // It comes from a scene or is a clone, so its children may not be there.
        if owner.family().is_some_and(|it| it.due.is_none() || it.has_children) {
            owner.family_mut().due = Some(self.settings.due.clone());
            self.settings.due.doubt_owner(MachineId::of::<C>(entity));
        }
        owner.notes.take_if(|notes| notes.mirrored.is_empty() && notes.family.is_none());
        owner.is_settled = owner.phase == Phase::Started;
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn run(
        &mut self,
        entity: Entity,
        owner: &mut StateMachine<C>,
        input: Input<'_, dyn Signal + '_>,
    ) -> Effect {
        let (host, has_children) =
            (owner.host(entity), owner.family().is_some_and(|it| it.has_children));
        let machine = C::machine_mut(&mut owner.body).filter(|it| it.view().status().is_running());
        let Some(machine) = machine else { return Effect::default() };
        let is_observed = self.settings.is_observed();
        let Outcome { acted, has_changed, error } =
            self.step((entity, host), has_children, machine, input, is_observed);
        let is_shown = is_observed || owner.notes.is_some();
        if has_changed && is_shown
            || error.is_some()
            || !self.requests.is_empty()
            || !machine.view().status().is_running()
        {
            self.tell(entity, owner, is_observed, error);
        }
        Effect { acted, has_changed }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &mut self,
        #[cfg_attr(not(feature = "inspect"), expect(unused_variables))] (holder, entity): (
            Entity,
            Entity,
        ),
        has_children: bool,
        machine: &mut Driver<C::Engine>,
        input: Input<'_, dyn Signal + '_>,
        needs_crossings: bool,
    ) -> Outcome<HookError> {
        let (context, crossings) = (&mut *self.context, &mut *self.crossings);
        let family = Some(FamilyCall { has_children, requests: &mut self.requests });
        #[cfg(feature = "inspect")]
        if let Some(inspection) = self.inspection.as_ref().filter(|it| it.is_recording()) {
            return inspection.call::<C, P>(
                machine,
                input,
                context,
                (holder, entity),
                family,
                crossings,
            );
        }
        if needs_crossings {
            return machine.call_observed::<Params<P>, _>(
                input,
                context,
                &entity,
                family,
                crossings,
                |_, _, _| {},
            );
        }
        machine.call_in_family::<Params<P>, _>(input, context, &entity, family)
    }

    #[inline(never)]
    fn tell(
        &mut self,
        entity: Entity,
        owner: &mut StateMachine<C>,
        is_observed: bool,
        error: Option<HookError>,
    ) {
        self.mirror(entity, owner);
        let Some(machine) = owner.started() else { return };
        if is_observed {
            announce(&self.settings, &mut self.commands, entity, machine, &self.crossings.list);
        }
        self.post_requests(entity, owner);
        self.fail(entity, error);
        self.finish(entity, owner);
    }

    /// Hands on what the last call has asked about children.
    fn post_requests(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        let host = owner.host(entity);
        let Some(machine) = C::machine(&owner.body) else { return };
        for request in self.requests.drain(..) {
            let family = owner.notes.get_or_insert_default().family.get_or_insert_default();
            family.due.get_or_insert_with(|| self.settings.due.clone());
            let job = job_for(
                request,
                (MachineId::of::<C>(entity), host),
                family,
                machine.view().by_name(),
            );
            self.settings.outbox.post(&mut self.commands, job);
        }
    }

    pub(crate) fn mirror(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        if let Some(machine) = C::machine(&owner.body).filter(|_| !self.settings.mirrors.is_empty())
        {
            let is_active = |state: &str| machine.view().by_name().is_in(state);
            self.settings.mirrors.update(
                &mut owner.notes.get_or_insert_default().mirrored,
                is_active,
                poster(&self.settings, &mut self.commands, entity),
            );
        }
    }

    pub(crate) fn post(&mut self, job: impl FnOnce(&mut World) + Send + 'static) {
        self.settings.outbox.post(&mut self.commands, job);
    }

    pub(crate) fn trigger(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.settings.outbox.trigger(&mut self.commands, event);
    }

    fn fail(&mut self, entity: Entity, error: Option<HookError>) {
        if let Some(error) = error {
            log::error!("`{}` of {entity}: {error}", type_name::<C>());
            self.trigger(ActionFailed::<C> { entity, error, chart: PhantomData });
        }
    }

    /// Says that a machine has stopped, if it has.
    fn finish(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        let Some(machine) = owner.started() else { return };
        let status = machine.view().status();
        if let Some(message) = machine.view().fault_message() {
            log::error!("`{}` of {entity} {message}", type_name::<C>());
        }
        if !status.is_running() {
            let state = C::owned(machine.view().state());
            self.trigger(Finished::<C> { entity, status, state });
            self.leave_family(entity, owner);
        }
    }

    fn leave_family(&mut self, entity: Entity, owner: &mut StateMachine<C>) {
        if owner.family().is_some() {
            self.post(job_for_stop(MachineId::of::<C>(entity), owner.family_mut()));
        }
    }
}

#[inline]
fn values_of<C: Chart>(owner: &StateMachine<C>) -> impl Iterator<Item = u64> {
    C::machine(&owner.body).into_iter().flat_map(|machine| machine.view().variable_bits())
}

fn poster<C: Chart>(
    Settings { outbox, .. }: &Settings<C>,
    commands: &mut Commands<'_, '_>,
    entity: Entity,
) -> impl FnMut(&Change) {
    move |change| {
        let change = Change::clone(change);
        outbox.post(commands, move |world| change(world, entity));
    }
}

fn announce<C: Chart>(
    Settings { outbox, .. }: &Settings<C>,
    commands: &mut Commands<'_, '_>,
    entity: Entity,
    machine: &Driver<C::Engine>,
    crossings: &[Crossing],
) {
    for &crossing in crossings {
        match crossing {
            Crossing::Exit(id) => {
                outbox.trigger(
                    commands,
                    Exited::<C> { entity, state: C::owned(machine.view().state_by_id(id)) },
                );
            }
            Crossing::Entry(id) => {
                outbox.trigger(
                    commands,
                    Entered::<C> { entity, state: C::owned(machine.view().state_by_id(id)) },
                );
            }
        }
    }
}
