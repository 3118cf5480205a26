//! Random charts and scripts hold the interpreter to a naive model of the language, and `fsm!` to
//! the interpreter.
//!
//! `FSM_SEEDS=0..100000 cargo test --release --test model` tries other seeds, or more of them.
//! `FSM_BATCH=40..200` does the same for the charts that are compiled.

mod chart;
#[cfg(feature = "extras")]
mod chosen;
mod compiled;
mod crowd;
#[cfg(feature = "extras")]
mod drawn;
mod generate;
mod interrupted;
mod loaded;
mod naive;
mod numbers;
mod parts;
mod play;
mod print;
mod recorder;
mod reloaded;
#[cfg(feature = "extras")]
mod saved;
mod scheduled;
mod script;
#[path = "../shared/seeds.rs"]
mod seeds;

use crate::chart::Chart;
use crate::loaded::Loaded;
use crate::naive::Model;
use crate::play::{assert_no_early_delay, assert_same, play};
use crate::scheduled::Scheduled;
use crate::script::Line;
use crate::seeds::seeds;

#[test]
fn the_interpreter_follows_the_model() {
    compare_with_model(generate::chart, script::script);
}

#[test]
fn the_interpreter_follows_the_model_with_numbers() {
    compare_with_model(numbers::chart, script::with_numbers);
}

fn compare_with_model(chart: fn(u64) -> Chart, script: fn(u64) -> Vec<Line>) {
    for seed in seeds(0..200) {
        let (chart, script) = (chart(seed), script(seed));
        let case = format!("seed {seed}:\n{}\n", chart.to_snbt());
        let expected = play(&script, |host| Model::start(&chart, seed, host));

        let standalone = play(&script, |host| Loaded::start(&chart, seed, host));
        assert_same(&standalone, &expected, &format!("the standalone machine of {case}"));
        assert_no_early_delay(&standalone, &case);

        let scheduled = play(&script, |host| Scheduled::loaded(&chart, seed, host));
        assert_same(&scheduled, &expected, &format!("the scheduled machine of {case}"));
    }
}
