//! A batch of random charts holds `fsm!` to the interpreter.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::drive::Driver;
use fsm_runtime::{Status, fsm};

use crate::chart::{Chart, HURT, Value};
use crate::loaded::Loaded;
use crate::play::{Numbers, Player, Position, ages, assert_same, nth_state, play};
use crate::recorder::Recorder;
use crate::scheduled::{NAME, Scheduled};
use crate::script::Sent;
use crate::{generate, numbers, script};

const SCRIPTS_PER_CHART: u64 = 4;
const STANDALONE: &str = "standalone";

/// Declares a module with the machine for one chart, and its test.
macro_rules! case {
    ($module:ident, $seed:literal, $text:tt) => {
        mod $module {
            use super::*;

            fsm! { M for Recorder $text }
            player! {
                fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
                    unless_faulting(|| self.machine.observed(host.observer()).emit_named(signal.name, host))
                        .unwrap_or(true)
                }

                fn can(&mut self, _: Sent<'_>, _: &mut Recorder) -> bool {
                    unreachable!("a plain script does not ask")
                }

                fn set(&mut self, _: &str, _: Value, _: &mut Recorder) {
                    unreachable!("a plain chart has no variables")
                }
            }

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
                use crate::interrupted::Interrupted;
                use crate::saved::{cross_over, mirrored};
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

/// The same for a chart with variables.
macro_rules! case_with_numbers {
    ($module:ident, $seed:literal, $text:tt) => {
        #[allow(clippy::self_assignment, reason = "the expressions are random")]
        mod $module {
            use super::*;

            fsm! { M for Recorder { template: $text, inputs: { "heat": |cx| cx.read() } } }
            player! {
                fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
                    unless_faulting(|| self.machine.observed(host.observer()).emit(variant(signal), host))
                        .unwrap_or(true)
                }

                fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
                    self.machine.can(&variant(signal), host)
                }

                fn set(&mut self, name: &str, value: Value, _: &mut Recorder) {
                    let mut vars = self.machine.vars();
                    match (name, value) {
                        ("armed", Value::Bool(it)) => vars.armed = it,
                        ("count", Value::Int(it)) => vars.count = it,
                        ("level", Value::Float(it)) => vars.level = it,
                        _ => unreachable!("`{name}` cannot be {value}"),
                    }
                    self.machine.set_vars(vars);
                }
            }

            fn variant(signal: Sent<'_>) -> MSignal {
                match signal.name {
                    "go" => MSignal::Go,
                    "hit" => MSignal::Hit,
                    "stop" => MSignal::Stop,
                    "wake" => MSignal::Wake,
                    HURT => MSignal::Hurt { damage: signal.damage },
                    other => unreachable!("there is no signal `{other}`"),
                }
            }

            #[test]
            fn follows_the_interpreter() {
                let chart = &numbers::chart($seed);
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
        }
    };
}

/// A generated machine's operations are inherent methods, so each needs its own implementation.
macro_rules! player {
    ($($own:tt)*) => {
        impl Player for Standalone<'_, M> {
            $($own)*

            fn tick(&mut self, host: &mut Recorder) {
                unless_faulting(|| self.machine.observed(host.observer()).tick(host));
            }

            fn advance(&mut self, ticks: u64, host: &mut Recorder) {
                unless_faulting(|| self.machine.observed(host.observer()).advance(ticks, host));
            }

            fn go_to(&mut self, state: usize, host: &mut Recorder) {
                let state = <MState as fsm_runtime::State>::ALL[nth_state(self.chart, state) - 1];
                unless_faulting(|| self.machine.go_to(state, host).unwrap());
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
                // The machine has `var`, `has_tag` and `kept` only if its chart uses them.
                let driver = Driver::from_compiled(self.machine.clone());
                Some(Position {
                    leaves: self.machine.leaves().map(|leaf| leaf.name().into()).collect(),
                    ticks_in_state: self.machine.ticks_in_state(),
                    active: ages(self.chart, |name| self.machine.ticks_in(find(name)?)),
                    ticks_until_due: self.machine.ticks_until_due(),
                    numbers: Numbers::of(self.chart, driver.view().by_name()),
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
    let script =
        if chart.has_numbers() { script::with_numbers(seed) } else { script::script(seed) };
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
include!(concat!(env!("OUT_DIR"), "/numbers.rs"));
