//! When children start and are cancelled, and what their owner hears.

use fsm_runtime::{Error, Fault, Runtime, Status, fsm};

use super::{Arena, BOSS, Boss, BossSignal, IMP, Imp, ImpSignal, Pet, World, in_both_engines};
use crate::game::{Game, parse};

const BROOD: [&str; 6] = ["1 aura", "1 boss", "2 imp", "2 pet", "3 imp", "3 pet"];
const CANCELLED: [&str; 5] =
    ["2 imp cancelled", "3 imp cancelled", "1 pet cancelled", "2 pet cancelled", "3 pet cancelled"];

#[test]
fn children_start_after_on_enter_and_go_after_on_exit_with_their_own() {
    in_both_engines(|mut arena| {
        assert_eq!(arena.names(), BROOD);
        let boss = arena.runtime.machine((1, "boss")).unwrap();
        assert_eq!(boss.children().map(|it| it.name()).collect::<Vec<_>>(), ["imp", "imp", "aura"]);
        assert_eq!(arena.runtime.machine((2, "pet")).unwrap().owner().unwrap().name(), "imp");
        assert_eq!(arena.boss("calm"), [&["1 fading"][..], &CANCELLED].concat());
        assert_eq!(arena.names(), ["1 boss"]);
        assert_eq!(arena.boss("wake"), ["1 brood", "2 imp", "3 imp"]);
    });
}

#[test]
fn a_state_that_is_entered_again_has_new_children_under_the_same_names() {
    in_both_engines(|mut arena| {
        let said = arena.boss("again");
        assert_eq!(said[..5], ["1 brood", "1 fading", CANCELLED[0], CANCELLED[1], CANCELLED[2]]);
        assert_eq!(said[5..], ["2 imp", "3 imp", CANCELLED[3], CANCELLED[4]]);
        assert_eq!((arena.state(), arena.names()), ("brood", BROOD.map(String::from).to_vec()));
    });
}

#[test]
fn children_go_however_their_owner_stops() {
    in_both_engines(|mut arena| {
        assert_eq!(arena.boss("die")[1..], CANCELLED);
        assert!(arena.runtime.is_empty());
    });
    in_both_engines(|mut arena| {
        arena.runtime.cancel((1, "boss"), &mut arena.world).unwrap();
        assert_eq!(arena.heard(), [&["1 boss cancelled"][..], &CANCELLED].concat());
    });
    in_both_engines(|mut arena| {
        arena.runtime.remove_entity(&1);
        assert_eq!(arena.tick(), [CANCELLED[0], CANCELLED[1], CANCELLED[3], CANCELLED[4]]);
        assert!(arena.runtime.is_empty());
    });
}

#[test]
fn a_child_that_is_about_to_be_cancelled_gives_up_its_name() {
    in_both_engines(|mut arena| {
        arena.runtime.remove_entity(&1);
        arena.runtime.init_as(2, "imp", IMP, &mut arena.world).unwrap();
        assert_eq!(arena.heard()[..2], ["2 imp cancelled", "2 imp"]);
        assert_eq!(arena.names(), ["2 imp", "2 pet"]);
    });
}

#[test]
fn an_owner_hears_of_each_child_that_ends_is_cancelled_or_is_removed_and_then_of_the_last() {
    in_both_engines(|mut arena| {
        assert_eq!(arena.emit((2, "imp"), "die"), ["2 pet cancelled", "1 one less"]);
        arena.runtime.cancel((1, "aura"), &mut arena.world).unwrap();
        assert_eq!(arena.heard(), ["1 pet cancelled", "1 one less"]);
        arena.runtime.remove_entity(&3);
        let failures = arena.runtime.tick(&mut arena.world).unwrap_err();
        // The boss's `on_exit` names the aura, which has gone.
        assert_eq!(failures.into_iter().count(), 1);
        assert_eq!(arena.heard(), ["1 one less", "1 exposed"]);
    });
}

#[test]
fn a_paused_state_keeps_its_children_and_hears_of_them_when_it_resumes() {
    in_both_engines(|mut arena| {
        assert!(arena.boss("stun").is_empty());
        assert_eq!(arena.emit((2, "imp"), "die"), ["2 pet cancelled"]);
        assert_eq!(arena.emit((3, "imp"), "die"), ["3 pet cancelled"]);
        assert_eq!(arena.boss("recover"), ["1 one less", "1 one less"]);
        arena.boss("stun");
        assert_eq!(arena.boss("calm"), ["1 fading", "1 pet cancelled"]);
    });
}

