//! Machines that a state owns. Each case runs compiled and loaded.

mod charts;
mod moving;
mod restored;

use bevy_app::Update;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::{Caller, Host, Reload};
use fsm_bevy::{Chart, GuestOf, Guests};

use crate::game::{Busy, Game, Health, Stage};
use crate::scenes;

const BOSS: &str = include_str!("../boss.snbt");
const IMP: &str = "test:fsm imp";

fsm! { Boss for Stage<'_, '_> { entity: Entity, others: Host, include: "tests/plugin/boss.snbt" } }
fsm! { Imp for Stage<'_, '_> { entity: Entity, others: Host, include: "tests/plugin/imp.snbt" } }

impl Host<Entity> for Stage<'_, '_> {
    fn command(&mut self, command: &str, caller: &mut Caller<'_, Entity>) -> bool {
        match command {
            "summon" => caller.init_child_as(self.commands.spawn(Health(1)).id(), "imp", IMP),
            "possess" => {
                let health = self.health.get(caller.me()).unwrap().0;
                caller.init_child_as(Entity::from_raw_u32(health).unwrap(), "imp", IMP);
            }
            "report" => self.say(format!("health {}", self.health.get(caller.me()).unwrap().0)),
            text => self.say(text.trim_start_matches("say ")),
        }
        true
    }

    fn predicate(&self, _: &str, _: &Caller<'_, Entity>) -> bool {
        false
    }
}

struct Demons;

impl Vocabulary for Demons {
    type Param = Stage<'static, 'static>;

    fn bind(bindings: &mut Bindings<Self>) {
        *bindings = Bindings::<Self>::for_host();
    }

    fn reload() -> Reload {
        Reload::new(fsm_bevy::runtime::Orphans::Restart).rename_state("brood", "swarm")
    }
}

type Demon = StateMachine<Loaded<Demons>>;

struct Arena {
    game: Game,
    boss: Entity,
    is_compiled: bool,
}

impl Arena {
    fn empty(is_compiled: bool) -> Game {
        let mut game = Game::new();
        game.write("boss.snbt", BOSS);
        game.write("imp.snbt", include_str!("../imp.snbt"));
        if is_compiled {
            let boss = MachinePlugin::<Boss, Stage<'_, '_>>::default().in_schedule(Update);
            let imp = MachinePlugin::<Imp, Stage<'_, '_>>::default().in_schedule(Update);
            game.app.add_plugins((boss.reflect(), imp.register_at(IMP).reflect()));
        } else {
            let demons = LoadedPlugin::<Demons>::default().in_schedule(Update);
            game.app.add_plugins(demons.register_at(IMP, "imp.snbt").reflect());
            let imp = game.assets().load::<MachineTemplate>("imp.snbt");
            game.until(|game| game.assets().is_loaded(&imp));
        }
        game
    }

    /// The boss has 9 health, and three children: two with 1, and one on its own entity.
    fn new(is_compiled: bool) -> Self {
        let mut game = Self::empty(is_compiled);
        let boss = game.spawn(Health(9));
        if is_compiled {
            game.world().entity_mut(boss).insert(StateMachine::<Boss>::default());
        } else {
            let machine = Demon::load(game.assets().load("boss.snbt"));
            game.world().entity_mut(boss).insert(machine);
            game.until(|game| game.machine::<Loaded<Demons>>(boss).is_running());
        }
        let mut arena = Self { game, boss, is_compiled };
        assert_eq!(arena.tell("wake"), "brood imp imp imp");
        arena
    }

    fn tell(&mut self, signal: &str) -> String {
        match signal {
            _ if !self.is_compiled => self.game.emit(self.boss, NamedSignal::new(signal)),
            "wake" => self.game.emit(self.boss, BossSignal::Wake),
            "again" => self.game.emit(self.boss, BossSignal::Again),
            "calm" => self.game.emit(self.boss, BossSignal::Calm),
            "fall" => self.game.emit(self.boss, BossSignal::Fall),
            "stun" => self.game.emit(self.boss, BossSignal::Stun),
            _ => self.game.emit(self.boss, BossSignal::Recover),
        }
        self.game.heard()
    }

