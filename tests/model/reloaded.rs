//! A machine that is reloaded before every call cannot be told from one that never is.

use fsm_runtime::template::{Compound, Field, Storage, Value};
use fsm_runtime::{Orphans, Status};

use crate::chart::{self, Chart};
use crate::naive::Model;
use crate::play::{Player, Position, assert_same, play};
use crate::recorder::Recorder;
use crate::scheduled::{Scheduled, USES};
use crate::script::Sent;
use crate::seeds::seeds;
use crate::{generate, loaded, script};

struct Reloaded<'a> {
    player: Scheduled<'a>,
    /// The second has another state in front, so that every state has another number.
    versions: [Value; 2],
}

impl<'a> Reloaded<'a> {
    fn start(chart: &'a Chart, seed: u64, host: &mut Recorder) -> Self {
        let (mut storage, original) = (Storage::default(), loaded::value(chart));
        let (template, states) = (USES.parse().unwrap(), format!("{USES}.states").parse().unwrap());
        storage.set(&template, original.clone()).unwrap();
        storage
            .prepend(&states, [Compound::from_iter([Field::new("name", "newcomer")]).into()])
            .unwrap();
        let shifted = storage.get(&template).unwrap().into_owned();
        Self { player: Scheduled::loaded(chart, seed, host), versions: [original, shifted] }
    }

    fn reloaded(&mut self, host: &mut Recorder) -> &mut Scheduled<'a> {
        self.versions.reverse();
        let next = self.versions[0].clone();
        self.player.runtime.reload_template(USES, next, Orphans::Refuse, host).unwrap();
        &mut self.player
    }
}

impl Player for Reloaded<'_> {
    fn tick(&mut self, host: &mut Recorder) {
        self.reloaded(host).tick(host);
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        self.reloaded(host).advance(ticks, host);
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        self.reloaded(host).go_to(state, host);
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.reloaded(host).emit(signal, host)
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.reloaded(host).can(signal, host)
    }

    fn set(&mut self, name: &str, value: chart::Value, host: &mut Recorder) {
        self.reloaded(host).set(name, value, host);
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        self.reloaded(host).cancel(host)
    }

    fn status(&self) -> Status {
        self.player.status()
    }

    fn position(&self) -> Option<Position> {
        self.player.position()
    }
}

#[test]
fn reloading_changes_nothing_for_states_that_stay() {
    for seed in seeds(0..25) {
        let (chart, script) = (generate::chart(seed), script::script(seed));
        let expected = play(&script, |host| Model::start(&chart, seed, host));
        let reloaded = play(&script, |host| Reloaded::start(&chart, seed, host));
        assert_same(&reloaded, &expected, &format!("seed {seed}:\n{}\n", chart.to_snbt()));
    }
}
