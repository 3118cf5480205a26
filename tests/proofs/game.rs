//! A loaded machine, with a host whose conditions can be set.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use fsm_runtime::template::Value;
use fsm_runtime::template::prove::{Given, Step, Trace};
use fsm_runtime::{Bindings, Caller, Host, LoadedMachine, LoadedTemplate, NamedSignal};

#[derive(Clone, Default)]
pub(crate) struct Flags {
    pub(crate) passing: BTreeSet<String>,
    pub(crate) level: f64,
    pub(crate) were_asked: Cell<bool>,
}

impl Host for Flags {
    fn command(&mut self, command: &str, _: &mut Caller<'_>) -> bool {
        self.were_asked.set(true);
        self.passing.contains(command)
    }

    fn predicate(&self, id: &str, _: &Caller<'_>) -> bool {
        self.were_asked.set(true);
        self.passing.contains(id)
    }
}

/// Its only input is `level`.
pub(crate) fn load(template: &Value) -> LoadedTemplate<Flags> {
    let mut bindings = Bindings::<Flags>::for_host();
    bindings.input("level", |cx| {
        cx.were_asked.set(true);
        cx.level
    });
    LoadedTemplate::new(template, &bindings).unwrap_or_else(|found| panic!("{found}"))
}

#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) machine: LoadedMachine<Flags>,
    pub(crate) flags: Flags,
}

impl Game {
    /// It runs without `never`, which would stop it at the first violation.
    pub(crate) fn start(template: &Value) -> Self {
        let mut fields = template.as_compound().unwrap().clone();
        fields.remove("never");
        Self::seeded(&load(&fields.into()), 0)
    }

    pub(crate) fn seeded(template: &LoadedTemplate<Flags>, seed: u64) -> Self {
        let mut flags = Flags::default();
        let machine =
            template.setup().seed(seed).start(&mut flags).unwrap_or_else(|it| *it.machine);
        Self { machine, flags }
    }

    /// Gives the transitions that fire.
    pub(crate) fn play(&mut self, steps: &[Step]) -> BTreeSet<usize> {
        let fired = Arc::new(Mutex::new(BTreeSet::new()));
        let shared = Arc::clone(&fired);
        self.machine.set_observer(move |it| _ = shared.lock().unwrap().insert(it.index));
        for step in steps {
            self.apply(step);
        }
        std::mem::take(&mut fired.lock().unwrap())
    }

    pub(crate) fn after(&self, trace: &Trace) -> Self {
        let mut game = self.clone();
        game.play(&trace.steps);
        game
    }

    /// A fault is left for the caller to read from the machine.
    pub(crate) fn apply(&mut self, step: &Step) {
        let Self { machine, flags } = self;
        match step {
            Step::Set(text) => _ = flags.passing.insert(text.clone()),
            Step::Unset(text) => _ = flags.passing.remove(text),
            Step::Emit(signal) if signal == "blow" => {
                _ = machine.emit(NamedSignal::new(signal).with_field("damage", 0), flags);
            }
            Step::Emit(signal) => _ = machine.emit(signal.as_str(), flags),
            Step::EmitWith(signal, fields) => {
                let add = |signal: NamedSignal, (name, Given(value)): &(String, _)| {
                    signal.with_field(name, *value)
                };
                _ = machine.emit(fields.iter().fold(NamedSignal::new(signal), add), flags);
            }
            Step::Input(_, Given(value)) => flags.level = value.as_float().unwrap(),
            Step::Tick(count) => (0..*count).for_each(|_| _ = machine.tick(flags)),
            _ => panic!("unknown step {step}"),
        }
    }
}