    fn scare(&mut self, imp: Entity) -> String {
        if self.is_compiled {
            self.game.emit(imp, ImpSignal::Flee);
        } else {
            self.game.emit(imp, NamedSignal::new("flee"));
        }
        self.tick()
    }

    fn tick(&mut self) -> String {
        self.game.tick(1);
        self.game.heard()
    }

    fn familiar(&mut self) -> Entity {
        self.game.world().get::<Guests>(self.boss).unwrap().iter().next().unwrap()
    }

    /// Those that are not the boss's own.
    fn minions(&mut self) -> Vec<Entity> {
        let all = [holders::<Imp>(&mut self.game), holders::<Loaded<Demons>>(&mut self.game)];
        let is_own =
            |it: &Entity| *it == self.boss || self.game.app.world().get::<GuestOf>(*it).is_some();
        all.concat().into_iter().filter(|it| !is_own(it)).collect()
    }
}

fn holders<C: Chart>(game: &mut Game) -> Vec<Entity> {
    let mut machines = game.world().query::<(Entity, &StateMachine<C>)>();
    machines.iter(game.world()).filter(|it| it.1.is_running()).map(|it| it.0).collect()
}

fn in_both_engines(case: impl Fn(Arena)) {
    case(Arena::new(true));
    case(Arena::new(false));
}

const CANCELLED: &str = "cancelled cancelled cancelled";

#[test]
fn children_end_with_their_state_and_with_their_owner() {
    in_both_engines(|mut arena| {
        assert_eq!(arena.tell("again"), format!("brood {CANCELLED} imp imp imp"));
        assert_eq!(arena.tell("calm"), CANCELLED);
        arena.tell("wake");
        assert_eq!(arena.tell("fall"), CANCELLED);
        assert_eq!((arena.tick(), arena.minions()), (String::new(), vec![]));
        assert_eq!(arena.game.world().query::<&GuestOf>().iter(arena.game.world()).count(), 0);
    });
    in_both_engines(|mut arena| {
        arena.game.world().despawn(arena.boss);
        assert_eq!((arena.game.heard(), arena.minions()), (CANCELLED.into(), vec![]));
    });
}

#[test]
fn a_machine_that_is_inserted_over_another_starts_after_all_of_that_ones_end() {
    const GREETER: &str = r#"{ initial: asleep, on_cancel: "say bye", endless: true, states: [
        { name: asleep, on_enter: "say hello", transitions: [{ on: wake, to: asleep }],
          children: [{ name: pet, uses: "test:fsm imp" }] }] }"#;
    fsm! {
        Greeter for Stage<'_, '_> {
            entity: Entity,
            initial: Asleep,
            on_cancel: |cx| cx.say("bye"),
            endless: true,
            states: [{
                name: Asleep,
                on_enter: |cx| cx.say("hello"),
                transitions: [{ on: Wake, to: Asleep }],
                children: [{ name: pet, uses: "test:fsm imp" }],
            }],
        }
    }
    fn replace<C: Chart, B: Bundle>(mut game: Game, new: impl Fn() -> B) -> String {
        let entity = game.spawn(new());
        game.app
            .add_observer(|_: On<'_, '_, Finished<C>>, mut stage: Stage<'_, '_>| stage.say("end"));
        game.heard();
        game.world().entity_mut(entity).insert(new());
        game.heard()
    }

    let mut game = Arena::empty(true);
    game.app.add_plugins(MachinePlugin::<Greeter, Stage<'_, '_>>::default().in_schedule(Update));
    let compiled = replace::<Greeter, _>(game, StateMachine::<Greeter>::default);
    assert_eq!(compiled, "bye end cancelled hello imp");

    let mut game = Arena::empty(false);
    game.write("greeter.snbt", GREETER);
    let template = game.assets().load::<MachineTemplate>("greeter.snbt");
    game.until(|game| game.assets().is_loaded(&template));
    let loaded = replace::<Loaded<Demons>, _>(game, || Demon::load(template.clone()));
    // The child is of the same chart, so its end is heard too.
    assert_eq!(loaded, "bye end cancelled end hello imp");
}

