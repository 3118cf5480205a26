//! A loaded machine that runs on its own.

use std::fmt;

use fsm_core::{Cause, Fault, Input, Number, Observer, Seen, Status};
use fsm_interpreter::{Scratch, SignalFilter};
use fsm_template::sort::Arrange;

use super::configuration::Configuration;
use super::template::{LoadedSignal, LoadedTemplate, Sent};
use crate::call::Outcome;
use crate::chart::labels::{Labels, Transition};
use crate::chart::nodes::{NodeEvent, NodeInfo};
use crate::chart::variables::VarError;
use crate::drive::driver::{fault_of, step};
use crate::drive::engine::{Engine, RunsWith};
use crate::drive::readable::Readable;
use crate::drive::view::StateView;
use crate::drive::writable::Writable;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::hook::error::HookError;
use crate::signal::{Signal, Undeliverable};
use crate::standalone::traits::{GoesTo, Receives, Standalone};
use crate::standalone::{NOW, Owner};

type Callback = Box<dyn FnMut(Transition<'_>) + Send + Sync>;
type NodeCallback = Box<dyn FnMut(NodeEvent<'_>) + Send + Sync>;
type RawCallback = Box<dyn FnMut(Seen<'_>) + Send + Sync>;

#[derive(Default)]
struct Observers {
    transitions: Option<Callback>,
    nodes: Option<NodeCallback>,
    everything: Option<RawCallback>,
}

impl Observers {
    fn tell(&mut self, labels: &dyn Labels, seen: Seen<'_>) {
        if let Some(tell) = &mut self.everything {
            tell(seen);
        }
        if let (Seen::Taken(taken), Some(tell)) = (seen, &mut self.transitions) {
            tell(labels.describe(taken));
        }
        if let (Seen::Node(node, change), Some(tell)) = (seen, &mut self.nodes) {
            tell(NodeEvent::new(labels, node, change));
        }
    }
}

/// A loaded machine that runs on its own, with the operations of a compiled one.
///
/// Its calls return the first error that a bound command returned, or else that a planner spent its budget, or
/// else the [`Fault`] with which the call stopped it. The step is still completed.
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
    heard: SignalFilter,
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
    pub fn emit(
        &mut self,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        self.emit_for(signal, context, Owner::alone(None))
    }

    /// Sends a signal that this machine's template has [looked up](LoadedTemplate::signal).
    #[inline]
    pub fn emit_loaded(
        &mut self,
        LoadedSignal { signal, version_id }: LoadedSignal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        if version_id != self.template.version_id() {
            return Err(foreign_signal());
        }
        self.run(
            Input::Signal(&Sent { signal, payload: None, fields: None }),
            context,
            Owner::alone(None),
        )
    }

    /// Whether a transition would take a signal at once. It changes nothing, so whatever would draw or run a command counts as
    /// passing. One that would only be kept does not count.
    pub fn can(
        &mut self,
        signal: &impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        let machine = (&mut self.configuration, &mut self.scratch);
        self.template.can(machine, signal, context, (NOW, None)).map_err(HookError::displayed)
    }

    /// Sets one of the template's variables, within its range. The next call begins by trying `always`. It is an error if there
    /// is no such variable, if the value has the wrong type, or if `never` then holds.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), HookError> {
        let was_running = self.is_running();
        let (template, value) = (&self.template, value.into());
        <dyn Writable>::set_var(
            &mut template.writable(&mut self.configuration),
            template.labels(),
            name,
            value,
        )
        .map_err(|problem| cannot_set(name, problem))?;
        self.heard = self.template.interpreter().heard(&self.configuration);
        fault_of(self.view()).filter(|_| was_running).map_or(Ok(()), Err)
    }

    /// Advances the machine by one tick.
    pub fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<(), HookError> {
        self.tick_for(context, Owner::alone(None))
    }

    /// Advances the machine by that many ticks. Those on which it only waits take no time.
    pub fn advance(
        &mut self,
        ticks: u64,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), HookError> {
        self.advance_for(ticks, context, Owner::alone(None))
    }

    /// Sends the machine to a state, with the exits and the entries on the way. Tells whether it was running.
    pub fn go_to(
        &mut self,
        state: &str,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, HookError> {
        self.go_to_for(state, context, Owner::alone(None))
    }

    /// Stops the machine and runs `on_cancel`. Tells whether it was running.
    pub fn cancel(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<bool, HookError> {
        self.cancel_for(context, Owner::alone(None))
    }

    /// Tells `observer` of every transition from now on. A clone of the machine has no observer.
    pub fn set_observer(&mut self, observer: impl FnMut(Transition<'_>) + Send + Sync + 'static) {
        self.observer.get_or_insert_default().transitions = Some(Box::new(observer));
    }

    /// Tells `observer` of every node that begins or ceases to run from now on.
    pub fn set_node_observer(
        &mut self,
        observer: impl FnMut(NodeEvent<'_>) + Send + Sync + 'static,
    ) {
        self.observer.get_or_insert_default().nodes = Some(Box::new(observer));
    }

    /// Tells `observer` of all that the inspector shows.
    #[doc(hidden)]
    pub fn set_inspector(&mut self, observer: impl FnMut(Seen<'_>) + Send + Sync + 'static) {
        self.observer.get_or_insert_default().everything = Some(Box::new(observer));
    }

    /// Answers questions about the machine. The commonest are methods of its own too.
    #[must_use]
    pub fn view(&self) -> StateView<'_, LoadedTemplate<F, E>> {
        StateView::new(&self.template, &self.configuration, NOW)
    }

    /// As [`StateView::state`].
    #[must_use]
    pub fn state(&self) -> &str {
        self.view().state()
    }

    /// As [`StateView::leaves`].
    pub fn leaves(&self) -> impl Iterator<Item = &str> {
        self.view().leaves()
    }

    /// As [`StateView::is_in`].
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.view().is_in(state)
    }

    /// As [`StateView::has_tag`].
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.view().has_tag(tag)
    }

    /// As [`StateView::active_child`].
    #[must_use]
    pub fn active_child(&self, state: &str) -> Option<&str> {
        self.view().active_child(state)
    }

    /// As [`StateView::paused`].
    pub fn paused(&self) -> impl Iterator<Item = &str> {
        self.view().paused()
    }

    /// As [`StateView::var`].
    #[must_use]
    pub fn var(&self, name: &str) -> Option<Number> {
        self.view().var(name)
    }

    /// As [`StateView::ticks_in_state`].
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.view().ticks_in_state()
    }

    /// As [`StateView::ticks_in`].
    #[must_use]
    pub fn ticks_in(&self, state: &str) -> Option<u64> {
        self.view().ticks_in(state)
    }

    /// As [`StateView::ticks_until_due`].
    #[must_use]
    pub fn ticks_until_due(&self) -> Option<u64> {
        self.view().ticks_until_due()
    }

    /// As [`StateView::running_nodes`].
    pub fn running_nodes(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        self.view().running_nodes()
    }

    /// The signals that the active states have transitions for or defer, each once, without the private ones.
    pub fn signals(&self) -> impl Iterator<Item = &str> {
        let (interpreter, view) = (self.template.interpreter(), self.view());
        let shape = interpreter.shape();
        let triggers = shape.edges.iter().filter_map(|edge| match edge.cause {
            Cause::Signal(signal) => Some((edge.source, signal)),
            _ => None,
        });
        let mut signals: Vec<_> = triggers
            .chain(shape.deferrals.iter().map(|it| (it.state, it.signal)))
            .filter(|&(state, _)| self.is_running() && view.by_id().is_active(state))
            .map(|(_, signal)| signal)
            .filter(|&signal| !shape.is_private(signal))
            .collect();
        signals.arrange();
        signals.dedup();
        signals.into_iter().map(|signal| interpreter.signal_name(signal))
    }

    /// Whether the machine runs, and why not.
    #[must_use]
    pub fn status(&self) -> Status {
        self.configuration.life().status()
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
        Owner { entity, stand_in, .. }: Owner<'_, '_, E>,
    ) -> Result<bool, HookError> {
        let Self { template, configuration, heard, scratch, observer } = self;
        if matches!(input, Input::Signal(sent) if !heard.admits(sent.signal)) {
            return Ok(false);
        }
        let mut describe = observer
            .as_mut()
            .map(|observers| |seen: Seen<'_>| observers.tell(template.interpreter(), seen));
        let observer: Observer<'_> = describe.as_mut().map(|describe| describe as _);
        let was_running = configuration.life().status().is_running();
        let parts = (&*template, &mut *configuration, scratch);
        let Outcome { acted, error, .. } = step(
            parts,
            input,
            context,
            Owner { entity, stand_in: stand_in.map(|it| it as _), ..Owner::alone(observer) },
            None,
        );
        *heard = template.interpreter().heard(configuration);
        error.or_else(|| was_running.then(|| fault_of(self.view()))?).map_or(Ok(acted), Err)
    }
}

impl<'r, 'a, 'b, F: Context + ?Sized, E: EntityKey> Standalone<Lent<'r, 'a, 'b, F>>
    for LoadedMachine<F, E>
{
    type Entity = E;
    type Error = HookError;
    type Output<T> = Result<T, HookError>;

    fn output<T: Default>(result: Result<T, HookError>) -> Result<T, HookError> {
        result
    }

    fn runs(&self) -> bool {
        self.is_running()
    }

    fn ticks_until_needed(&self) -> Option<u64> {
        self.template.wake(&self.configuration, NOW).ticks()
    }

    fn skip(&mut self, ticks: u64) {
        self.template.age(&mut self.configuration, ticks);
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the owner")]
    fn tick_for(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
        owner: Owner<'_, '_, E>,
    ) -> Result<(), HookError> {
        if self.is_running() {
            self.template.age(&mut self.configuration, 1);
        }
        self.run(Input::Tick, context, owner).map(drop)
    }

    fn cancel_for(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
        owner: Owner<'_, '_, E>,
    ) -> Result<bool, HookError> {
        self.run(Input::Cancel, context, owner)
    }
}

impl<'r, 'a, 'b, F: Context + ?Sized, E: EntityKey> GoesTo<Lent<'r, 'a, 'b, F>, &str>
    for LoadedMachine<F, E>
{
    type Result = Result<bool, HookError>;

    fn go_to_for(
        &mut self,
        state: &str,
        context: &mut Lent<'r, 'a, 'b, F>,
        owner: Owner<'_, '_, E>,
    ) -> Self::Result {
        let target = self.template.labels().jump_target(state, &self.view());
        self.run(Input::GoTo(target.map_err(HookError::displayed)?), context, owner)
    }
}

impl<'r, 'a, 'b, F: Context + ?Sized, E: EntityKey, S: Signal> Receives<Lent<'r, 'a, 'b, F>, S>
    for LoadedMachine<F, E>
{
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the owner")]
    fn emit_for(
        &mut self,
        signal: S,
        context: &mut Lent<'r, 'a, 'b, F>,
        owner: Owner<'_, '_, E>,
    ) -> Result<bool, HookError> {
        let sent = self.template.resolve(&signal).map_err(HookError::displayed)?;
        sent.map_or(Ok(false), |sent| self.run(Input::Signal(&sent), context, owner))
    }
}

pub(super) fn cannot_set(name: &str, problem: VarError) -> HookError {
    HookError::explained(problem, &format_args!("`{name}` cannot be set: {problem}"))
}

#[cold]
fn foreign_signal() -> HookError {
    let reason = "it was looked up in another template, or in another version; look it up in the machine's own";
    HookError::displayed(Undeliverable::new(reason))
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
