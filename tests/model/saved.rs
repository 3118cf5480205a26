//! A machine that is saved and restored before every call cannot be told from one that never is.

use fsm_runtime::save::Save;
use fsm_runtime::{LoadedTemplate, Runtime};

use crate::chart::Chart;
use crate::interrupted::Interrupted;
use crate::loaded::{self, Loaded};
use crate::naive::Model;
use crate::play::{Player, assert_same, play};
use crate::recorder::Recorder;
use crate::scheduled::{Scheduled, USES};
use crate::script::Line;
use crate::seeds::seeds;
use crate::{generate, numbers, script};

/// Takes a compiled machine to the interpreter and back.
pub(crate) fn cross_over<M: Save + PartialEq>(machine: &mut M, loaded: &LoadedTemplate<Recorder>) {
    let save = machine.snapshot().unwrap();
    let again = loaded.restore(&save).unwrap().snapshot(save.template()).unwrap();
    assert_eq!(again, save);
    let restored = M::restore(&again).unwrap();
    assert!(restored == *machine, "{save:?}");
    *machine = restored;
}

/// Saves the machine and restores it, before each call.
pub(crate) fn restored(template: &LoadedTemplate<Recorder>, player: Loaded<'_>) -> impl Player {
    Interrupted(player, |Loaded { machine, .. }: &mut Loaded<'_>, host: &mut Recorder| {
        *machine = template.restore(&machine.snapshot(USES).unwrap()).unwrap();
        machine.set_observer(host.observer());
    })
}

/// Takes the runtime, before each call, to one that has the chart loaded, and back.
pub(crate) fn mirrored<'a>(chart: &Chart, player: Scheduled<'a>) -> impl Player + use<'a> {
    let mut mirror = Runtime::<Recorder>::with_bindings(Recorder::bindings());
    mirror.set_template(USES, loaded::value(chart)).unwrap();
    Interrupted(player, move |Scheduled { runtime, .. }: &mut Scheduled<'_>, _: &mut Recorder| {
        mirror.restore(&runtime.snapshot().unwrap()).unwrap();
        assert_eq!(mirror.checksum().unwrap(), runtime.checksum().unwrap());
        runtime.restore(&mirror.snapshot().unwrap()).unwrap();
    })
}

#[test]
fn saving_and_restoring_changes_nothing() {
    compare_with_model(generate::chart, script::script);
}

#[test]
fn saving_and_restoring_changes_nothing_with_numbers() {
    compare_with_model(numbers::chart, script::with_numbers);
}

fn compare_with_model(chart: fn(u64) -> Chart, script: fn(u64) -> Vec<Line>) {
    for seed in seeds(40..55) {
        let (chart, script) = (chart(seed), script(seed));
        let case = format!("seed {seed}:\n{}\n", chart.to_snbt());
        let expected = play(&script, |host| Model::start(&chart, seed, host));

        let template = loaded::template(&chart);
        let alone = play(&script, |host| restored(&template, Loaded::start(&chart, seed, host)));
        assert_same(&alone, &expected, &format!("the standalone machine of {case}"));

        let pooled = play(&script, |host| mirrored(&chart, Scheduled::loaded(&chart, seed, host)));
        assert_same(&pooled, &expected, &format!("the scheduled machine of {case}"));
    }
}
