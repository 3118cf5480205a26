//! A batch of random charts holds `fsm!` to the interpreter.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::{Status, fsm};

use crate::chart::Chart;
use crate::loaded::Loaded;
use crate::play::{Player, Position, ages, assert_same, play};
use crate::recorder::Recorder;
use crate::scheduled::{NAME, Scheduled};
use crate::{generate, script};

const SCRIPTS_PER_CHART: u64 = 4;
const STANDALONE: &str = "standalone";

/// Declares a module with the machine for one chart, and its test.
macro_rules! case {
    ($module:ident, $seed:literal, $text:tt) => {
        mod $module {
            use super::*;

            fsm! { M for Recorder $text }
            player!();

            #[test]
            fn follows_the_interpreter() {
                let chart = &generate::chart($seed);
                compare(chart, $seed, STANDALONE, |seed, host| Standalone {
                    machine: M::setup().seed(seed).start(host),
                    chart,
                });
                compare(chart, $seed, "scheduled", |seed, host| {
                    Scheduled::start(chart, seed, host, |runtime, host| {
                        runtime.init(NAME, M::setup().seed(seed), host).unwrap();
                    })
                });
            }

            #[test]
            #[cfg(feature = "extras")]
            fn is_saved_as_the_interpreter_is() {
                use crate::saved::{Interrupted, cross_over, mirrored};
                use crate::scheduled::USES;
                let chart = &generate::chart($seed);
                let template = &crate::loaded::template(chart);
                compare_once(chart, $seed, STANDALONE, |seed, host| {
                    let player = Standalone { machine: M::setup().seed(seed).start(host), chart };
                    Interrupted(player, |it, _| cross_over(&mut it.machine, template))
                });
                compare_once(chart, $seed, "saved scheduled", |seed, host| {
                    let player = Scheduled::start(chart, seed, host, |runtime, host| {
                        runtime.register_at(USES, M::TEMPLATE);
                        runtime.init(NAME, M::setup().seed(seed), host).unwrap();
                    });
                    mirrored(chart, player)
                });
            }
        }
    };
}

/// A generated machine's operations are inherent methods, so each needs its own implementation.
macro_rules! player {
    () => {
        impl Player for Standalone<'_, M> {
            fn tick(&mut self, host: &mut Recorder) {
                unless_faulting(|| self.machine.observed(host.observer()).tick(host));
            }

            fn emit(&mut self, signal: &str, host: &mut Recorder) -> bool {
                unless_faulting(|| self.machine.observed(host.observer()).emit_named(signal, host))
                    .unwrap_or(true)
            }

            fn cancel(&mut self, host: &mut Recorder) -> bool {
                self.machine.cancel(host)
            }

            fn status(&self) -> Status {
                self.machine.status()
            }

            fn position(&self) -> Option<Position> {
                let states = <MState as fsm_runtime::State>::ALL;
                let find = |name: &str| states.iter().copied().find(|state| state.name() == name);
                assert_eq!(self.machine.leaves().next(), Some(self.machine.state()));
                Some(Position {
                    leaves: self.machine.leaves().map(|leaf| leaf.name().into()).collect(),
                    ticks_in_state: self.machine.ticks_in_state(),
                    active: ages(self.chart, |name| self.machine.ticks_in(find(name)?)),
                    ticks_until_due: self.machine.ticks_until_due(),
                })
            }
        }
    };
}

/// Nothing, if the call panics as a machine on its own does when it faults.
fn unless_faulting<T>(call: impl FnOnce() -> T) -> Option<T> {
    let is_fault = |panic: &dyn Any| {
        panic.downcast_ref::<String>().is_some_and(|it| it.contains("was stopped"))
    };
    let outcome = catch_unwind(AssertUnwindSafe(call));
    outcome.map_err(|panic| assert!(is_fault(&*panic))).ok()
}

struct Standalone<'a, M> {
    machine: M,
    chart: &'a Chart,
}

fn compare<P: Player>(
    chart: &Chart,
    id: u64,
    owner: &str,
    start: impl Fn(u64, &mut Recorder) -> P,
) {
    for seed in id * SCRIPTS_PER_CHART..(id + 1) * SCRIPTS_PER_CHART {
        compare_once(chart, seed, owner, &start);
    }
}

fn compare_once<P: Player>(
    chart: &Chart,
    seed: u64,
    owner: &str,
    start: impl Fn(u64, &mut Recorder) -> P,
) {
    let script = script::script(seed);
    let expected = play(&script, |host| Loaded::start(chart, seed, host));
    if owner == STANDALONE && cfg!(debug_assertions) {
        let faults = Loaded::start(chart, seed, &mut Recorder::default()).machine.fault().is_some();
        assert_eq!(unless_faulting(|| start(seed, &mut Recorder::default())).is_none(), faults);
        if faults {
            return;
        }
    }
    let case = format!("script {seed} on the {owner} machine of\n{}\n", chart.to_snbt());
    assert_same(&play(&script, |host| start(seed, host)), &expected, &case);
}

include!(concat!(env!("OUT_DIR"), "/batch.rs"));
