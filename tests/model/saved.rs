//! A machine that is saved and restored before every call cannot be told from one that never is.

use fsm_runtime::save::Save;
use fsm_runtime::{LoadedTemplate, Runtime, Status};

use crate::chart::{self, Chart};
use crate::loaded::{self, Loaded};
use crate::naive::Model;
use crate::play::{Player, Position, assert_same, play};
use crate::recorder::Recorder;
use crate::scheduled::{Scheduled, USES};
use crate::script::Sent;
use crate::seeds::seeds;
use crate::{generate, script};

/// A player, and what is done to it before each call.
pub(crate) struct Interrupted<P, F: FnMut(&mut P, &Recorder)>(pub(crate) P, pub(crate) F);

impl<P, F: FnMut(&mut P, &Recorder)> Interrupted<P, F> {
    fn interrupted(&mut self, host: &Recorder) -> &mut P {
        (self.1)(&mut self.0, host);
        &mut self.0
    }
}

impl<P: Player, F: FnMut(&mut P, &Recorder)> Player for Interrupted<P, F> {
    fn tick(&mut self, host: &mut Recorder) {
        self.interrupted(host).tick(host);
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        self.interrupted(host).advance(ticks, host);
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        self.interrupted(host).go_to(state, host);
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.interrupted(host).emit(signal, host)
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.interrupted(host).can(signal, host)
    }

    fn set(&mut self, name: &str, value: chart::Value, host: &mut Recorder) {
        self.interrupted(host).set(name, value, host);
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        self.interrupted(host).cancel(host)
    }

    fn status(&self) -> Status {
        self.0.status()
    }

    fn position(&self) -> Option<Position> {
        self.0.position()
    }
}

/// Takes a compiled machine to the interpreter and back.
pub(crate) fn cross_over<M: Save + PartialEq>(machine: &mut M, loaded: &LoadedTemplate<Recorder>) {
    let save = machine.snapshot().unwrap();
    let again = loaded.restore(&save).unwrap().snapshot(save.template()).unwrap();
    assert_eq!(again, save);
    let restored = M::restore(&again).unwrap();
    assert!(restored == *machine, "{save:?}");
    *machine = restored;
}

/// Takes the runtime, before each call, to one that has the chart loaded, and back.
pub(crate) fn mirrored<'a>(chart: &Chart, player: Scheduled<'a>) -> impl Player + use<'a> {
    let mut mirror = Runtime::<Recorder>::with_bindings(Recorder::bindings());
    mirror.set_template(USES, loaded::value(chart)).unwrap();
    Interrupted(player, move |Scheduled { runtime, .. }: &mut Scheduled<'_>, _: &Recorder| {
        mirror.restore(&runtime.snapshot().unwrap()).unwrap();
        assert_eq!(mirror.checksum().unwrap(), runtime.checksum().unwrap());
        runtime.restore(&mirror.snapshot().unwrap()).unwrap();
    })
}

#[test]
fn saving_and_restoring_changes_nothing() {
    for seed in seeds(40..55) {
        let (chart, script) = (generate::chart(seed), script::script(seed));
        let case = format!("seed {seed}:\n{}\n", chart.to_snbt());
        let expected = play(&script, |host| Model::start(&chart, seed, host));

        let template = loaded::template(&chart);
        let restore = |Loaded { machine, .. }: &mut Loaded<'_>, host: &Recorder| {
            *machine = template.restore(&machine.snapshot(USES).unwrap()).unwrap();
            machine.set_observer(host.observer());
        };
        let alone = play(&script, |host| Interrupted(Loaded::start(&chart, seed, host), restore));
        assert_same(&alone, &expected, &format!("the standalone machine of {case}"));

        let pooled = play(&script, |host| mirrored(&chart, Scheduled::loaded(&chart, seed, host)));
        assert_same(&pooled, &expected, &format!("the scheduled machine of {case}"));
    }
}
