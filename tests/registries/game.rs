//! A small game for the tests to play.

use fsm_runtime::template::{Diagnostics, Value, snbt};
use fsm_runtime::{Bindings, Error, Failure, Runtime, Target};

pub(crate) const LAMP: &str = "test:fsm lamp";

/// Waits for `flip`, shines for three ticks, and ends.
const LAMP_TEXT: &str = r#"{ initial: off, on_cancel: "say cancelled", states: [
    { name: off, on_enter: "say off", on_exit: "say leaving", transitions: [{ on: flip, to: on }] },
    { name: on, on_enter: "say on", transitions: [{ after: 3, to: out }] },
    { name: out, on_enter: "say out", final: true },
] }"#;

#[derive(Default)]
pub(crate) struct World {
    pub(crate) said: Vec<String>,
}

impl World {
    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.said.push(text.into());
    }
}

pub(crate) struct Game {
    pub(crate) runtime: Runtime<World, u32>,
    pub(crate) world: World,
}

impl Game {
    /// It has the template [`LAMP`].
    pub(crate) fn new() -> Self {
        let mut game =
            Self { runtime: Runtime::with_bindings(bindings()), world: World::default() };
        game.store(LAMP, LAMP_TEXT);
        game
    }

    pub(crate) fn store(&mut self, uses: &str, text: &str) {
        self.runtime.set_template(uses, parse(text)).unwrap();
    }

    /// Starts a global machine that runs `action` on each `go`.
    pub(crate) fn actor(&mut self, name: &str, action: &str) {
        let uses = format!("test:fsm {name}");
        self.store(&uses, &reacting("on: go", action));
        self.init(name, &uses).unwrap();
    }

    pub(crate) fn init(&mut self, name: &str, uses: &str) -> Result<(), Error<u32>> {
        self.runtime.init(name, uses, &mut self.world).map(drop)
    }

    pub(crate) fn init_as(
        &mut self,
        entity: u32,
        name: &str,
        uses: &str,
    ) -> Result<(), Error<u32>> {
        self.runtime.init_as(entity, name, uses, &mut self.world).map(drop)
    }

    pub(crate) fn emit<'t>(
        &mut self,
        target: impl Into<Target<'t, u32>>,
        signal: &str,
    ) -> Result<bool, Error<u32>> {
        self.runtime.emit(target, signal, &mut self.world)
    }

    pub(crate) fn cancel<'t>(
        &mut self,
        target: impl Into<Target<'t, u32>>,
    ) -> Result<(), Error<u32>> {
        self.runtime.cancel(target, &mut self.world)
    }

    pub(crate) fn tick(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.runtime.tick(&mut self.world).unwrap());
    }

    pub(crate) fn state<'t>(&self, target: impl Into<Target<'t, u32>>) -> &str {
        self.runtime.machine(target).unwrap().state()
    }

    /// What was said since the last time this was asked.
    pub(crate) fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world.said)
    }

    pub(crate) fn only_failure(&mut self) -> Failure<u32> {
        let [failure] =
            self.runtime.take_failures().into_iter().collect::<Vec<_>>().try_into().unwrap();
        failure
    }
}

/// A template with one state, which runs `action` on `trigger`.
pub(crate) fn reacting(trigger: &str, action: &str) -> String {
    let transition = format!("{{ {trigger}, internal: true, action: {action} }}");
    format!("{{ initial: a, endless: true, states: [{{ name: a, transitions: [{transition}] }}] }}")
}

pub(crate) fn parse(text: &str) -> Value {
    snbt::parse("test.snbt", text).unwrap()
}

pub(crate) fn rules(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| diagnostic.rule.to_string()).collect()
}

fn bindings() -> Bindings<World, u32> {
    let address = |template| format!("test:fsm {template}");
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("say", |cx, text: &String| match cx.fsm.entity() {
            Some(entity) => cx.say(format!("{entity}: {text}")),
            None => cx.say(text),
        })
        .predicate_with("is", |cx, entity: &u32| cx.fsm.entity() == Some(*entity))
        .command_with("emit", |cx, (to, signal): &(String, String)| cx.fsm.emit(to, signal))
        .command_with("emit local", |cx, (to, signal): &(String, String)| {
            cx.fsm.emit_local(to, signal);
        })
        .command_with("broadcast", move |cx, (template, signal): &(String, String)| {
            cx.fsm.broadcast(&address(template.clone()), signal);
        })
        .command_with("init", move |cx, (name, template): &(String, String)| {
            cx.fsm.init(name, &address(template.clone()));
        })
        .command_with("cancel", |cx, name: &String| cx.fsm.cancel(name))
        .command_with("remove", |cx, entity: &u32| cx.fsm.remove_entity(*entity));
    bindings
}
