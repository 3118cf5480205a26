//! One call into a machine, and telling the world what it did.

use std::any::{Any, type_name};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::{Crossing, Crossings, Driver, Input, Outcome, Request, Requests};
use fsm_runtime::{HookError, Signal, Status};

use crate::chart::shared_param::SharedParam;
use crate::chart::takes::Takes;
use crate::component::Phase;
use crate::family::MachineId;
use crate::family::endings::job_for_stop;
use crate::mirror::Occasion;
use crate::mirror::show::show;
use crate::plugin::settings::Settings;
use crate::request::jobs::job_for;
use crate::request::outbox::Sender;
use crate::rollback::under_way::RollingBack;
use crate::{
    ActionFailed, Chart, Entered, Exited, Finished, MachineCounts, MachinePause, Params,
    StateMachine,
};

/// All that a system needs to call machines. The hooks' commands are applied before its own, and those before its jobs.
#[derive(SystemParam)]
pub(crate) struct Runner<'w, 's, C: Chart, P: SystemParam + 'static> {
    context: SharedParam<'w, 's, C, P>,
    pub(crate) commands: Commands<'w, 's>,
    pub(crate) sender: Deferred<'s, Sender>,
    pub(crate) settings: Res<'w, Settings<C>>,
    pub(crate) entities: &'w Entities,
    /// Those that the queries of hooks can see.
    enabled: Query<'w, 's, ()>,
    pub(super) counts: ResMut<'w, MachineCounts>,
    pause: Option<Res<'w, MachinePause>>,
    rollback: Option<Res<'w, RollingBack>>,
    crossings: Local<'s, Crossings>,
    requests: Local<'s, Vec<Request<Entity>>>,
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
    pub(crate) fn is_rolling_back(&self) -> bool {
        self.rollback.is_some()
    }

    pub(crate) fn is_disabled(&self, entity: Entity) -> bool {
        self.entities.contains_spawned(entity) && !self.enabled.contains(entity)
    }

    /// Whether hooks can run for an entity, which may be gone.
    pub(crate) fn can_call(&self, entity: Entity) -> bool {
        self.can_run_hooks() && !self.is_disabled(entity)
    }

    pub(super) fn can_run_hooks(&self) -> bool {
        self.has_context() && !self.is_rolling_back()
    }

    /// Whether ticks and signals have to wait.
    pub(crate) fn is_held(&self) -> bool {
        self.pause.as_ref().is_some_and(|it| it.holds::<C>()) || !self.has_context()
    }

    /// A `Single` is meant to fail at times, but a resource that is missing may be a mistake.
    fn has_context(&self) -> bool {
        let problem = self.context.item.as_ref().err();
        if let Some(problem) =
            problem.filter(|it| !it.skipped && !self.settings.has_warned.swap(true, Relaxed))
        {
            log::warn!(
                "the machines of `{}` wait for their parameter: {problem}",
                type_name::<C>()
            );
        }
        problem.is_none()
    }

    /// Starts a machine, unless it has started, its template is still loading, its hooks cannot run or a scene has just brought it.
    pub(crate) fn start(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        self.give_number(entity, component);
        if component.family().is_some() {
            component.family_mut().settle_on(entity, &self.settings.due);
            self.settings.has_families.store(true, Relaxed);
        }
        let (host, seed) = (component.host(entity), self.settings.seed_of(component));
        if component.phase == Phase::Started {
            return self.mirror(entity, component, None);
        }
        // The machine that it replaces may have had to wait too.
        self.cancel_dropped();
        let may_start = !component.is_from_scene() && self.can_call(entity);
        let Some(machine) = C::machine_mut(&mut component.body).filter(|_| may_start) else {
            return;
        };
        if std::mem::replace(&mut component.phase, Phase::Started) == Phase::Unseeded {
            machine.seed(seed);
        }
        let start = || self.step((entity, host), false, machine, Input::Start, true).error;
        let error = catch_unwind(AssertUnwindSafe(start)).unwrap_or_else(|panic| {
            self.report_panic(entity, &*panic);
            None
        });
        component.is_settled = false;
        component.notes_mut().unannounced = Some(self.crossings.list.clone());
        self.mirror(entity, component, Some(Occasion::Start));
        self.post_requests(entity, component);
        if let Some(family) = &mut component.notes_mut().family {
            family.chain = None;
        }
        self.fail(entity, error);
        // A child's entity has its observers already, and its owner is waiting.
        if component.owner().is_some() {
            self.settle(entity, component);
        }
    }

    /// Gives a machine the tick that was counted, and tells whether it changed. A panic is for the caller to [`recover`](Self::recover) from.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the body of its one caller's loop")]
    pub(crate) fn tick(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        is_observed: bool,
    ) -> bool {
        // A `set` in `on_tick` or in a behavior needs no transition, so the outcome does not tell of it.
        let has_variables = values_of(component).next().is_some();
        if has_variables {
            self.values.clear();
            self.values.extend(values_of(component));
        }
        self.run(entity, component, Input::Tick, is_observed).has_changed
            || has_variables && !values_of(component).eq(self.values.iter().copied())
    }

    #[inline(never)]
    pub(crate) fn call(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        input: Input<'_, dyn Signal + '_>,
    ) -> Effect {
        self.catch_up(entity, component);
        let is_observed = self.settings.is_observed();
        catch_unwind(AssertUnwindSafe(|| self.run(entity, component, input, is_observed)))
            .unwrap_or_else(|panic| self.recover(entity, component, &*panic))
    }

    /// Does what is owed to a new machine, or to one that was written over the old without an insertion.
    #[inline]
    pub(crate) fn catch_up(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        if !component.is_settled {
            self.settle(entity, component);
        }
    }

    #[cold]
    fn settle(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        self.confirm_number(entity, component);
        component.notes.iter_mut().for_each(|it| it.is_from_scene = false);
        self.start(entity, component);
        let crossings = component.notes.as_mut().and_then(|notes| notes.unannounced.take());
        if let Some((crossings, machine)) = crossings.zip(component.started()) {
            if self.settings.is_observed() && !component.is_told() {
                announce::<C>(&mut self.sender, entity, machine, &crossings);
            }
            self.finish(entity, component);
        }
        // It may come from a scene or be a clone, so its children may not be there.
        if component.family().is_some_and(|it| it.has_children) {
            self.settings.due.doubt_owner(MachineId::of::<C>(entity));
        }
        let has_waiting = component.has_waiting();
        self.settings.has_waiting.fetch_or(has_waiting, Relaxed);
        component.is_settled = component.phase == Phase::Started && !has_waiting;
        if component.is_settled {
            component
                .notes
                .take_if(|it| it.mirrored.is_none() && it.family.is_none() && it.removal.is_none());
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn run(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        input: Input<'_, dyn Signal + '_>,
        is_observed: bool,
    ) -> Effect {
        let (host, has_children) =
            (component.host(entity), component.family().is_some_and(|it| it.has_children));
        let machine = C::machine_mut(&mut component.body).filter(|it| it.view().is_running());
        let Some(machine) = machine else { return Effect::default() };
        let Outcome { acted, has_changed, error } =
            self.step((entity, host), has_children, machine, input, is_observed);
        if error.is_some() {
            self.tell(entity, component, is_observed, error);
        } else if !machine.view().is_running()
            || !self.requests.is_empty()
            || has_changed && (is_observed || component.notes.is_some())
        {
            self.tell(entity, component, is_observed, None);
        }
        Effect { acted, has_changed }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &mut self,
        #[cfg_attr(
            not(feature = "inspect"),
            expect(unused_variables, reason = "only the inspector asks")
        )]
        (holder, entity): (Entity, Entity),
        has_children: bool,
        machine: &mut Driver<C::Engine>,
        input: Input<'_, dyn Signal + '_>,
        needs_crossings: bool,
    ) -> Outcome<HookError> {
        let Ok(context) = &mut self.context.item else {
            return Outcome { acted: false, has_changed: false, error: None };
        };
        let (crossings, requests) =
            (&mut *self.crossings, Some(Requests { has_children, list: &mut self.requests }));
        #[cfg(feature = "inspect")]
        if let Some(inspection) = self.inspection.as_ref().filter(|it| it.is_recording()) {
            return inspection.call::<C, P>(
                machine,
                input,
                context,
                (holder, entity),
                requests,
                crossings,
            );
        }
        if needs_crossings {
            return machine.call_observed::<Params<P>, _>(
                input,
                context,
                &entity,
                requests,
                crossings,
                |_, _, _| {},
            );
        }
        machine.call_with_requests::<Params<P>, _>(input, context, &entity, requests)
    }

    /// Tells the world of a call that a panic has cut short.
    #[cold]
    pub(crate) fn recover(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        panic: &(dyn Any + Send),
    ) -> Effect {
        self.report_panic(entity, panic);
        self.tell(entity, component, false, None);
        Effect { acted: false, has_changed: true }
    }

    /// The machine has stopped, and the others go on. Bevy's error handler decides whether the game does.
    #[cold]
    fn report_panic(&mut self, entity: Entity, panic: &(dyn Any + Send)) {
        let text = panic
            .downcast_ref::<&str>()
            .copied()
            .or_else(|| panic.downcast_ref::<String>().map(|it| &**it));
        let message = format!(
            "a hook of `{}` panicked on {entity}: {}",
            type_name::<C>(),
            text.unwrap_or("(no message)")
        );
        self.commands.queue(move |_: &mut World| -> Result { Err(message.into()) });
        self.crossings.list.clear();
    }

    #[inline(never)]
    fn tell(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        is_observed: bool,
        error: Option<HookError>,
    ) {
        self.mirror(entity, component, Some(Occasion::Move));
        let Some(machine) = component.started() else { return };
        if is_observed {
            announce::<C>(&mut self.sender, entity, machine, &self.crossings.list);
        }
        self.post_requests(entity, component);
        self.fail(entity, error);
        self.finish(entity, component);
    }

    /// Hands on what the hooks of the last call have asked.
    fn post_requests(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        for request in self.requests.drain(..) {
            let job = job_for(request, entity, component, &self.settings.due);
            self.sender.post(job);
            self.settings.has_families.fetch_or(component.family().is_some(), Relaxed);
        }
    }

    /// Without an occasion, it is for a machine that has been put where it is. One that has left its entity shows nothing.
    pub(crate) fn mirror(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        occasion: Option<Occasion>,
    ) {
        if component.removal().is_none()
            && let Some(applying) = component.mirror_news(&self.settings.mirrors)
        {
            let restore = component.notes_mut().written_at.take().map(Occasion::Restore);
            let occasion = occasion.or(restore).unwrap_or(Occasion::Move);
            self.post(move |world| show::<C>(world, entity, &applying, occasion));
        }
    }

    pub(crate) fn post(&mut self, job: impl FnOnce(&mut World) + Send + 'static) {
        self.sender.post(job);
    }

    pub(crate) fn trigger(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.sender.trigger(event);
    }

    pub(crate) fn fail(&mut self, entity: Entity, error: Option<HookError>) {
        if let Some(error) = error {
            log::error!("`{}` of {entity}: {error}", type_name::<C>());
            self.trigger(ActionFailed::<C> { entity, error, chart: PhantomData });
        }
    }

    /// Says that a machine has stopped, if it has.
    fn finish(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        let Some(view) = component.started().map(Driver::view) else { return };
        if let Some(message) = view.fault_message() {
            log::error!("`{}` of {entity} {message}", type_name::<C>());
        }
        let status = view.status();
        if !status.is_running() {
            self.announce_end(entity, component, status);
        }
    }

    /// It says so once.
    pub(crate) fn announce_end(
        &mut self,
        entity: Entity,
        component: &mut StateMachine<C>,
        status: Status,
    ) {
        let Some(machine) = component.started().filter(|_| !component.is_told()) else { return };
        let state = C::owned(machine.view().state());
        self.trigger(Finished::<C> { entity, status, state });
        self.leave_family(entity, component);
        if let Some(removal) = component.notes.as_mut().and_then(|it| it.removal.as_mut()) {
            removal.is_told = true;
        }
    }

    pub(crate) fn leave_family(&mut self, entity: Entity, component: &mut StateMachine<C>) {
        if component.family().is_some() {
            self.post(job_for_stop(MachineId::of::<C>(entity), component.family_mut()));
        }
    }
}

#[inline]
fn values_of<C: Chart>(component: &StateMachine<C>) -> impl Iterator<Item = u64> {
    C::machine(&component.body).into_iter().flat_map(|machine| machine.view().variable_bits())
}

fn announce<C: Chart>(
    sender: &mut Sender,
    entity: Entity,
    machine: &Driver<C::Engine>,
    crossings: &[Crossing],
) {
    let state = |id| C::owned(machine.view().state_by_id(id));
    for &crossing in crossings {
        match crossing {
            Crossing::Exit(id) => {
                sender.trigger(Exited::<C> { entity, state: state(id) });
            }
            Crossing::Entry(id) => {
                sender.trigger(Entered::<C> { entity, state: state(id) });
            }
        }
    }
}