#[test]
fn children_end_when_another_machine_is_assigned_over_their_owner() {
    let mut arena = Arena::new(true);
    *arena.game.world().get_mut::<StateMachine<Boss>>(arena.boss).unwrap() =
        StateMachine::default();
    assert_eq!(arena.tick(), CANCELLED);
}

#[test]
fn an_owner_hears_its_children_and_a_paused_state_hears_later() {
    in_both_engines(|mut arena| {
        let [first, second] = arena.minions()[..] else { panic!() };
        assert_eq!(arena.scare(first), "health 1 coming less");
        let familiar = arena.familiar();
        assert_eq!(arena.scare(familiar), "health 9 coming less");
        arena.tell("stun");
        arena.game.world().despawn(second);
        assert_eq!(arena.tick(), "cancelled");
        arena.tell("recover");
        assert_eq!(arena.tick(), "less alone");
    });
}

#[test]
fn a_scene_keeps_who_owns_whom_and_counts_a_child_that_it_lacks_as_ended() {
    in_both_engines(|mut arena| {
        let (mut scene, lost) = (scenes::save(&mut arena.game), arena.minions()[0]);
        scene.retain(|(entity, _)| *entity != lost);
        let (mut game, mut entities) = (Arena::empty(arena.is_compiled), EntityHashMap::new());
        entities.insert(lost, Entity::PLACEHOLDER);
        game.world().spawn_batch((0..20).map(|_| ())).count();
        scenes::spawn(&mut game, &scene, &mut entities);
        let mut later = Arena { game, boss: entities[&arena.boss], ..arena };
        let (boss, is_compiled) = (later.boss, later.is_compiled);
        later.game.until(|game| is_compiled || game.machine::<Loaded<Demons>>(boss).is_running());
        assert_eq!(later.tick(), "less");
        assert_eq!(later.tell("calm"), "cancelled cancelled");
    });
}

#[test]
fn putting_back_a_clone_of_an_owner_keeps_its_children_and_a_second_owner_has_none() {
    let mut arena = Arena::new(true);
    let clone = arena.game.machine::<Boss>(arena.boss).clone();
    *arena.game.world().get_mut::<StateMachine<Boss>>(arena.boss).unwrap() = clone.clone();
    assert_eq!(arena.tick(), "");
    arena.game.spawn(clone);
    assert_eq!(arena.tick(), "less less less alone");
    assert_eq!(arena.tell("calm"), CANCELLED);
}

#[test]
fn a_reload_keeps_the_children_of_a_renamed_state_and_cancels_those_of_one_that_is_gone() {
    let mut arena = Arena::new(false);
    let (boss, swarm) = (arena.boss, BOSS.replace(": brood", ": swarm"));
    let mut reload = |text: &str, state: &'static str| {
        arena.game.write("boss.snbt", text);
        arena.game.assets().reload("boss.snbt");
        arena.game.until(|game| game.machine::<Loaded<Demons>>(boss).is_in(state));
        (arena.game.heard(), arena.game.machine::<Loaded<Demons>>(boss).children().count())
    };
    assert_eq!(reload(&swarm, "swarm"), (String::new(), 3));
    assert_eq!(reload(BOSS, "asleep"), (CANCELLED.into(), 0));
}

fsm! {
    Sky for Stage<'_, '_> {
        initial: Storm,
        endless: true,
        states: [
            { name: Storm, children: [{ name: imp, uses: Imp }, { name: lost, uses: "test:fsm lost" }],
              transitions: [{ on: Clear, to: Blue }] },
            { name: Blue, transitions: [{ on: Darken, to: Storm }] },
        ],
    }
}

#[test]
fn a_global_machine_has_children_and_hears_of_one_that_cannot_start() {
    let mut game = Arena::empty(true);
    game.app.add_plugins(MachinePlugin::<Sky, Stage<'_, '_>>::default().in_schedule(Update));
    game.app.add_observer(|failed: On<'_, '_, ActionFailed<Sky>>, mut stage: Stage<'_, '_>| {
        stage.say(failed.error.to_string());
    });
    game.app.init_resource::<GlobalMachine<Sky>>();
    game.world().flush();
    assert!(
        game.heard()
            .starts_with("imp the child `lost` cannot start: no plugin has `test:fsm lost`")
    );
    game.world().trigger(Broadcast(SkySignal::Clear));
    game.world().flush();
    assert_eq!((game.heard(), holders::<Imp>(&mut game)), ("cancelled".into(), vec![]));
}