#[test]
fn a_suspended_owner_hears_when_it_is_back() {
    in_both_engines(|mut arena| {
        arena.runtime.suspend_entity(&1);
        assert_eq!(arena.emit((2, "imp"), "flee"), ["2 pet cancelled"]);
        arena.runtime.resume_entity(&1);
        assert_eq!(arena.tick(), ["1 one less"]);
    });
}

#[test]
fn a_child_signals_its_owner_from_a_tree_or_as_it_ends_and_need_not_have_one() {
    in_both_engines(|mut arena| {
        assert_eq!(arena.emit((2, "imp"), "flee"), ["1 coming", "2 pet cancelled", "1 one less"]);
        arena.emit((3, "imp"), "cry");
        assert_eq!(arena.tick(), ["3 imp", "1 coming"]);
        arena.runtime.init_as(7, "imp", IMP, &mut arena.world).unwrap();
        assert_eq!(arena.emit((7, "imp"), "flee"), ["7 imp", "7 pet cancelled"]);
    });
}

#[test]
fn a_child_of_a_state_that_is_passed_through_starts_and_is_cancelled() {
    for is_compiled in [true, false] {
        let mut arena = Arena::new(is_compiled);
        arena.runtime.init_as(1, "boss", BOSS, &mut arena.world).unwrap();
        assert_eq!(arena.boss("feint"), ["9 imp", "9 imp cancelled", "9 pet cancelled"]);
    }
}

#[test]
fn a_child_that_a_leaving_action_starts_belongs_to_the_state_that_stays() {
    in_both_engines(|mut arena| {
        arena.boss("brood.children_ended");
        assert_eq!(arena.boss("curse"), ["8 imp"]);
        arena.boss("feint");
        assert_eq!(arena.names(), ["1 boss", "8 imp", "8 pet"]);
        arena.runtime.cancel((1, "boss"), &mut arena.world).unwrap();
        assert!(arena.runtime.is_empty());
    });
}

fsm! {
    Keeper for World {
        entity: u32,
        initial: Keeping,
        states: [
            {
                name: Keeping,
                children: [{ name: cat, uses: Pet }, { name: dog, uses: Pet::setup().seed(1) }],
                transitions: [{ condition: children_ended, to: Alone }],
            },
            { name: Alone, final: true },
        ],
    }
}

#[test]
fn uses_may_be_a_compiled_machine_and_a_global_owner_has_global_children() {
    let (mut runtime, mut world) = (Runtime::<World, u32>::new(), World::default());
    runtime.register(Pet::TEMPLATE);
    runtime.init("keeper", Keeper::TEMPLATE, &mut world).unwrap();
    assert!(runtime.contains("cat") && runtime.contains("dog"));
    assert_eq!(runtime.broadcast(Pet::TEMPLATE, "die", &mut world).unwrap(), 2);
    assert!(runtime.is_empty());
}

#[test]
#[cfg_attr(
    debug_assertions,
    should_panic = "`Boss` was stopped in `brood`: a hook made a registry request outside"
)]
fn a_machine_on_its_own_can_have_no_children() {
    let mut world = World::default();
    let mut boss = Boss::start(&mut world);
    boss.emit(BossSignal::Wake, &mut world);
    assert_eq!(boss.fault(), Some(Fault::NoRuntime));
}

#[test]
fn a_machine_on_its_own_has_no_owner_to_signal() {
    let mut world = World::default();
    let mut imp = Imp::start_in(&[(super::ImpState::Alive, 0)], &mut world).unwrap();
    imp.emit(ImpSignal::Flee, &mut world);
    assert_eq!(imp.status(), Status::Ended);
}

#[test]
fn children_that_end_at_once_for_ever_are_cut_off() {
    let mut game = Game::new();
    game.store("test:fsm spark", "{ initial: out, states: [{ name: out, final: true }] }");
    let text = r#"{ initial: a, endless: true, states: [{ name: a,
        children: [{ name: spark, uses: "test:fsm spark" }], transitions: [{ condition: child_ended, to: a }] }] }"#;
    game.store("test:fsm flint", text);
    game.init("flint", "test:fsm flint").unwrap();
    assert!(matches!(game.only_failure().error, Error::EndlessRequests { .. }));
    game.tick(1);
}

