//! An embedded machine of a loaded template.

use fsm_core::{CellKind, Cells, CellsMut, Input, Shape, StateId, Status, View, Wake};

use super::{Embedded, Guest, Guided, Visit};
use crate::labels::Labels;
use crate::loaded::Configuration;
use crate::machine::Outcome;
use crate::reload::Mover;
use crate::{
    Context, EntityKey, Error, HookError, Lent, LoadedMachine, LoadedTemplate, MachineName, Reload,
    Signal, standalone,
};

impl<F: Context + ?Sized, E: EntityKey> Embedded<LoadedMachine<F, E>> {
    /// A machine that is yet to start.
    #[must_use]
    pub fn of(template: &LoadedTemplate<F, E>) -> Self {
        Self::new(template.machine(Configuration::new(template.interpreter(), 0)))
    }

    /// Moves the machine onto a new version, as a runtime's reload does. It gives the states to send
    /// as [`Input::Placed`], or nothing if the machine is to be cancelled instead.
    ///
    /// # Errors
    ///
    /// If `reload` refuses the machine, which is then unchanged.
    pub fn reload(
        &mut self,
        new: &LoadedTemplate<F, E>,
        reload: &Reload,
        (name, entity, seed): (&str, &E, u64),
    ) -> Result<Option<Vec<StateId>>, Error<E>> {
        let LoadedMachine { template, configuration, .. } = &self.guest;
        let carried = Mover::new(new.interpreter(), reload).map_err(Error::Place)?.carry(
            template.interpreter(),
            configuration,
            self.now,
            seed,
        );
        let machine = || MachineName { entity: Some(entity.clone()), name: name.to_owned() };
        let (moved, _) = carried.map_err(|refusal| refusal.into_error(machine()))?;
        Ok(moved.map(|(configuration, entered)| {
            self.guest = new.machine(configuration);
            entered
        }))
    }

    /// The edition of the template that it runs.
    #[cfg(feature = "inspect")]
    #[must_use]
    pub fn edition(&self) -> u64 {
        self.guest.template.edition()
    }

    /// As [`LoadedMachine::snapshot`].
    #[cfg(feature = "save")]
    pub fn snapshot(
        &self,
        template: &str,
    ) -> Result<crate::save::MachineSnapshot, crate::save::SaveError> {
        let mut alone = self.guest.clone();
        alone.template.interpreter().age(&mut alone.configuration, self.now);
        alone.snapshot(template)
    }
}

impl<F: Context + ?Sized, E: EntityKey> Guest for LoadedMachine<F, E> {
    type Chart = LoadedTemplate<F, E>;

    fn chart(&self) -> Self::Chart {
        self.template.clone()
    }

    fn shape(chart: &Self::Chart) -> Shape<'_> {
        chart.interpreter().shape()
    }

    #[inline]
    fn look<T>(&self, now: u64, ask: impl FnOnce(View<'_, dyn Cells + '_>) -> T) -> T {
        let interpreter = self.template.interpreter();
        ask(View {
            shape: interpreter.shape(),
            cells: &interpreter.cells(&self.configuration),
            now,
        })
    }

    fn state_name(&self, state: StateId) -> &str {
        self.template.interpreter().state_name(state)
    }

    #[inline]
    fn status(&self) -> Status {
        self.configuration.status()
    }

    #[inline]
    fn wake(&self, now: u64) -> Wake {
        self.template.interpreter().wake(&self.configuration, now)
    }

    #[inline]
    fn hop_wait(&self) -> Option<u64> {
        self.template.interpreter().hop_wait(&self.configuration)
    }

    #[inline]
    fn hop(&mut self, now: u64) -> bool {
        self.template.interpreter().hop(&mut self.configuration, now)
    }

    fn seed(&mut self, seed: u64) {
        let interpreter = self.template.interpreter();
        if let Some(word) = interpreter.chart().sizes().random {
            interpreter.cells_mut(&mut self.configuration).set(CellKind::Word, word, seed);
        }
    }
}

impl<F: Context + ?Sized, E: EntityKey, S: Signal> Guided<F, E, S> for LoadedMachine<F, E> {
    #[inline]
    fn step(
        &mut self,
        input: Input<'_, S>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, '_, E>,
    ) -> Outcome<HookError> {
        let (Self { template, configuration, scratch, .. }, sent) = (self, &mut None);
        if let Input::Signal(signal) = input {
            *sent = template.resolve(signal);
        }
        let input = match (input, &*sent) {
            (Input::Signal(_), None) => return Outcome { acted: false, error: None },
            (Input::Signal(_), Some(sent)) => Input::Signal(sent),
            (Input::Start, _) => Input::Start,
            (Input::Placed(entered), _) => Input::Placed(entered),
            (Input::Tick, _) => Input::Tick,
            (Input::Cancel, _) => Input::Cancel,
        };
        let (Outcome { acted, error }, gave_up) =
            standalone::call(configuration, Configuration::life_mut, visit, |machine, link| {
                template.step(machine, scratch, input, context, link)
            });
        Outcome { acted, error: error.or_else(|| gave_up.map(HookError::displayed)) }
    }
}

#[cfg(feature = "behavior")]
impl<F: Context + ?Sized, E: EntityKey> Embedded<LoadedMachine<F, E>> {
    /// As [`LoadedMachine::running_nodes`].
    pub fn running_nodes(&self) -> impl Iterator<Item = crate::behavior::NodeInfo<'_>> {
        self.guest.running_nodes()
    }

    /// Its blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &crate::behavior::Blackboard {
        self.guest.blackboard()
    }

    /// Its blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut crate::behavior::Blackboard {
        self.guest.blackboard_mut()
    }
}
