//! A loaded machine that runs on its own.

use std::fmt;

use fsm_core::{Cause, Fault, Input, Observer, Seen, StateId, Status, View};
use fsm_template::interpret::{Heard, Scratch, Words};

use super::{Configuration, LoadedSignal, LoadedTemplate, Sent};
#[cfg(feature = "behavior")]
use crate::behavior::{Blackboard, NodeEvent, NodeInfo, running_nodes};
use crate::labels::Labels;
use crate::machine::Outcome;
use crate::standalone::{self, NOW};
use crate::{Context, EntityKey, HookError, Lent, Signal, Transition, Undeliverable};

type Callback = Box<dyn FnMut(Transition<'_>) + Send + Sync>;
#[cfg(feature = "behavior")]
type NodeCallback = Box<dyn FnMut(NodeEvent<'_>) + Send + Sync>;
#[cfg(feature = "inspect")]
type RawCallback = Box<dyn FnMut(Seen<'_>) + Send + Sync>;

#[derive(Default)]
struct Observers {
    transitions: Option<Callback>,
    #[cfg(feature = "behavior")]
    nodes: Option<NodeCallback>,
    #[cfg(feature = "inspect")]
    everything: Option<RawCallback>,
}

impl Observers {
    fn tell(&mut self, labels: &dyn Labels, seen: Seen<'_>) {
        #[cfg(feature = "inspect")]
        if let Some(tell) = &mut self.everything {
            tell(seen);
        }
        if let (Seen::Taken(taken), Some(tell)) = (seen, &mut self.transitions) {
            tell(labels.describe(taken));
        }
        #[cfg(feature = "behavior")]
        if let (Seen::Node(node, change), Some(tell)) = (seen, &mut self.nodes) {
            tell(NodeEvent::new(labels, node, change));
        }
    }
}

/// A loaded machine that runs on its own, with the operations of a compiled one.
///
/// Its calls return the first error that a bound command returned, or else the [`Fault`] with which the
/// call stopped it, or else that a planner spent its budget. The step is still completed.
///
/// ```
/// use fsm_runtime::template::snbt;
/// use fsm_runtime::{Bindings, LoadedTemplate};
///
/// let text = r#"{ initial: off, states: [
///     { name: off, transitions: [{ on: flip, to: on }] },
///     { name: on, on_enter: "shine", final: true },
/// ] }"#;
/// let template = snbt::parse("lamp.snbt", text)?;
/// let mut bindings = Bindings::<u32>::new();
/// bindings.command("shine", |cx| **cx += 15);
///
/// let mut light = 0;
/// let mut lamp = LoadedTemplate::new(&template, &bindings)?.start(&mut light)?;
/// assert!(lamp.emit("flip", &mut light)?);
/// assert_eq!((lamp.state(), light), ("on", 15));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LoadedMachine<F: Context + ?Sized, E = ()> {
    pub(crate) template: LoadedTemplate<F, E>,
    pub(crate) configuration: Configuration,
    /// Kept at hand, because a stream of signals is as fast as those that miss are turned away.
    heard: Heard,
    pub(crate) scratch: Scratch,
    observer: Option<Box<Observers>>,
}

impl<F: Context + ?Sized, E: EntityKey> LoadedTemplate<F, E> {
    pub(crate) fn machine(&self, configuration: Configuration) -> LoadedMachine<F, E> {
        let (heard, scratch) =
            (self.interpreter().heard(&configuration), self.interpreter().scratch());
        LoadedMachine { template: self.clone(), configuration, heard, scratch, observer: None }
    }
}

#[expect(clippy::missing_errors_doc, reason = "the type's documentation covers them all")]
impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// Sends a signal, and tells whether a transition took it.
    #[expect(clippy::needless_pass_by_value, reason = "signals are sent by value everywhere")]
    pub fn emit(
        &mut self,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        self.template
            .resolve(&signal)
            .map_or(Ok(false), |sent| self.run(Input::Signal(&sent), context))
    }

    /// Sends a signal that this machine's template has [looked up](LoadedTemplate::signal).
    #[inline]
    pub fn emit_loaded(
        &mut self,
        LoadedSignal { signal, edition }: LoadedSignal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        if edition != self.template.edition() {
            return Err(foreign_signal());
        }
        self.run(Input::Signal(&Sent { signal, payload: None }), context)
    }

    /// Advances the machine by one tick.
    pub fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<(), HookError> {
        if self.is_running() {
            self.template.interpreter().age(&mut self.configuration, 1);
        }
        self.run(Input::Tick, context).map(drop)
    }

    /// Stops the machine and runs `on_cancel`. Tells whether it was running.
    pub fn cancel(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<bool, HookError> {
        self.run(Input::Cancel, context)
    }

    /// Tells `observer` of every transition from now on. A clone of the machine has no observer.
    pub fn set_observer(&mut self, observer: impl FnMut(Transition<'_>) + Send + Sync + 'static) {
        self.observer.get_or_insert_default().transitions = Some(Box::new(observer));
    }

    /// The first active leaf. After the end, it is where the machine ended.
    #[must_use]
    pub fn state(&self) -> &str {
        self.name(self.read(|view| view.first_leaf(StateId::ROOT)))
    }

    /// The active leaves, in document order.
    pub fn leaves(&self) -> impl Iterator<Item = &str> {
        self.read(|view| view.leaves().collect::<Vec<_>>())
            .into_iter()
            .map(|state| self.name(state))
    }

    /// Whether a state is active. A paused one is not.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.ticks_in(state).is_some()
    }

    /// The ticks spent in the first active leaf.
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.read(|view| view.elapsed(view.first_leaf(StateId::ROOT)))
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: &str) -> Option<u64> {
        self.read(|view| {
            view.active().find(|&id| self.name(id) == state).map(|id| view.elapsed(id))
        })
    }

    /// The ticks until the next delay is due, as for [`MachineRef`](crate::MachineRef::ticks_until_due).
    #[must_use]
    pub fn ticks_until_due(&self) -> Option<u64> {
        self.template
            .interpreter()
            .wake(&self.configuration, NOW)
            .deadline
            .filter(|_| self.is_running())
    }

    /// The signals that the active states have transitions for, each once.
    pub fn signals(&self) -> impl Iterator<Item = &str> {
        let interpreter = self.template.interpreter();
        let mut signals = self.read(|view| {
            let heard = view
                .shape
                .edges
                .iter()
                .filter(|edge| self.is_running() && view.is_active(edge.source));
            let signals =
                heard.filter_map(
                    |edge| if let Cause::Signal(id) = edge.cause { Some(id) } else { None },
                );
            signals.collect::<Vec<_>>()
        });
        signals.sort_unstable();
        signals.dedup();
        signals.into_iter().map(|signal| interpreter.signal_name(signal))
    }

    /// Whether the machine runs, and why not.
    #[must_use]
    pub fn status(&self) -> Status {
        self.configuration.status()
    }

    /// Whether the machine answers ticks and signals.
    #[must_use]
    pub fn is_running(&self) -> bool {
        self.status().is_running()
    }

    /// The fault that stopped the machine, if one did.
    #[must_use]
    pub fn fault(&self) -> Option<Fault> {
        self.status().fault()
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub(super) fn run(
        &mut self,
        input: Input<'_, Sent<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        let Self { template, configuration, heard, scratch, observer } = self;
        if matches!(input, Input::Signal(sent) if !heard.admits(sent.signal)) {
            return Ok(false);
        }
        let mut describe = observer
            .as_mut()
            .map(|observers| |seen: Seen<'_>| observers.tell(template.interpreter(), seen));
        let observer: Observer<'_> = describe.as_mut().map(|describe| describe as _);
        let was_running = configuration.status().is_running();
        let (Outcome { acted, error }, spent) = standalone::call(
            configuration,
            Configuration::life_mut,
            standalone::Visit::alone(observer),
            #[inline(always)]
            |machine, link| template.step(machine, scratch, input, context, link),
        );
        *heard = template.interpreter().heard(configuration);
        let fault = || Some(self.explain(self.fault().filter(|_| was_running)?));
        error.or_else(fault).or_else(|| spent.map(HookError::displayed)).map_or(Ok(acted), Err)
    }

    #[cold]
    fn explain(&self, fault: Fault) -> HookError {
        let interpreter = self.template.interpreter();
        let invariant = interpreter.broken_invariant(&self.configuration);
        let invariant = invariant.filter(|_| fault == Fault::InvariantViolated);
        let cause = fault.explained(invariant.map(|index| interpreter.invariant(index)));
        HookError::explained(
            fault,
            &format_args!("the machine was stopped in `{}`: {cause}", self.state()),
        )
    }

    fn read<T>(&self, read: impl FnOnce(View<'_, Words<&[u64]>>) -> T) -> T {
        let interpreter = self.template.interpreter();
        read(View {
            shape: interpreter.shape(),
            cells: &interpreter.cells(&self.configuration),
            now: NOW,
        })
    }

    fn name(&self, state: StateId) -> &str {
        self.template.interpreter().state_name(state)
    }
}

#[cold]
fn foreign_signal() -> HookError {
    let reason = "it was looked up in another template, or in another version; look it up in the machine's own";
    HookError::displayed(Undeliverable::new(reason))
}

#[cfg(feature = "behavior")]
impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// The nodes of the active states' behaviors that are running, a parent before its children.
    pub fn running_nodes(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        let interpreter = self.template.interpreter();
        running_nodes(interpreter, interpreter.cells(&self.configuration))
    }

    /// Tells `observer` of every node that begins or ceases to run from now on.
    pub fn set_node_observer(
        &mut self,
        observer: impl FnMut(NodeEvent<'_>) + Send + Sync + 'static,
    ) {
        self.observer.get_or_insert_default().nodes = Some(Box::new(observer));
    }

    /// Its blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &Blackboard {
        &self.configuration.belongings.blackboard
    }

    /// Its blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.configuration.belongings.blackboard
    }
}

/// What `fsm inspect` needs.
#[cfg(feature = "inspect")]
#[doc(hidden)]
impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    pub fn overhear(&mut self, observer: impl FnMut(Seen<'_>) + Send + Sync + 'static) {
        self.observer.get_or_insert_default().everything = Some(Box::new(observer));
    }

    #[must_use]
    pub fn detail(&self, log: &fsm_inspector::Log) -> fsm_inspector::Detail {
        self.read(|View { shape, cells, now }| {
            let (view, status) = (View { shape, cells: cells as _, now }, self.status());
            let machine = fsm_inspector::Machine {
                id: 0,
                name: "",
                entity: None,
                view,
                status,
                is_suspended: false,
                constants: &[],
            };
            fsm_inspector::Detail::new(&machine, log)
        })
    }
}

impl<F: Context + ?Sized, E> Clone for LoadedMachine<F, E> {
    fn clone(&self) -> Self {
        let Self { template, configuration, heard, scratch, .. } = self;
        Self {
            template: template.clone(),
            configuration: configuration.clone(),
            heard: *heard,
            scratch: scratch.clone(),
            observer: None,
        }
    }
}

impl<F: Context + ?Sized, E: EntityKey> fmt::Debug for LoadedMachine<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("LoadedMachine");
        fields.field("leaves", &self.leaves().collect::<Vec<_>>()).field("status", &self.status());
        fields.finish_non_exhaustive()
    }
}