#[test]
fn a_crowd_of_children_that_ends_at_once_is_no_loop() {
    let mut arena = Arena::new(false);
    let text = r#"{ initial: a, endless: true, states: [{ name: a, transitions: [
        { on: more, internal: true, action: "hatch a" },
        { condition: child_ended, internal: true, action: "hatch a" }] }] }"#;
    arena.runtime.set_template("test:fsm nest", parse(text)).unwrap();
    arena.runtime.init_as(1, "boss", "test:fsm nest", &mut arena.world).unwrap();
    (0..3000).for_each(|_| drop(arena.boss("more")));
    arena.runtime.broadcast("test:fsm pet", "die", &mut arena.world).unwrap();
    assert!(arena.heard().is_empty());
    assert_eq!((arena.world.spawned, arena.runtime.len()), (6000, 3001));
}

#[test]
fn cancel_if_running_does_not_mind_if_nobody_is_there() {
    let mut game = Game::new();
    game.runtime
        .bindings_mut()
        .command_with("dismiss", |cx, name: &String| cx.fsm.cancel_if_running(name));
    game.actor("boss", "['dismiss hall', 'dismiss hall', 'dismiss nobody']");
    game.init("hall", crate::game::LAMP).unwrap();
    game.emit("boss", "go").unwrap();
    assert_eq!(game.heard(), ["off", "cancelled"]);
    game.tick(1);
}

#[test]
fn a_child_that_a_leaving_action_starts_outlives_further_moves_in_the_same_call() {
    let leavers = ["{ on: go, action: 'summon 8', to: b }", "{ on: go, push: c }"];
    for (leaves, earlier) in leavers.into_iter().flat_map(|it| [(it, 0), (it, 200)]) {
        let mut arena = Arena::new(false);
        let spare = |it| format!("{{ name: spare{it}, transitions: [{{ on: go, to: a }}] }},");
        let earlier: String = (0..earlier).map(spare).collect();
        let text = format!(
            "{{ initial: a, endless: true, allow: [unreachable-state], states: [{earlier}
                {{ name: a, transitions: [{leaves}, {{ on: again, push: d }}] }},
                {{ name: b, transitions: [{{ condition: always, to: a }}] }},
                {{ name: c, transitions: [{{ condition: always, pop: true, action: ['summon 8', {{ raise: again }}] }}] }},
                {{ name: d, transitions: [{{ condition: always, pop: true }}] }}] }}"
        );
        arena.runtime.set_template(BOSS, parse(&text)).unwrap();
        arena.runtime.init_as(1, "boss", BOSS, &mut arena.world).unwrap();
        assert_eq!(arena.boss("go"), ["8 imp"]);
        assert_eq!(arena.names(), ["1 boss", "8 imp", "8 pet"]);
    }
}

#[test]
fn a_child_that_cannot_start_counts_as_ended() {
    let mut game = Game::new();
    let text = r#"{ initial: a, endless: true, states: [
        { name: a, children: [{ name: k, uses: "test:fsm ipm" }], transitions: [{ condition: children_ended, to: b }] },
        { name: b, transitions: [{ on: go, to: a }] }] }"#;
    game.store(BOSS, text);
    game.init("boss", BOSS).unwrap();
    assert!(matches!(game.only_failure().error, Error::TemplateNotFound { .. }));
    assert_eq!(game.runtime.machine("boss").unwrap().state(), "b");
}

#[test]
fn the_manual_shows_how_to_wait_with_no_children_or_with_a_guard() {
    let (_, text) = include_str!("../../../docs/children.md").split_once("```snbt").unwrap();
    for minions in [0, 1] {
        let text = text.split_once("```").unwrap().0;
        let text = text.replace("minions: 0", &format!("minions: {minions}"));
        let mut game = Game::new();
        game.runtime.bindings_mut().command("summon", move |cx| {
            (0..minions).for_each(|_| cx.fsm.init_child("imp", IMP));
        });
        game.store(IMP, "{ initial: out, states: [{ name: out, final: true }] }");
        game.store(BOSS, &text);
        game.init("boss", BOSS).unwrap();
        game.tick(1);
        assert_eq!(game.runtime.machine("boss").unwrap().state(), "shielded");
        game.runtime.set_var("boss", "hp", 10).unwrap();
        game.tick(1);
        assert_eq!(game.runtime.machine("boss").unwrap().state(), "exposed");
    }
}
