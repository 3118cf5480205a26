//! The ways to start a loaded machine on its own.

use std::fmt;

use fsm_core::{Input, Number};

use super::configuration::Configuration;
use super::machine::{LoadedMachine, cannot_set};
use super::template::LoadedTemplate;
use crate::chart::place_error::PlaceError;
use crate::compiled::setup::StartError;
use crate::drive::engine::Engine;
use crate::drive::readable::Readable;
use crate::drive::writable::Writable;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::hook::error::HookError;
use crate::standalone::{NOW, Owner};

/// A failed start of a loaded machine. The machine is boxed, to keep the `Result` small.
pub type LoadedStartError<F, E = ()> = StartError<Box<LoadedMachine<F, E>>, HookError>;

/// A loaded machine's seed and start values, from [`LoadedTemplate::setup`].
#[must_use = "this starts nothing by itself"]
pub struct LoadedSetup<'a, F: Context + ?Sized, E = ()> {
    template: &'a LoadedTemplate<F, E>,
    configuration: Configuration,
}

impl<F: Context + ?Sized, E: EntityKey> LoadedTemplate<F, E> {
    /// Prepares a start: `template.setup().seed(7).start(&mut world)`.
    pub fn setup(&self) -> LoadedSetup<'_, F, E> {
        LoadedSetup { template: self, configuration: Configuration::new(self.interpreter(), 0) }
    }

    /// Starts a machine with the seed 0, and runs the `on_enter` of its initial states.
    ///
    /// # Errors
    ///
    /// If a command returned an error, or the machine faulted.
    pub fn start(
        &self,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<LoadedMachine<F, E>, LoadedStartError<F, E>> {
        self.setup().start(context)
    }

    /// Makes a machine that is in these states, each with its elapsed ticks, without running hooks.
    /// See [`Setup::in_states`](crate::compiled::setup::Setup::in_states).
    ///
    /// # Errors
    ///
    /// If a state is unknown, or the states cannot be active together or break the template's `never`.
    pub fn start_in<'s>(
        &self,
        states: impl IntoIterator<Item = (&'s str, u64)>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<LoadedMachine<F, E>, PlaceError<String>> {
        self.setup().start_in(states, context)
    }
}

#[expect(clippy::missing_errors_doc, reason = "each refers to the template's method")]
impl<F: Context + ?Sized, E: EntityKey> LoadedSetup<'_, F, E> {
    /// Seeds the generator that `chance` draws from.
    pub fn seed(mut self, seed: u64) -> Self {
        self.template.seed(&mut self.configuration, seed);
        self
    }

    /// Gives one of the template's `vars` another start value, within its range. It is an error if there is no such
    /// variable, or the value has the wrong type.
    pub fn var(mut self, name: &str, value: impl Into<Number>) -> Result<Self, HookError> {
        let (template, value) = (self.template, value.into());
        <dyn Writable>::start_var(
            &mut template.writable(&mut self.configuration),
            template.labels(),
            name,
            value,
        )
        .map_err(|problem| cannot_set(name, problem))?;
        Ok(self)
    }

    /// As [`LoadedTemplate::start`].
    pub fn start(
        self,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<LoadedMachine<F, E>, LoadedStartError<F, E>> {
        self.start_for(context, Owner::alone(None))
    }

    /// The same, with the entity of a stand-in for a runtime, which keeps the requests of those hooks.
    pub fn start_with(
        self,
        stand_in: &mut crate::StandIn<E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<LoadedMachine<F, E>, LoadedStartError<F, E>> {
        self.start_for(context, stand_in.owner())
    }

    fn start_for(
        self,
        context: &mut Lent<'_, '_, '_, F>,
        owner: Owner<'_, '_, E>,
    ) -> Result<LoadedMachine<F, E>, LoadedStartError<F, E>> {
        let mut machine = self.build();
        match machine.run(Input::Start, context, owner) {
            Ok(_) => Ok(machine),
            Err(error) => Err(StartError { machine: Box::new(machine), error }),
        }
    }

    /// As [`LoadedTemplate::start_in`].
    pub fn start_in<'s>(
        self,
        states: impl IntoIterator<Item = (&'s str, u64)>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<LoadedMachine<F, E>, PlaceError<String>> {
        let (template, mut machine) = (self.template, self.build());
        let (labels, configuration) = (template.labels(), &mut machine.configuration);
        let states = labels.find_states(&mut states.into_iter())?;
        <dyn Writable>::place(
            &mut template.writable(configuration),
            labels,
            NOW,
            states.iter().copied(),
        )
        .map_err(|error| labels.name_states(error))?;
        // No command runs, so none can fail.
        let _ = machine.run(Input::Placed(&[]), context, Owner::alone(None));
        Ok(machine)
    }

    fn build(self) -> LoadedMachine<F, E> {
        self.template.machine(self.configuration)
    }
}

impl<F: Context + ?Sized, E> fmt::Debug for LoadedSetup<'_, F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadedSetup").finish_non_exhaustive()
    }
}
