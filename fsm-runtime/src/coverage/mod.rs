//! Which transitions a test has fired.

mod places;
mod subject;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use fsm_machine::{Compiled, TemplateOf, Transition};
use fsm_prove::TransitionInfo;
use fsm_template::{Diagnostics, Value};

use self::subject::Subject;
use crate::scheduler::observation::Observation;

/// Counts how often each transition of one template fires. It displays as a report of those that
/// never did.
///
/// Clones share their counts, so one can serve many machines, runtimes and threads.
///
/// ```
/// use fsm_runtime::{Coverage, fsm};
///
/// fsm! {
///     Door for () {
///         initial: Shut,
///         endless: true,
///         states: [
///             { name: Shut, transitions: [{ on: Push, to: Open }] },
///             { name: Open, transitions: [{ after: 20, to: Shut }] },
///         ],
///     }
/// }
///
/// let coverage = Coverage::of(Door::TEMPLATE);
/// let mut door = Door::start(&mut ());
/// door.observed(coverage.observer()).emit(DoorSignal::Push, &mut ());
/// assert_eq!(coverage.missed().next().unwrap().to_string(), "Open -> Shut: after 20");
///
/// (0..20).for_each(|_| door.observed(coverage.observer()).tick(&mut ()));
/// assert!(coverage.is_complete(), "{coverage}");
/// ```
#[derive(Clone)]
pub struct Coverage(Arc<Tally>);

struct Tally {
    subject: Subject,
    transitions: Vec<TransitionInfo>,
    counts: Vec<AtomicU64>,
}

impl Coverage {
    /// The coverage of a compiled template.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "`fsm!` has applied the same rules")]
    pub fn of<M: Compiled + 'static>(template: TemplateOf<M>) -> Self {
        let transitions = places::of_sketch(M::NAME, template.to_sketch());
        let transitions = transitions.expect("a compiled template can start");
        Self::counting(Subject::Compiled(template.into()), transitions)
    }

    /// The coverage of a template that is loaded.
    ///
    /// # Errors
    ///
    /// The template's problems, if it cannot start.
    pub fn new(template: &Value) -> Result<Self, Diagnostics> {
        let transitions = places::of_value(template)?;
        Ok(Self::counting(Subject::Loaded(template.clone(), Mutex::default()), transitions))
    }

    fn counting(subject: Subject, transitions: Vec<TransitionInfo>) -> Self {
        let counts = transitions.iter().map(|_| AtomicU64::new(0)).collect();
        Self(Arc::new(Tally { subject, transitions, counts }))
    }

    /// An observer for a machine of this template that runs on its own: for a compiled one's
    /// `observed`, or [`LoadedMachine::set_observer`](fsm_machine::LoadedMachine::set_observer).
    pub fn observer(&self) -> impl Fn(Transition<'_>) + Clone + Send + Sync + use<> {
        let coverage = self.clone();
        move |transition| coverage.record(transition)
    }

    /// An observer for [`Runtime::set_observer`](crate::registry::runtime::Runtime::set_observer), which calls
    /// [`observe`](Self::observe).
    pub fn runtime_observer<E>(
        &self,
    ) -> impl Fn(&Observation<'_, E>) + Clone + Send + Sync + use<E> {
        let coverage = self.clone();
        move |seen| coverage.observe(seen)
    }

    /// Counts a transition. It does not say whose it is, so it must be one of this template's.
    pub fn record(&self, transition: Transition<'_>) {
        if let Some(count) = self.0.counts.get(transition.index) {
            count.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Counts a transition in a runtime, if it is one of this template's: that of the same type, or
    /// of an equal value at any address.
    pub fn observe<E>(&self, seen: &Observation<'_, E>) {
        if self.0.subject.made(seen) {
            self.record(seen.transition);
        }
    }

    /// Every transition, in the order of [`Transition::index`], and how often it has fired.
    #[must_use]
    pub fn counts(&self) -> impl ExactSizeIterator<Item = (&TransitionInfo, u64)> {
        let counts = self.0.counts.iter().map(|count| count.load(Ordering::Relaxed));
        self.0.transitions.iter().zip(counts)
    }

    /// The transitions that have never fired.
    pub fn missed(&self) -> impl Iterator<Item = &TransitionInfo> {
        self.counts().filter_map(|(transition, count)| (count == 0).then_some(transition))
    }

    /// Whether every transition has fired.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.missed().next().is_none()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (missed, all) = (self.missed().collect::<Vec<_>>(), self.0.transitions.len());
        let plural = if all == 1 { "" } else { "s" };
        write!(f, "{} of {all} transition{plural} fired", all - missed.len())?;
        if !missed.is_empty() {
            f.write_str("; these never did:")?;
        }
        for transition in missed {
            write!(f, "\n  {transition}")?;
            transition.span.location().iter().try_for_each(|place| write!(f, " ({place})"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.counts().map(|(it, count)| (it.to_string(), count))).finish()
    }
}
