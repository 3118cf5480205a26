//! The interpreter as a player.

use fsm_runtime::template::{Value, snbt};
use fsm_runtime::{Fault, HookError, LoadedMachine, LoadedTemplate, Status};

use crate::chart::{self, Chart};
use crate::play::{Numbers, Player, Position, ages, nth_state};
use crate::recorder::Recorder;
use crate::script::Sent;

pub(crate) struct Loaded<'a> {
    pub(crate) machine: LoadedMachine<Recorder>,
    chart: &'a Chart,
}

pub(crate) fn value(chart: &Chart) -> Value {
    snbt::parse("chart", chart.to_snbt()).unwrap()
}

pub(crate) fn template(chart: &Chart) -> LoadedTemplate<Recorder> {
    LoadedTemplate::new(&value(chart), &Recorder::bindings())
        .unwrap_or_else(|problems| panic!("{problems}\n{}", chart.to_snbt()))
}

impl<'a> Loaded<'a> {
    pub(crate) fn start(chart: &'a Chart, seed: u64, host: &mut Recorder) -> Self {
        Self::start_from(&template(chart), chart, seed, host)
    }

    pub(crate) fn start_from(
        template: &LoadedTemplate<Recorder>,
        chart: &'a Chart,
        seed: u64,
        host: &mut Recorder,
    ) -> Self {
        let started = template.setup().seed(seed).start(host);
        assert_eq!(started.is_err(), started.as_ref().map_or(true, |it| it.fault().is_some()));
        let mut machine = started.unwrap_or_else(|failed| *failed.machine);
        machine.set_observer(host.observer());
        Self { machine, chart }
    }
}

impl Loaded<'_> {
    /// Makes a call, which must fail just if the machine faults in it.
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut LoadedMachine<Recorder>) -> Result<T, HookError>,
    ) -> Option<T> {
        let before = self.machine.fault();
        let outcome = call(&mut self.machine);
        let reported = outcome.as_ref().err().map(|error| *error.downcast_ref::<Fault>().unwrap());
        assert_eq!(reported, self.machine.fault().filter(|_| before.is_none()));
        outcome.ok()
    }
}

impl Player for Loaded<'_> {
    fn tick(&mut self, host: &mut Recorder) {
        self.call(|machine| machine.tick(host));
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        self.call(|machine| machine.advance(ticks, host));
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        let name = &self.chart[nth_state(self.chart, state)].name;
        self.call(|machine| machine.go_to(name, host));
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.call(|machine| machine.emit(signal.named(), host)).unwrap_or(true)
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.machine.can(&signal.named(), host).unwrap()
    }

    fn set(&mut self, name: &str, value: chart::Value, _: &mut Recorder) {
        self.machine.set_var(name, value).unwrap();
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        self.machine.cancel(host).unwrap()
    }

    fn status(&self) -> Status {
        self.machine.status()
    }

    fn position(&self) -> Option<Position> {
        Some(Position {
            leaves: self.machine.leaves().map(String::from).collect(),
            ticks_in_state: self.machine.ticks_in_state(),
            active: ages(self.chart, |name| self.machine.ticks_in(name)),
            ticks_until_due: self.machine.ticks_until_due(),
            numbers: Numbers::of(self.chart, self.machine.view().by_name()),
        })
    }
}
