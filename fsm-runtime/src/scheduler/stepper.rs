//! The part of a step that depends on the machine's type, and so is compiled again for each of a game's machines.

use fsm_core::{Input, Status};
use fsm_machine::drive::RunsWith;
use fsm_machine::{CallEnv, Context, HookError, Labels, Lent, Outcome};

use super::plan::Plan;

/// Machines of one pool, and the input that they are to get. A place is an index among them.
pub(crate) trait Step {
    /// The entity that their hooks are given.
    type Entity;

    /// How many places there are.
    fn places(&self) -> usize;

    /// The group of the machine at a place, unless that is vacant.
    fn group(&self, place: u32) -> Option<u16>;

    /// Steps the machine at a place, if there is one, and tells `plan` if it has changed or is new.
    fn step(
        &mut self,
        place: u32,
        env: CallEnv<'_, Self::Entity>,
        plan: &mut dyn Plan,
    ) -> Option<Incident<'_>>;
}

/// What is known of a machine that has stopped, or one of whose actions has failed.
pub(crate) struct Incident<'a> {
    pub(crate) status: Status,
    /// The first condition in `never` that holds.
    pub(crate) invariant: Option<usize>,
    pub(crate) labels: &'a dyn Labels,
    pub(crate) error: Option<HookError>,
}

pub(crate) struct Stepper<'s, 'i, 'r, 'a, 'b, F: Context + ?Sized, E, G: RunsWith<F, E>> {
    pub(crate) engine: &'s G,
    pub(crate) scratch: &'s mut G::Scratch,
    pub(crate) machines: &'s mut [Option<G::Machine>],
    pub(crate) input: Input<'s, G::Signal<'i>>,
    pub(crate) context: &'s mut Lent<'r, 'a, 'b, F>,
}

impl<F: Context + ?Sized, E, G: RunsWith<F, E>> Step for Stepper<'_, '_, '_, '_, '_, F, E, G> {
    type Entity = G::Entity;

    #[inline]
    fn places(&self) -> usize {
        self.machines.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn group(&self, place: u32) -> Option<u16> {
        let Some(machine) = &self.machines[place as usize] else { return None };
        Some(self.engine.group(machine))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(
        &mut self,
        place: u32,
        env: CallEnv<'_, G::Entity>,
        plan: &mut dyn Plan,
    ) -> Option<Incident<'_>> {
        let Some(machine) = &mut self.machines[place as usize] else { return None };
        let (engine, now) = (self.engine, env.time.now);
        let Outcome { acted, has_changed, error } =
            engine.step(machine, self.scratch, self.input, self.context, env);
        if has_changed || matches!(self.input, Input::Start | Input::Placed(_)) {
            plan.note(place, acted, engine.wake(machine, now));
        }
        let life = G::life_mut(machine);
        if error.is_none() && life.is_running() {
            return None;
        }
        let status = life.status();
        let (invariant, labels) = (engine.broken_invariant(machine), engine.labels());
        Some(Incident { status, invariant, labels, error })
    }
}
