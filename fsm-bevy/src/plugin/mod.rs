//! The plugin, and its options.

mod common;
pub(crate) mod observers;
pub(crate) mod pause;
pub(crate) mod sets;
pub(crate) mod settings;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::{Driver, StartRequest};
use fsm_runtime::{IntoMachine, TemplateId, TemplateOf};

use self::sets::{InPluginOrder, MachineSystems, Preparing};
use self::settings::Settings;
use crate::chart::takes::Takes;
use crate::component::{HasPlugin, Phase};
use crate::family::review;
use crate::mirror::{Mirror, Mirrors, upkeep};
use crate::request::charts::{Charts, ErasedChart, Registered};
use crate::run::{arrival, removal, systems, tick};
use crate::signal::delivery::{Audience, deliver};
use crate::signal::messages;
use crate::{Chart, Emit, GlobalMachine, Params, StateMachine};

type NewMirror = Box<dyn Fn(&mut World) -> Mirror + Send + Sync>;

type Extra = Box<dyn Fn(&mut App, InternedScheduleLabel) + Send + Sync>;

/// Runs the machines of the chart `C`, whose hooks take the system parameter `P`.
///
/// Each run of its schedule is one tick. By default that is `FixedUpdate`.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Door for () { initial: Closed, states: [{ name: Closed, transitions: [{ on: Push, to: Open }] }, { name: Open, final: true }] } }
/// #[derive(Component, Clone)]
/// struct Solid;
///
/// let mut app = App::new();
/// app.add_plugins(MachinePlugin::<Door>::default().in_schedule(Update).while_in(DoorState::Closed, Solid));
/// let door = app.world_mut().spawn(StateMachine::<Door>::default()).id();
/// app.update();
/// assert!(app.world().entity(door).contains::<Solid>());
/// ```
#[must_use]
pub struct MachinePlugin<C, P = ()> {
    schedule: InternedScheduleLabel,
    seed: u64,
    mirrors: Vec<NewMirror>,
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

    /// Sets the seed from which each machine that has none gets its own, by its [number](crate::MachineCounts).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps a clone of a component, or of a bundle, on the entity while a state is active. Where several states give
    /// one type of component, the last of them that is listed wins.
    pub fn while_in(self, state: impl Into<C::State>, component: impl Bundle + Clone) -> Self {
        self.mirror(state, move |world, state| {
            Mirror::components(world, state, true, component.clone())
        })
    }

    /// The same, while the state is not active.
    pub fn while_not_in(self, state: impl Into<C::State>, component: impl Bundle + Clone) -> Self {
        self.mirror(state, move |world, state| {
            Mirror::components(world, state, false, component.clone())
        })
    }

    /// Turns a message of yours into a signal.
    pub fn on_message<M: Message>(self, convert: fn(&M) -> Option<Emit<C::Signal>>) -> Self {
        self.with(move |app, schedule| {
            let forward = messages::forwarder(convert);
            // Bevy drops the game's messages after two frames, and the machines' schedule may not run for longer.
            app.add_message::<M>()
                .add_systems(
                    schedule,
                    forward.clone().in_set(MachineSystems::of::<C>()).in_set(Preparing::of::<C>()),
                )
                .add_systems(Last, forward.ambiguous_with_all());
        })
    }

    /// Turns an entity event of yours into a signal for its target.
    pub fn on_event<E: EntityEvent>(self, convert: fn(&E) -> Option<C::Signal>) -> Self {
        self.with(move |app, _| {
            observers::add(app, move |event: On<'_, '_, E>, mut commands: Commands<'_, '_>| {
                if let Some(signal) = convert(event.event()) {
                    commands.trigger(Emit::new(event.event_target(), signal));
                }
            });
        })
    }

