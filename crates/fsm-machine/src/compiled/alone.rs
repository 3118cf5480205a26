//! Driving a generated machine that runs on its own.

use core::fmt;

use fsm_core::{BudgetSpent, Cells, Input, Life, Observer, Seen, would_take};

use super::instance::Instance;
use super::template::TemplateOf;
use super::traits::{Compiled, Step};
use super::view::MachineRef;
use crate::drive::view::{fault_message, first_leaf};
use crate::labels::{Labels, Transition};
use crate::nodes::NodeEvent;
use crate::outcome::Outcome;
use crate::standalone;
use crate::variables::{note_write, write_all};
use crate::variant::Variant;

/// Runs one input.
///
/// # Panics
///
/// With debug assertions, if the machine faults or a planner gives up. The call has no result that
/// could say so.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn run_alone<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    input: Input<'_, M::Signal>,
    context: &mut C,
    observer: Observer<'_>,
) -> Outcome<M::Error> {
    let was_running = machine.instance().life.is_running();
    let (outcome, spent) = standalone::call(
        machine,
        |machine| &mut machine.instance_mut().life,
        standalone::Owner::alone(observer),
        #[cfg_attr(not(debug_assertions), inline(always))]
        |machine, env| machine.step(input, context, env),
    );
    if M::HAS_DEBUG_ASSERTIONS && was_running {
        assert_sound_machine(machine, spent);
    }
    outcome
}

#[inline]
fn assert_sound_machine<M: Compiled>(machine: &M, spent: Option<BudgetSpent>) {
    let Instance { cells, life, .. } = machine.instance();
    let (labels, invariant) = (TemplateOf::<M>::TABLES, M::broken_invariant(cells));
    assert_sound((M::NAME, labels), cells, *life, invariant, spent);
}

#[inline]
fn assert_sound(
    (name, labels): (&str, &dyn Labels),
    cells: &dyn Cells,
    life: Life,
    invariant: Option<usize>,
    spent: Option<BudgetSpent>,
) {
    if let Some(fault) = life.status().fault() {
        panic!("`{name}` {}", fault_message(fault, invariant, labels, cells));
    }
    if let Some(spent) = spent {
        panic!("`{name}`, in `{}`: {spent}", first_leaf(labels, cells));
    }
}

/// Sets the template's variables.
pub fn set_vars<M: Compiled>(machine: &mut M, vars: M::Vars) {
    if write_vars(machine, &vars) && M::HAS_DEBUG_ASSERTIONS {
        assert_sound_machine(machine, None);
    }
}

/// Sets them in a machine that has started, and tells whether that has stopped it.
pub(super) fn write_vars<M: Compiled>(machine: &mut M, vars: &M::Vars) -> bool {
    let Instance { cells, life, .. } = machine.instance_mut();
    write_all(M::SHAPE, cells, vars);
    life.leave_proof();
    let is_broken = note_write(M::SHAPE, cells, *life) && M::broken_invariant(cells).is_some();
    if is_broken {
        life.violate();
    }
    is_broken
}

/// Whether a transition would take a signal at once.
pub fn can<M: Step<C>, C: ?Sized>(machine: &mut M, signal: &M::Signal, context: &mut C) -> bool {
    !TemplateOf::<M>::is_private(signal)
        && would_take(
            machine,
            signal.id(),
            |machine, cause, from| MachineRef::standalone(machine).by_id().listener(cause, from),
            |machine, transition| {
                run_alone(machine, Input::Guard(signal, transition), context, None).acted
            },
        )
}

/// Sends a signal.
///
/// # Panics
///
/// With debug assertions, if it is private.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn emit<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    signal: &M::Signal,
    context: &mut C,
    observer: Observer<'_>,
) -> M::Output<bool> {
    // The constant spares most machines the code of this branch.
    if const { !M::SHAPE.private.is_empty() } && M::SHAPE.is_private(signal.id()) {
        assert!(
            !M::HAS_DEBUG_ASSERTIONS,
            "`{}` is private, so only `{}` itself may raise it",
            signal.name(),
            M::NAME
        );
        return M::output(false, None);
    }
    let Outcome { acted, error, .. } = run_alone(machine, Input::Signal(signal), context, observer);
    M::output(acted, error)
}

