//! A machine that is reloaded before every call cannot be told from one that never is.

use fsm_runtime::Orphans;
use fsm_runtime::template::{Compound, Field, Storage, Value};

use crate::chart::Chart;
use crate::interrupted::Interrupted;
use crate::naive::Model;
use crate::play::{Player, assert_same, play};
use crate::recorder::Recorder;
use crate::scheduled::{Scheduled, USES};
use crate::script::Line;
use crate::seeds::seeds;
use crate::{generate, loaded, numbers, script};

/// The template with another state in front, so that every state has another number.
fn shifted(original: Value) -> Value {
    let mut storage = Storage::default();
    let (template, states) = (USES.parse().unwrap(), format!("{USES}.states").parse().unwrap());
    let newcomer = Compound::from_iter([Field::new("name", "newcomer")]);
    storage.set(&template, original).unwrap();
    storage.prepend(&states, [newcomer.into()]).unwrap();
    storage.get(&template).unwrap().into_owned()
}

/// Changes between the chart and its shifted version, before each call.
fn reloaded<'a>(chart: &Chart, player: Scheduled<'a>) -> impl Player + use<'a> {
    let mut versions = [loaded::value(chart), shifted(loaded::value(chart))];
    Interrupted(
        player,
        move |Scheduled { runtime, .. }: &mut Scheduled<'_>, host: &mut Recorder| {
            versions.reverse();
            runtime.reload_template(USES, versions[0].clone(), Orphans::Refuse, host).unwrap();
        },
    )
}

#[test]
fn reloading_changes_nothing_for_states_that_stay() {
    compare_with_model(generate::chart, script::script);
}

#[test]
fn reloading_changes_nothing_for_variables_and_kept_signals() {
    compare_with_model(numbers::chart, script::with_numbers);
}

fn compare_with_model(chart: fn(u64) -> Chart, script: fn(u64) -> Vec<Line>) {
    for seed in seeds(0..25) {
        let (chart, script) = (chart(seed), script(seed));
        let expected = play(&script, |host| Model::start(&chart, seed, host));
        let played = play(&script, |host| reloaded(&chart, Scheduled::loaded(&chart, seed, host)));
        assert_same(&played, &expected, &format!("seed {seed}:\n{}\n", chart.to_snbt()));
    }
}