/// A game in which imps are assets or compiled, and `text` has started as an asset on the entity that is given back.
fn demon(text: &str, imp: Option<&str>) -> (Game, Entity) {
    let mut game = Game::new();
    game.write("boss.snbt", text);
    let demons = LoadedPlugin::<Demons>::default().in_schedule(Update).while_in("a", Busy);
    if let Some(imp) = imp {
        game.write("imp.snbt", imp);
        let demons = demons.register_at("test:fsm lost", "ipm.snbt");
        game.app.add_plugins(demons.register_at(IMP, "imp.snbt"));
        let imp = game.assets().load::<MachineTemplate>("imp.snbt");
        game.until(|game| game.assets().is_loaded(&imp));
    } else {
        let imps = MachinePlugin::<Imp, Stage<'_, '_>>::default().in_schedule(Update);
        game.app.add_plugins((imps.register_at(IMP), demons));
    }
    game.app.add_observer(
        |failed: On<'_, '_, ActionFailed<Loaded<Demons>>>, mut stage: Stage<'_, '_>| {
            stage.say(failed.error.to_string());
        },
    );
    let boss = game.spawn((Health(9), Demon::load(game.assets().load("boss.snbt"))));
    game.until(|game| game.machine::<Loaded<Demons>>(boss).is_running());
    (game, boss)
}

const IMP_TEXT: &str = include_str!("../imp.snbt");

/// It has a familiar in `a`, and answers to the imp's signal too.
const WITCH: &str = r#"{ initial: a, endless: true, on_cancel: "say witch", states: [
    { name: a, children: [{ name: k, uses: "test:fsm imp" }], transitions: [
        { on: go, to: b }, { on: flee, internal: true, action: "say never" }] },
    { name: b, transitions: [{ on: go, to: a }] }] }"#;

#[test]
fn a_child_that_a_leaving_action_starts_outlives_the_next_move_however_soon() {
    let text = "{ initial: a, endless: true, states: [
        { name: a, transitions: [{ on: go, action: summon, to: b }] },
        { name: b, transitions: [{ on: go, to: a }] }] }";
    for imp in [None, Some(IMP_TEXT)] {
        let (mut game, boss) = demon(text, imp);
        (0..2).for_each(|_| game.emit(boss, NamedSignal::new("go")));
        game.world().write_message_batch([(); 4].map(|()| Emit::new(boss, NamedSignal::new("go"))));
        game.tick(2);
        assert_eq!(game.heard(), "imp imp imp");
    }
}

#[test]
fn a_state_that_is_entered_again_owns_the_new_child_on_the_same_entity() {
    let text = r#"{ initial: a, endless: true, states: [
        { name: a, transitions: [{ on: go, to: b }] },
        { name: b, on_enter: possess, transitions: [{ on: go, to: b }, { on: calm, to: a },
            { condition: child_ended, internal: true, action: "say less" }] }] }"#;
    let (mut game, boss) = demon(text, Some(IMP_TEXT));
    let victim = game.spawn(());
    game.world().entity_mut(boss).insert(Health(victim.index_u32()));
    for signal in ["go", "go", "calm"] {
        game.emit(boss, NamedSignal::new(signal));
        game.tick(1);
    }
    assert_eq!(game.heard(), "imp cancelled imp cancelled");
}

fn summon_own_kind(on_enter: &str) -> (String, usize) {
    let text = format!(
        "{{ initial: b, endless: true, states: [{{ name: b, on_enter: {on_enter}, transitions: [{{ on: go, to: b }}] }}] }}"
    );
    let (mut game, _) = demon(&text, Some(&text));
    game.tick(1);
    (game.heard(), holders::<Loaded<Demons>>(&mut game).len())
}

#[test]
fn a_chain_of_children_is_cut_and_reported_once() {
    let cut =
        "the child `imp` cannot start: children kept starting children, and were cut at depth";
    assert_eq!(summon_own_kind("summon"), (format!("{cut} 1024"), 1 + 1024));
}