/// Sends a signal by its name.
pub fn emit_named<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    name: &str,
    context: &mut C,
    observer: Observer<'_>,
) -> M::Output<bool> {
    match TemplateOf::<M>::NEW.signal(name) {
        Some(signal) => emit(machine, &signal, context, observer),
        None => M::output(false, None),
    }
}

/// Advances by one tick.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tick<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    context: &mut C,
    observer: Observer<'_>,
) -> M::Output<()> {
    if machine.instance().life.is_running() {
        machine.age(1);
    }
    M::output((), run_alone(machine, Input::Tick, context, observer).error)
}

/// Cancels the machine.
#[inline]
pub fn cancel<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    context: &mut C,
    observer: Observer<'_>,
) -> M::Output<bool> {
    let Outcome { acted, error, .. } = run_alone(machine, Input::Cancel, context, observer);
    M::output(acted, error)
}

/// A standalone machine with an observer, from its `observed` method.
pub struct Observed<'a, M, F> {
    machine: &'a mut M,
    observer: F,
    nodes: Option<&'a mut dyn FnMut(NodeEvent<'_>)>,
}

impl<'a, M: Compiled, F: FnMut(Transition<'_>)> Observed<'a, M, F> {
    #[doc(hidden)]
    pub fn new(machine: &'a mut M, observer: F) -> Self {
        Self { machine, observer, nodes: None }
    }

    /// Tells `observer` too, of each node of a behavior that begins or ceases to run.
    #[must_use]
    pub fn with_node_observer(self, observer: &'a mut impl FnMut(NodeEvent<'_>)) -> Self {
        Self { nodes: Some(observer), ..self }
    }

    /// Sends a signal, and tells whether a transition took it.
    #[expect(clippy::needless_pass_by_value, reason = "signals are sent by value everywhere")]
    pub fn emit<C: ?Sized>(&mut self, signal: M::Signal, context: &mut C) -> M::Output<bool>
    where
        M: Step<C>,
    {
        self.with(|machine, observer| emit(machine, &signal, context, observer))
    }

    /// Sends a signal by its name, and tells whether a transition took it.
    pub fn emit_named<C: ?Sized>(&mut self, name: &str, context: &mut C) -> M::Output<bool>
    where
        M: Step<C>,
    {
        self.with(|machine, observer| emit_named(machine, name, context, observer))
    }

    /// Advances the machine by one tick.
    pub fn tick<C: ?Sized>(&mut self, context: &mut C) -> M::Output<()>
    where
        M: Step<C>,
    {
        self.with(|machine, observer| tick(machine, context, observer))
    }

    /// Stops the machine, which interrupts its running nodes. Tells whether it was running.
    pub fn cancel<C: ?Sized>(&mut self, context: &mut C) -> M::Output<bool>
    where
        M: Step<C>,
    {
        self.with(|machine, observer| cancel(machine, context, observer))
    }

    fn with<T>(&mut self, call: impl FnOnce(&mut M, Observer<'_>) -> T) -> T {
        let labels: &dyn Labels = TemplateOf::<M>::TABLES;
        let observer = &mut |seen: Seen<'_>| match seen {
            Seen::Taken(taken) => (self.observer)(labels.describe(taken)),
            Seen::Node(node, change) => {
                self.nodes.iter_mut().for_each(|tell| tell(NodeEvent::new(labels, node, change)));
            }
            Seen::Tried(..) => {}
        };
        call(self.machine, Some(observer))
    }
}

impl<M: fmt::Debug, F> fmt::Debug for Observed<'_, M, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observed").field("machine", &self.machine).finish_non_exhaustive()
    }
}
