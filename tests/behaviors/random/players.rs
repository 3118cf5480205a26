//! Loaded machines and runtimes as players.

use fsm_runtime::{LoadedMachine, LoadedTemplate, Runtime, Uses};

use super::chart::Chart;
use super::play::{Line, Player, Position};
use crate::formats::Format;
use crate::script::Script;
use crate::text::{USES, load, parse};

pub(crate) type Pooled = Runtime<Script, u8>;

pub(crate) const PLAYER: (u8, &str) = (1, "player");

/// A suspension lasts a whole number of these.
pub(crate) const PERIOD: u32 = 3;

pub(crate) fn template(chart: &Chart) -> LoadedTemplate<Script> {
    load(&chart.to_snbt(), &Script::bindings())
}

pub(crate) fn alone(
    template: &LoadedTemplate<Script>,
    script: &mut Script,
) -> LoadedMachine<Script> {
    let mut machine = template.setup().seed(script.seed).start(script).unwrap();
    machine.set_node_observer(script.observer());
    machine
}

pub(crate) fn runtime(chart: &Chart) -> Pooled {
    let mut runtime = Runtime::with_bindings(Script::bindings());
    runtime.set_template(USES, parse(&chart.to_snbt())).unwrap();
    runtime
}

/// Starts the machine at a tick that depends on the seed.
pub(crate) fn pooled(mut runtime: Pooled, script: &mut Script) -> Pooled {
    let mut observe = script.observer();
    runtime.set_node_observer(move |seen| observe(seen.event));
    (0..script.seed % 50).for_each(|_| runtime.tick(script).unwrap());
    runtime.init_as(PLAYER.0, PLAYER.1, Uses::new(USES).seed(script.seed), script).unwrap();
    runtime
}

impl Player for LoadedMachine<Script> {
    fn play(&mut self, line: Line, script: &mut Script) {
        match line {
            Line::Tick => self.tick(script).unwrap(),
            Line::Emit(signal) => _ = self.emit(signal, script).unwrap(),
            Line::Cancel => assert!(self.cancel(script).unwrap()),
            Line::Away => {}
        }
    }

    fn position(&self) -> Position {
        Position::new(self.leaves(), self.running_nodes())
    }
}

impl Player for Pooled {
    fn play(&mut self, line: Line, script: &mut Script) {
        match line {
            Line::Tick => self.tick(script).unwrap(),
            Line::Emit(signal) => _ = self.emit(PLAYER, signal, script).unwrap(),
            Line::Cancel => self.cancel(PLAYER, script).unwrap(),
            Line::Away => {
                self.suspend_entity(&PLAYER.0);
                (0..PERIOD).for_each(|_| self.tick(script).unwrap());
                if script.time.is_multiple_of(2) {
                    self.restore(&self.snapshot().unwrap()).unwrap();
                }
                self.resume_entity(&PLAYER.0);
            }
        }
    }

    fn position(&self) -> Position {
        let machine = self.machine(PLAYER).unwrap();
        Position::new(machine.leaves(), machine.running_nodes())
    }
}

pub(crate) fn any_format(script: &Script) -> Format {
    Format::ALL[usize::try_from(script.time).unwrap() % Format::ALL.len()]
}

/// Plays on for a while, and then takes that back.
pub(crate) fn mispredict(runtime: &mut Pooled, script: &mut Script) {
    let (checkpoint, checksum) = (runtime.checkpoint().unwrap(), runtime.checksum().unwrap());
    for line in [Line::Tick, Line::Emit("go"), Line::Tick, Line::Tick] {
        runtime.play(line, script);
    }
    script.take_log();
    runtime.roll_back(&checkpoint);
    assert_eq!(runtime.checksum().unwrap(), checksum);
}
