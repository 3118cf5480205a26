//! Timers, samples and `done` after a change, by way of a save and by way of a reload.

use fsm_runtime::{Bindings, Orphans, Runtime};

use crate::game::parse;

const USES: &str = "test:fsm chart";

#[derive(Default)]
struct World {
    tick: u32,
    log: Vec<String>,
}

type Game = Runtime<World>;

fn game(text: &str) -> Game {
    let mut bindings = Bindings::<World>::new();
    bindings
        .command_with("say", |cx, text: &String| {
            let line = format!("{text}@{}", cx.tick);
            cx.log.push(line);
        })
        .predicate("yes", |_| true)
        .predicate("no", |_| false);
    let mut game = Game::with_bindings(bindings);
    game.set_template(USES, parse(text)).unwrap();
    game
}

/// What is said in ticks 6 to 12, if the template changes after tick 5.
#[track_caller]
fn after_change(old: &str, new: &str) -> String {
    let run = |game: &mut Game, ticks: std::ops::Range<u32>| {
        let mut world = World::default();
        for tick in ticks {
            world.tick = tick;
            game.tick(&mut world).unwrap();
        }
        world.log.join(" ")
    };
    let (mut reloaded, mut restored) = (game(old), game(new));
    reloaded.init("it", USES, &mut World::default()).unwrap();
    run(&mut reloaded, 1..6);
    restored.restore(&reloaded.snapshot().unwrap()).unwrap();
    reloaded.reload_template(USES, parse(new), Orphans::Refuse, &mut World::default()).unwrap();
    let said = run(&mut restored, 6..13);
    assert_eq!(run(&mut reloaded, 6..13), said);
    said
}

/// One state, whose transitions each have a trigger and say a word.
fn state(transitions: &[(&str, &str)]) -> String {
    let each = transitions.iter().map(|(trigger, word)| {
        format!(r#"{{ {trigger}, internal: true, action: "say {word}" }},"#)
    });
    let transitions = each.collect::<Vec<_>>().concat();
    format!(
        "{{ initial: a, endless: true, states: [{{ name: a, transitions: [{transitions}] }}] }}"
    )
}

const REWARD: (&str, &str) = ("after: 2", "reward");
const HINT: (&str, &str) = ("after: 8", "hint");

#[test]
fn a_spent_timer_stays_spent_wherever_it_moves() {
    for old in [state(&[REWARD]), state(&[REWARD, HINT])] {
        assert_eq!(after_change(&old, &state(&[HINT, REWARD])), "hint@8");
    }
}

#[test]
fn a_removed_timer_leaves_nothing_to_the_next() {
    assert_eq!(after_change(&state(&[REWARD, HINT]), &state(&[HINT])), "hint@8");
}

#[test]
fn a_timer_is_known_by_its_name_whatever_else_changes() {
    let new = state(&[HINT, ("name: pay, after: 3", "gold")]);
    assert_eq!(after_change(&state(&[("name: pay, after: 2", "reward")]), &new), "hint@8");
}

#[test]
fn a_tuned_timer_is_known_by_what_it_does() {
    assert_eq!(after_change(&state(&[REWARD]), &state(&[HINT, ("after: 4", "reward")])), "hint@8");
}

#[test]
fn repeats_keep_their_rhythm_when_they_swap_places() {
    let [three, four] = [("every: 3", "three"), ("every: 4", "four")];
    let said = after_change(&state(&[three, four]), &state(&[four, three]));
    assert_eq!(said, "three@6 four@8 three@9 four@12 three@12");
}

#[test]
fn a_sample_follows_its_condition() {
    let [yes, no] = [("becomes: yes", "yes"), ("becomes: no", "no")];
    assert_eq!(after_change(&state(&[yes, no]), &state(&[no, yes])), "");
    assert_eq!(after_change(&state(&[no]), &state(&[yes, no])), "yes@6");
}

#[test]
fn a_sample_outlives_the_name_of_a_state_that_it_watches() {
    let watch = |other: &str| {
        format!(
            r#"{{ initial: a, endless: true, states: [
                {{ name: a, transitions: [
                    {{ becomes: {{ not: {{ in: {other} }} }}, internal: true, action: "say awake" }},
                    {{ on: doze, to: {other} }}] }},
                {{ name: {other}, transitions: [{{ on: wake, to: a }}] }}] }}"#
        )
    };
    assert_eq!(after_change(&watch("dozing"), &watch("asleep")), "");
}

#[test]
fn a_state_that_is_left_complete_takes_its_done() {
    let quest = |step: &str| {
        format!(
            r#"{{ initial: quest, states: [
                {{ name: quest, initial: first, transitions: [{{ condition: done, to: over }}], states: [
                    {{ name: first, transitions: [{{ after: 1, to: second }}] }}, {step}] }},
                {{ name: over, on_enter: "say over", final: true }}] }}"#
        )
    };
    let old = quest(
        "{ name: second, transitions: [{ on: go, to: third }] }, { name: third, final: true }",
    );
    assert_eq!(after_change(&old, &quest("{ name: second, final: true }")), "over@6");
}
