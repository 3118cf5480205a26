//! A machine in a runtime as a player.

use fsm_runtime::{Error, Failures, MachineView, Runtime, Status, Uses};

use crate::chart::{self, Chart};
use crate::loaded;
use crate::play::{Numbers, Player, Position, ages, nth_state};
use crate::recorder::Recorder;
use crate::script::Sent;

pub(crate) const USES: &str = "test:fsm chart";
pub(crate) const NAME: &str = "player";

pub(crate) struct Scheduled<'a> {
    pub(crate) runtime: Runtime<Recorder>,
    chart: &'a Chart,
    status: Status,
}

impl<'a> Scheduled<'a> {
    pub(crate) fn loaded(chart: &'a Chart, seed: u64, host: &mut Recorder) -> Self {
        Self::start(chart, seed, host, |runtime, host| {
            runtime.set_template(USES, loaded::value(chart)).unwrap();
            runtime.init(NAME, Uses::new(USES).seed(seed), host).unwrap();
        })
    }

    /// `init` starts a machine called [`NAME`], at a tick that depends on the seed.
    pub(crate) fn start(
        chart: &'a Chart,
        seed: u64,
        host: &mut Recorder,
        init: impl FnOnce(&mut Runtime<Recorder>, &mut Recorder),
    ) -> Self {
        let (mut runtime, mut observe) =
            (Runtime::with_bindings(Recorder::bindings()), host.observer());
        runtime.set_observer(move |seen| observe(seen.transition));
        (0..seed % 300).for_each(|_| runtime.tick(host).unwrap());
        init(&mut runtime, host);
        let failures = runtime.take_failures();
        let mut player = Self { runtime, chart, status: Status::Running };
        player.update_status(failures);
        player
    }

    fn update_status(&mut self, failures: Failures) {
        for failure in failures {
            let Error::Fault { fault, .. } = failure.error else { panic!("{failure}") };
            self.status = Status::Faulted(fault);
        }
        if self.status.is_running() && !self.runtime.contains(NAME) {
            self.status = Status::Ended;
        }
    }
}

impl Player for Scheduled<'_> {
    fn tick(&mut self, host: &mut Recorder) {
        let failures = self.runtime.tick(host).err().unwrap_or_default();
        self.update_status(failures);
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        let failures = self.runtime.advance(ticks, host).err().unwrap_or_default();
        self.update_status(failures);
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        let sent = self.runtime.go_to(NAME, &*self.chart[nth_state(self.chart, state)].name, host);
        assert_eq!(sent.is_ok(), self.status.is_running());
        let failures = self.runtime.take_failures();
        self.update_status(failures);
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        let taken = self.runtime.emit(NAME, signal.named(), host).unwrap_or(false);
        let failures = self.runtime.take_failures();
        self.update_status(failures);
        taken
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.runtime.can(NAME, &signal.named(), host).unwrap_or(false)
    }

    fn set(&mut self, name: &str, value: chart::Value, _: &mut Recorder) {
        self.runtime.set_var(NAME, name, value).unwrap();
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        let was_running = self.runtime.cancel(NAME, host).is_ok();
        if was_running {
            self.status = Status::Cancelled;
        }
        was_running
    }

    fn status(&self) -> Status {
        self.status
    }

    fn position(&self) -> Option<Position> {
        self.runtime.machine(NAME).ok().map(|machine| position(self.chart, &machine))
    }
}

pub(crate) fn position(chart: &Chart, machine: &MachineView<'_, Recorder>) -> Position {
    Position {
        leaves: machine.leaves().map(String::from).collect(),
        ticks_in_state: machine.ticks_in_state(),
        active: ages(chart, |name| machine.ticks_in(name)),
        ticks_until_due: machine.ticks_until_due(),
        numbers: Numbers::of(chart, **machine),
    }
}
