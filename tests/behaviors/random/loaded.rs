//! Random trees in the interpreter, against the model.

use std::num::NonZeroU32;

use fsm_runtime::{LoadedMachine, Orphans};

use super::generate;
use super::naive::{Model, assert_follows_model};
use super::play::{Line, assert_same, play, undisturbed};
use super::players::{PERIOD, Pooled, alone, any_format, mispredict, pooled, runtime, template};
use crate::script::Script;
use crate::seeds::seeds;
use crate::text::{USES, parse};

fn assert_pooled_follow_model(
    default: std::ops::Range<u64>,
    disturb: impl Fn(&str, &mut Pooled, &mut Script),
) {
    for seed in seeds(default) {
        let chart = &generate::chart(seed);
        let (start, text) = (|it: &mut _| pooled(runtime(chart), it), chart.to_snbt());
        let played = play(seed, start, |runtime, script| disturb(&text, runtime, script));
        assert_follows_model(chart, seed, &played);
    }
}

#[test]
fn a_standalone_machine_follows_the_model() {
    for seed in seeds(0..120) {
        let chart = &generate::chart(seed);
        let played = play(seed, |script| alone(&template(chart), script), undisturbed);
        assert_follows_model(chart, seed, &played);
    }
}

#[test]
fn a_machine_in_a_runtime_follows_the_model() {
    assert_pooled_follow_model(200..240, |_, _, _| ());
}

#[test]
fn with_a_period_trees_step_on_their_turn_and_count_every_tick() {
    for seed in seeds(300..330) {
        let (chart, period) = (&generate::chart(seed), u64::from(PERIOD));
        let mut slow = runtime(chart);
        slow.set_period(USES, NonZeroU32::new(PERIOD).unwrap());
        let played = play(seed, |script| pooled(slow, script), undisturbed);

        let mut ticks = (1..).zip(played.iter().filter(|moment| moment.0 == Line::Tick));
        let (turn, _) =
            ticks.find(|(_, it)| it.1.iter().any(|call| call.starts_with("tick"))).unwrap();
        let model = |script: &mut Script| {
            let mut model = Model::start(chart, script);
            model.turns = (period, turn % period);
            model
        };
        assert_same(chart, seed, &played, &play(seed, model, undisturbed));
    }
}

#[test]
fn restoring_a_standalone_machine_changes_nothing() {
    for seed in seeds(400..430) {
        let chart = &generate::chart(seed);
        let template = &template(chart);
        let restore = |machine: &mut LoadedMachine<Script>, script: &mut Script| {
            let save = any_format(script).carry(&machine.snapshot(USES).unwrap());
            *machine = template.restore(&save).unwrap().clone();
            machine.set_node_observer(script.observer());
        };
        assert_follows_model(chart, seed, &play(seed, |it| alone(template, it), restore));
    }
}

#[test]
fn restoring_a_runtime_changes_nothing() {
    assert_pooled_follow_model(500..520, |_, runtime, script| {
        let checksum = runtime.checksum().unwrap();
        runtime.restore(&any_format(script).carry(&runtime.snapshot().unwrap())).unwrap();
        assert_eq!(runtime.checksum().unwrap(), checksum);
    });
}

#[test]
fn rolling_back_changes_nothing() {
    assert_pooled_follow_model(600..630, |_, runtime, script| mispredict(runtime, script));
}

#[test]
fn reloading_beside_a_new_tree_changes_nothing() {
    let newcomer =
        "initial: flat, states: [{ name: new, behavior: { cooldown: 2, do: { wait: 1 } } },";
    assert_pooled_follow_model(700..706, |text, runtime, script| {
        let shifted = text.replace("initial: flat, states: [", newcomer);
        let text = if script.time.is_multiple_of(2) { text } else { &shifted };
        runtime.reload_template(USES, parse(text), Orphans::Refuse, script).unwrap();
    });
}
