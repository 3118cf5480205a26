//! Machines that a state owns. Each case runs compiled and loaded.

mod changes;
mod life;
mod random;

use std::collections::BTreeSet;

use fsm_runtime::{Bindings, Caller, Host, Runtime, fsm};

use crate::game::parse;

const BOSS: &str = "test:fsm boss";
const IMP: &str = "test:fsm imp";
const BOSS_TEXT: &str = include_str!("boss.snbt");

fsm! { Boss for World { entity: u32, others: Host, include: "tests/registries/children/boss.snbt" } }
fsm! { Imp for World { entity: u32, others: Host, include: "tests/registries/children/imp.snbt" } }
fsm! { Pet for World { entity: u32, others: Host, include: "tests/registries/children/pet.snbt" } }
fsm! { Hive for World { entity: u32, others: Host, include: "tests/registries/children/hive.snbt" } }

#[derive(Clone, Default)]
struct World {
    said: Vec<String>,
    spawned: u32,
    /// Each state that has hatched a child and has not been exited since, with that child's entity.
    hatched: BTreeSet<(String, u32)>,
}

impl Host<u32> for World {
    fn command(&mut self, command: &str, caller: &mut Caller<'_, u32>) -> bool {
        match command.split_once(' ').unwrap() {
            ("say", text) => self.said.push(format!("{} {text}", caller.entity().unwrap_or(0))),
            ("summon", entity) => caller.init_child_as(entity.parse().unwrap(), "imp", IMP),
            ("tell", signal) => caller.emit_local("aura", signal),
            ("hatch", state) => {
                self.spawned += 1;
                self.hatched.insert((state.into(), 100 + self.spawned));
                caller.init_child_as(100 + self.spawned, "egg", "test:fsm pet");
            }
            ("forget", state) => self.hatched.retain(|(owner, _)| owner != state),
            _ => panic!("there is no command `{command}`"),
        }
        true
    }

    fn predicate(&self, _: &str, _: &Caller<'_, u32>) -> bool {
        self.spawned.is_multiple_of(3)
    }
}

struct Arena {
    runtime: Runtime<World, u32>,
    world: World,
}

impl Arena {
    fn new(is_compiled: bool) -> Self {
        let mut runtime = Runtime::<World, u32>::with_bindings(Bindings::for_host());
        if is_compiled {
            runtime.register_at(BOSS, Boss::TEMPLATE);
            runtime.register_at(IMP, Imp::TEMPLATE);
            runtime.register_at("test:fsm pet", Pet::TEMPLATE);
            runtime.register_at("test:fsm hive", Hive::TEMPLATE);
        } else {
            runtime.set_template(BOSS, parse(BOSS_TEXT)).unwrap();
            runtime.set_template(IMP, parse(include_str!("imp.snbt"))).unwrap();
            runtime.set_template("test:fsm pet", parse(include_str!("pet.snbt"))).unwrap();
            runtime.set_template("test:fsm hive", parse(include_str!("hive.snbt"))).unwrap();
        }
        Self { runtime, world: World::default() }
    }

    /// The boss is entity 1, and is in `brood`: it has an `aura`, and imps on 2 and 3, which each have a `pet`.
    fn with_brood(is_compiled: bool) -> Self {
        let mut arena = Self::new(is_compiled);
        arena.runtime.init_as(1, "boss", BOSS, &mut arena.world).unwrap();
        arena.boss("wake");
        arena
    }

    /// Gives what was said.
    fn emit(&mut self, target: (u32, &str), signal: &str) -> Vec<String> {
        self.runtime.emit(target, signal, &mut self.world).unwrap();
        self.heard()
    }

    fn boss(&mut self, signal: &str) -> Vec<String> {
        self.emit((1, "boss"), signal)
    }

    fn tick(&mut self) -> Vec<String> {
        self.runtime.tick(&mut self.world).unwrap();
        self.heard()
    }

    fn heard(&mut self) -> Vec<String> {
        assert_eq!(self.runtime.take_failures().into_iter().map(|it| it.to_string()).next(), None);
        std::mem::take(&mut self.world.said)
    }

    fn names(&self) -> Vec<String> {
        let all = self.runtime.machines();
        let mut names: Vec<_> =
            all.map(|it| format!("{} {}", it.entity().unwrap_or(&0), it.name())).collect();
        names.sort();
        names
    }

    fn state(&self) -> &str {
        self.runtime.machine((1, "boss")).unwrap().state()
    }
}

fn in_both_engines(case: impl Fn(Arena)) {
    case(Arena::with_brood(true));
    case(Arena::with_brood(false));
}
