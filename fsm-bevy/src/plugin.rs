//! The plugin, and its options.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PostStartup};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::Driver;
use fsm_runtime::{IntoMachine, TemplateId, TemplateOf};

use crate::component::Phase;
use crate::family::charts::Charts;
use crate::family::start::Starter;
use crate::family::{guests, review};
use crate::mirror::{Mirror, Mirrors};
use crate::sets::MachineSystems;
use crate::settings::Settings;
use crate::takes::Takes;
use crate::{Broadcast, Chart, Emit, GlobalMachine, Params, StateMachine, systems};

type Extra = Box<dyn Fn(&mut App, InternedScheduleLabel) + Send + Sync>;

/// Runs the machines of the chart `C`, whose hooks take the system parameter `P`.
///
/// Each run of its schedule is one tick. By default that is `FixedUpdate`.
#[must_use]
pub struct MachinePlugin<C, P = ()> {
    schedule: InternedScheduleLabel,
    seed: u64,
    mirrors: Mirrors,
    extras: Vec<Extra>,
    types: PhantomData<fn() -> (C, P)>,
}

impl<C, P> Default for MachinePlugin<C, P> {
    fn default() -> Self {
        let (mirrors, extras, types) = Default::default();
        Self { schedule: FixedUpdate.intern(), seed: 0, mirrors, extras, types }
    }
}

impl<C: Chart, P> MachinePlugin<C, P> {
    /// Ticks in another schedule.
    #[expect(clippy::needless_pass_by_value, reason = "Bevy takes labels by value")]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Sets the seed from which each machine that has none gets its own, in the order they start.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps a clone of a component on the entity while a state is active. Where several states give
    /// one type of component, the last of them that is listed wins.
    pub fn while_in(self, state: impl Into<C::State>, component: impl Bundle + Clone) -> Self {
        self.mirror(Mirror::component(C::name(&state.into()), true, component))
    }

    /// The same, while the state is not active.
    pub fn while_not_in(self, state: impl Into<C::State>, component: impl Bundle + Clone) -> Self {
        self.mirror(Mirror::component(C::name(&state.into()), false, component))
    }

    /// Makes one of Bevy's `States` follow the chart: it goes to `next` when `state` becomes active.
    /// Where several states give one type, the last of them that is listed wins.
    #[cfg(feature = "state")]
    pub fn drives<S: bevy_state::state::FreelyMutableState>(
        self,
        state: impl Into<C::State>,
        next: S,
    ) -> Self {
        self.mirror(Mirror::state(C::name(&state.into()), next))
    }

    /// Turns a message of yours into a signal.
    pub fn on_message<M: Message>(self, convert: fn(&M) -> Option<Emit<C::Signal>>) -> Self {
        self.with(move |app, schedule| {
            let forward = move |mut yours: MessageReader<'_, '_, M>,
                                mut ours: MessageWriter<'_, _>| {
                ours.write_batch(yours.read().filter_map(convert));
            };
            app.add_message::<M>().add_systems(schedule, forward.in_set(MachineSystems::Prepare));
        })
    }

    /// Turns an entity event of yours into a signal for its target.
    pub fn on_event<E: EntityEvent>(self, convert: fn(&E) -> Option<C::Signal>) -> Self {
        self.with(move |app, _| {
            app.add_observer(move |event: On<'_, '_, E>, mut commands: Commands<'_, '_>| {
                if let Some(signal) = convert(event.event()) {
                    commands.trigger(Emit::new(event.event_target(), signal));
                }
            });
        })
    }

    fn mirror(mut self, mirror: Mirror) -> Self {
        self.mirrors.add(mirror);
        self
    }

    pub(crate) fn with(
        mut self,
        extra: impl Fn(&mut App, InternedScheduleLabel) + Send + Sync + 'static,
    ) -> Self {
        self.extras.push(Box::new(extra));
        self
    }
}