    pub(crate) fn mirror(
        mut self,
        state: impl Into<C::State>,
        new: impl Fn(&mut World, &str) -> Mirror + Send + Sync + 'static,
    ) -> Self {
        let state = C::name(&state.into()).to_owned();
        self.mirrors.push(Box::new(move |world| new(world, &state)));
        if self.mirrors.len() == 1 { self.with(|app, _| upkeep::install::<C>(app)) } else { self }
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
            let templates = &mut app.world_mut().resource_mut::<Charts>().templates;
            let Registered { start, broadcast } =
                templates[&TemplateOf::<M>::default().into()].clone();
            let start = Arc::new(move |world: &mut World, request: StartRequest, new| {
                start(world, request.redirected(TemplateOf::<M>::default()), new)
            });
            templates.insert(address.clone(), Registered { start, broadcast });
        })
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> Plugin for MachinePlugin<C, P> {
    fn build(&self, app: &mut App) {
        self.add_resources(app);
        let (signals, tick) = (systems::read_signals::<C, P>, tick::tick::<C, P>);
        let (tick, signals) =
            (tick.in_set(MachineSystems::Tick), signals.in_set(MachineSystems::Signals));
        let steps =
            (arrival::receive_written::<C>.in_set(MachineSystems::Tick), tick, signals).chain();
        let steps = (steps, review::queue).chain_ignore_deferred();
        // Systems share sync points by how many precede them. With one more, a chart would tick after those that were added later.
        let steps = steps.after_ignore_deferred(Preparing::of::<C>());
        app.configure_sets(self.schedule, MachineSystems::of::<C>().in_set(MachineSystems::All))
            .configure_sets(self.schedule, Preparing::of::<C>().in_set(MachineSystems::Prepare))
            .add_systems(self.schedule, steps.in_set(MachineSystems::of::<C>()))
            .edit_schedule(self.schedule, |schedule| _ = schedule.add_build_pass(InPluginOrder));
        observers::add(app, systems::on_emit::<C, P>);
        observers::add(app, systems::on_deliver::<C, P>);
        observers::add(app, systems::on_broadcast::<C, P>);
        observers::add(app, arrival::on_insert::<C, P, StateMachine<C>>);
        observers::add(app, arrival::on_insert::<C, P, GlobalMachine<C>>);
        observers::add(app, arrival::on_replaced::<C, P>);
        observers::add(app, removal::on_discard::<C, P, StateMachine<C>>);
        observers::add(app, removal::on_discard::<C, P, GlobalMachine<C>>);
        observers::add(app, removal::on_removed::<C, P>);
        Settings::<C>::look_for_observers(app.world());
        C::install(app, self.schedule);
        #[cfg(feature = "inspect")]
        crate::inspect::enlist::<C, P>(app, self.schedule);
        for extra in &self.extras {
            extra(app, self.schedule);
        }
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> MachinePlugin<C, P> {
    fn add_resources(&self, app: &mut App) {
        common::install(app);
        let (has_read, world) = (messages::add_reader::<C::Signal>(app), app.world_mut());
        let (erased, mirrors) = (
            ErasedChart::of::<C>(world),
            Mirrors(self.mirrors.iter().map(|new| new(world)).collect()),
        );
        let mut charts = world.resource_mut::<Charts>();
        charts.add(erased);
        charts.templates.extend(Self::compiled_template());
        let settings = Settings::<C>::new(
            charts.due.clone(),
            mirrors,
            has_read,
            self.schedule == FixedUpdate.intern(),
            self.seed,
        );
        world.insert_resource(settings);
        world.insert_resource(HasPlugin::<C>(PhantomData));
    }

    fn compiled_template() -> Option<(TemplateId, Registered)> {
        let (template, engine, body) = C::compiled()?;
        let registered = Registered {
            start: Arc::new(move |world, request, new| {
                let phase =
                    if request.given_seed().is_some() { Phase::Seeded } else { Phase::Unseeded };
                let machine = Driver::requested::<Params<P>, Entity>(engine.clone(), request, 0)?;
                new.place(world, StateMachine::<C>::with_body(body(machine), phase));
                Ok(())
            }),
            broadcast: Arc::new(|world, signal| deliver(world, Audience::<C>::All(None), signal)),
        };
        Some((template, registered))
    }
}

impl<C, P> fmt::Debug for MachinePlugin<C, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MachinePlugin").field("schedule", &self.schedule).finish_non_exhaustive()
    }
}