#[test]
fn a_chain_of_children_that_branches_is_cut_sooner() {
    let (heard, machines) = summon_own_kind("[summon, summon]");
    // Each of the boss's two children begins a chain.
    assert_eq!(heard.matches("children kept starting children").count(), 2);
    assert_eq!(machines, 1 + 2 * (1 + 8192));
}

#[test]
fn despawning_the_entity_of_a_finished_child_spares_its_owner() {
    #[expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]
    fn clean_up<C: Chart>(finished: On<'_, '_, Finished<C>>, mut commands: Commands<'_, '_>) {
        commands.entity(finished.entity).remove::<StateMachine<C>>().despawn();
    }
    in_both_engines(|mut arena| {
        arena.game.app.add_observer(clean_up::<Imp>).add_observer(clean_up::<Loaded<Demons>>);
        let (familiar, minions) = (arena.familiar(), arena.minions());
        assert_eq!(arena.scare(familiar), "health 9 coming less");
        assert_eq!(arena.tell("again"), "brood cancelled cancelled imp imp imp");
        assert_eq!(arena.tell("calm"), CANCELLED);
        assert_eq!(arena.tell("wake"), "brood imp imp imp");
        assert!(minions.iter().all(|&it| arena.game.world().get_entity(it).is_err()));
    });
}

#[test]
fn a_familiar_leaves_the_state_components_of_its_owner_alone() {
    let (game, boss) = demon(WITCH, Some(IMP_TEXT));
    assert!(game.is_busy(boss));
}

#[test]
fn a_familiar_stands_still_while_its_entity_is_disabled() {
    let imp = "{ initial: x, states: [{ name: x, transitions: [{ after: 5, to: y }] },
        { name: y, on_enter: 'say late', final: true }] }";
    let (mut game, boss) = demon(WITCH, Some(imp));
    game.world().entity_mut(boss).insert(Disabled);
    game.tick(20);
    assert_eq!(game.heard(), "");
    game.world().entity_mut(boss).remove::<Disabled>();
    game.tick(5);
    assert_eq!(game.heard(), "late");
}

#[test]
fn a_child_whose_asset_is_missing_or_refused_is_reported_and_counts_as_ended() {
    for (uses, problem) in [("lost", "ipm.snbt"), ("imp", "is refused"), ("none", "no plugin has")]
    {
        let text = format!(
            "{{ initial: a, endless: true, states: [
                {{ name: a, children: [{{ name: k, uses: 'test:fsm {uses}' }}],
                   transitions: [{{ condition: children_ended, to: b }}] }},
                {{ name: b, transitions: [{{ on: go, to: a }}] }}] }}"
        );
        let (mut game, boss) = demon(&text, Some("{ initial: nowhere, states: [] }"));
        for _ in 0..2 {
            game.until(|game| game.machine::<Loaded<Demons>>(boss).is_in("b"));
            let heard = game.heard();
            assert_eq!(heard.matches("the child `k` cannot start").count(), 1, "{heard}");
            assert!(heard.contains(problem), "{heard}");
            assert!(game.world().get::<Guests>(boss).is_none());
            game.emit(boss, NamedSignal::new("go"));
        }
    }
}

#[test]
fn a_despawn_cancels_an_owner_before_its_familiar() {
    for imp in [None, Some(IMP_TEXT)] {
        for is_disabled in [false, true] {
            let (mut game, boss) = demon(WITCH, imp);
            if is_disabled {
                game.world().entity_mut(boss).insert(Disabled);
            }
            game.world().despawn(boss);
            assert_eq!(game.heard(), "imp witch cancelled");
        }
    }
}

#[test]
fn a_signal_reaches_one_machine_and_a_familiar_only_if_its_owner_has_other_signals() {
    let (mut game, boss) = demon(WITCH, Some(IMP_TEXT));
    game.emit(boss, NamedSignal::new("flee"));
    assert_eq!(game.heard(), "imp never");
    let familiar = game.machine::<Loaded<Demons>>(boss).children().next().unwrap();
    assert_eq!(game.machine::<Loaded<Demons>>(familiar).name(), Some("k"));

    let (mut game, boss) = demon(WITCH, None);
    game.emit(boss, ImpSignal::Flee);
    assert_eq!(game.heard(), "imp health 9");
}
