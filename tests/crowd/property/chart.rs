//! The chart that every machine plays, compiled or loaded, and the world that its hooks write to.

use fsm_runtime::template::Value;
use fsm_runtime::{Bindings, Caller, Host, fsm};

use super::calls::{Id, Kind, Script};
use super::tuned;

fsm! {
    pub(super) Ring for World {
        entity: u32,
        initial: Start,
        on_cancel: "note 0",
        transitions: [
            { on: Poke, internal: true, action: "note 1" },
            { on: Scatter, when: "roll 5", to: Near },
            { on: Scatter, when: "roll 4", to: Edge },
            { on: Scatter, when: "roll 3", to: Far },
            { on: Scatter, when: "roll 2", to: Idle },
            { on: Scatter, to: Start },
        ],
        states: [
            { name: Start, on_enter: "note 2", transitions: [
                { when: "roll 5", to: Poll },
                { when: "roll 4", to: Both },
                { when: "roll 3", to: Raise },
                { after: 1, to: Short },
            ] },
            { name: Poll, on_tick: "note 3",
              transitions: [{ when: "roll 4", to: Held }, { on: Next, to: Idle }] },
            { name: Short, on_exit: "note 4", transitions: [{ after: 2, to: Beat }] },
            { name: Beat, transitions: [
                { every: 3, internal: true, action: "note 5" },
                { after: 11, to: Watch },
                { on: Next, to: Beat },
            ] },
            { name: Held, transitions: [{ after: 4, when: "roll 3", to: Nap, action: "note 6" }] },
            { name: Watch, transitions: [{ becomes: "roll 3", to: Nap, action: "note 7" }] },
            { name: Idle, on_enter: "note 8", transitions: [{ on: Next, to: Start }] },
            { name: Near, transitions: [{ after: 4095, to: Last, action: "note 4095" }] },
            { name: Edge, transitions: [{ after: 4096, to: Last, action: "note 4096" }] },
            { name: Far, transitions: [{ after: 4097, to: Last, action: "note 4097" }] },
            { name: Both, parallel: true, transitions: [{ after: 17, to: Raise }], states: [
                { name: Left, initial: Up, states: [
                    { name: Up, transitions: [{ after: 3, to: Down, action: "note 9" }] },
                    { name: Down, on_tick: "note 10", transitions: [{ after: 2, to: Up }] },
                ] },
                { name: Right, initial: In, states: [
                    { name: In, transitions: [{ after: 7, to: Out, action: "note 11" }] },
                    { name: Out, transitions: [{ on: Next, to: In }] },
                ] },
            ] },
            { name: Raise, on_tick: ["note 12", { raise: Next }],
              transitions: [{ on: Next, to: Nap }] },
            { name: Nap, on_enter: "note 13",
              transitions: [{ after: 9, to: Last }, { on: Next, to: Nap }] },
            { name: Last, on_tick: "note 14", transitions: [
                { when: "roll 7", to: End },
                { when: "roll 5", to: Idle },
                { after: 2, to: Start },
            ] },
            { name: End, on_enter: "note 15", final: true },
        ],
    }
}

/// One run of a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Note {
    pub(super) machine: Id,
    pub(super) hook: u32,
    pub(super) ticks_in_state: u64,
}

pub(super) struct World {
    pub(super) now: u64,
    pub(super) notes: Vec<Note>,
    pub(super) script: Script,
    /// The entity of the machine that steps, if that runs on its own and so cannot tell.
    pub(super) entity: Option<u32>,
}

impl World {
    pub(super) fn new(script: Script) -> Self {
        Self { now: 0, notes: Vec::new(), script, entity: None }
    }

    fn identify(&self, kind: Kind, caller: &Caller<'_, u32>) -> Id {
        Id { entity: caller.entity().or(self.entity), kind }
    }

    fn note(&mut self, kind: Kind, hook: u32, caller: &mut Caller<'_, u32>) {
        let machine = self.identify(kind, caller);
        self.notes.push(Note { machine, hook, ticks_in_state: caller.ticks_in_state() });
        if caller.in_runtime()
            && let Some(call) = self.script.request(machine)
        {
            tuned::request(call, caller);
        }
    }

    /// Holds once in `odds`, whatever the order in which machines ask.
    fn roll(&self, kind: Kind, odds: u64, caller: &Caller<'_, u32>) -> bool {
        let entity = self.identify(kind, caller).entity.map_or(0, u64::from);
        let seed = self.now << 32 | entity << 8 | (kind as u64) << 4 | odds;
        fastrand::Rng::with_seed(seed).u64(..odds) == 0
    }
}

impl Host<u32> for World {
    fn command(&mut self, command: &str, caller: &mut Caller<'_, u32>) -> bool {
        self.note(Kind::Compiled, command["note ".len()..].parse().unwrap(), caller);
        true
    }

    fn predicate(&self, id: &str, caller: &Caller<'_, u32>) -> bool {
        self.roll(Kind::Compiled, id["roll ".len()..].parse().unwrap(), caller)
    }
}

/// The chart as a value, with commands and predicates that name their `kind`.
pub(super) fn loaded(kind: Kind) -> Value {
    let text = Ring::TEMPLATE.to_value().unwrap().to_string();
    let tag = |text: String, verb| text.replace(verb, &format!("{verb}{} ", kind as usize));
    crate::parse(&["note ", "roll "].into_iter().fold(text, tag))
}

pub(super) fn bindings() -> Bindings<World, u32> {
    let mut bindings = Bindings::<World, u32>::new();
    bindings
        .command_with("note", |cx, &(kind, hook): &(usize, u32)| {
            let (world, caller) = cx.fsm.split();
            world.note(Kind::ALL[kind], hook, caller);
        })
        .predicate_with("roll", |cx, &(kind, odds): &(usize, u64)| {
            cx.roll(Kind::ALL[kind], odds, &cx.fsm)
        });
    bindings
}
