//! A host that writes down what it is asked.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use fsm_runtime::{Bindings, Caller, Host, Transition};

use crate::chart::INPUT;

#[derive(Default)]
pub(crate) struct Recorder {
    flags: BTreeSet<&'static str>,
    calls: RefCell<Vec<String>>,
    transitions: Arc<Mutex<Vec<String>>>,
}

impl Recorder {
    pub(crate) fn bindings() -> Bindings<Self> {
        let mut bindings = Bindings::<Self>::for_host();
        bindings.input(INPUT, |cx| cx.read());
        bindings
    }

    pub(crate) fn toggle(&mut self, flag: &'static str) {
        if !self.flags.remove(flag) {
            self.flags.insert(flag);
        }
    }

    /// Records a command or a predicate with its state's ticks, and tells whether its flag is set.
    pub(crate) fn call(&self, kind: &str, text: &str, ticks: u64) -> bool {
        // The template's hooks get the ticks of the first leaf, and mid-step there may be none.
        let ticks = if text.contains("/template/") { 0 } else { ticks };
        self.calls.borrow_mut().push(format!("{kind} {text} @{ticks}"));
        text.split('/').next().is_some_and(|flag| self.flags.contains(flag))
    }

    /// Records a reading of the input, which depends on the flags.
    pub(crate) fn read(&self) -> f64 {
        self.calls.borrow_mut().push("input".into());
        [0.25, 1.5, -2.0, f64::NAN][self.flags.len()]
    }

    /// Leaves only the calls that change something.
    pub(crate) fn forget_readings(&self) {
        self.calls.borrow_mut().retain(|call| call.starts_with("command"));
    }

    pub(crate) fn observe(&self, transition: String) {
        self.transitions.lock().unwrap().push(transition);
    }

    pub(crate) fn observer(&self) -> impl FnMut(Transition<'_>) + Send + Sync + use<> {
        let transitions = Arc::clone(&self.transitions);
        move |transition| transitions.lock().unwrap().push(transition.to_string())
    }

    pub(crate) fn take_calls(&self) -> Vec<String> {
        self.calls.take()
    }

    pub(crate) fn take_transitions(&self) -> Vec<String> {
        std::mem::take(&mut self.transitions.lock().unwrap())
    }
}

impl Host for Recorder {
    fn command(&mut self, command: &str, caller: &mut Caller<'_>) -> bool {
        self.call("command", command, caller.ticks_in_state())
    }

    fn predicate(&self, id: &str, caller: &Caller<'_>) -> bool {
        self.call("predicate", id, caller.ticks_in_state())
    }
}