impl<M: fsm_runtime::CompiledMachine + Chart<Engine = TemplateOf<M>>, P> MachinePlugin<M, P>
where
    TemplateOf<M>: IntoMachine,
{
    /// Gives the machine an address, by which `children` and hooks can start it.
    pub fn register_at(self, uses: &str) -> Self {
        let address = TemplateId::from(uses);
        self.with(move |app, _| {
            let starters = &mut app.world_mut().resource_mut::<Charts>().starters;
            let by_type = Arc::clone(&starters[&TemplateOf::<M>::default().into()]);
            let starter: Starter = Arc::new(move |world, request, child| {
                by_type(world, request.redirected(TemplateOf::<M>::default()), child)
            });
            starters.insert(address.clone(), starter);
        })
    }
}

#[cfg(feature = "reflect")]
impl<C: crate::Reflected, P> MachinePlugin<C, P> {
    /// Registers the chart's [`StateMachine`] and [`GlobalMachine`] for reflection, so that scenes save
    /// and restore them.
    pub fn reflect(self) -> Self {
        self.with(|app, _| {
            _ = app.register_type::<StateMachine<C>>().register_type::<GlobalMachine<C>>();
            app.register_type::<crate::GuestOf>().register_type::<crate::Guests>();
        })
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Plugin for MachinePlugin<C, P> {
    fn build(&self, app: &mut App) {
        use MachineSystems::{All, Prepare, Signals, Tick};
        let is_fixed = self.schedule == FixedUpdate.intern();
        if !app.world().contains_resource::<Charts>() {
            app.add_observer(guests::on_disable).add_observer(guests::on_enable);
        }
        let component = app.world_mut().register_component::<StateMachine<C>>();
        let mut charts = app.world_mut().get_resource_or_init::<Charts>();
        charts.add::<C>(component);
        charts.starters.extend(compiled_starter::<C, P>());
        let due = charts.due.clone();
        app.insert_resource(Settings::<C>::new(self.mirrors.clone(), due, is_fixed, self.seed))
            .add_message::<Emit<C::Signal>>()
            .add_message::<Broadcast<C::Signal>>()
            .configure_sets(self.schedule, (Prepare, Signals, Tick).chain().in_set(All))
            .add_systems(self.schedule, systems::read_signals::<C, P>.in_set(Signals))
            .add_systems(self.schedule, systems::tick::<C, P>.in_set(Tick))
            .add_systems(self.schedule, review::queue.in_set(All).after_ignore_deferred(Tick))
            .add_systems(PostStartup, systems::check_rate::<C>)
            .add_observer(systems::on_new_observer::<C>)
            .add_observer(systems::on_emit::<C, P>)
            .add_observer(systems::on_deliver::<C, P>)
            .add_observer(systems::on_broadcast::<C, P>)
            .add_observer(systems::on_insert::<C, P, StateMachine<C>>)
            .add_observer(systems::on_insert::<C, P, GlobalMachine<C>>)
            .add_observer(systems::on_discard::<C, P, StateMachine<C>>)
            .add_observer(systems::on_discard::<C, P, GlobalMachine<C>>);
        Settings::<C>::look_for_observers(app.world());
        C::install(app, self.schedule);
        #[cfg(feature = "inspect")]
        crate::inspect::enlist::<C, P>(app, self.schedule);
        for extra in &self.extras {
            extra(app, self.schedule);
        }
    }
}

fn compiled_starter<C: Takes<P>, P: SystemParam + 'static>() -> Option<(TemplateId, Starter)> {
    let (template, engine, body) = C::compiled()?;
    let starter: Starter = Arc::new(move |world, request, child| {
        let phase = if request.given_seed().is_some() { Phase::Seeded } else { Phase::Unseeded };
        let machine = Driver::requested::<Params<P>, Entity>(engine.clone(), request, 0)?;
        child.place(world, StateMachine::<C>::with_body(body(machine), phase));
        Ok(())
    });
    Some((template, starter))
}

impl<C, P> fmt::Debug for MachinePlugin<C, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MachinePlugin").field("schedule", &self.schedule).finish_non_exhaustive()
    }
}
