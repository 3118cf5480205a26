//! A batch of random trees in `fsm!`, against the model.

use fsm_runtime::save::Save;
use fsm_runtime::{Runtime, fsm};

use super::generate;
use super::naive::assert_follows_model;
use super::play::{Line, Player, Position, play, undisturbed};
use super::players::{Pooled, any_format, mispredict, pooled, runtime, template};
use crate::script::Script;
use crate::text::USES;

const SCRIPTS_PER_CHART: u64 = 6;

/// Declares a module with the machine for one chart, and its tests.
macro_rules! case {
    ($module:ident, $seed:literal, $text:tt) => {
        mod $module {
            use super::*;

            fsm! {
                M for Script {
                    template: $text,
                    commands: { "act"(u32): |cx, it| cx.act(*it), "note"(str): |cx, it| cx.note(it) },
                    predicates: { "is"(u32): |cx, it| cx.is(*it) },
                    inputs: { "read"(u32): |cx, it| cx.read(*it) },
                }
            }

            impl Player for M {
                fn play(&mut self, line: Line, script: &mut Script) {
                    let mut observer = script.observer();
                    let mut machine = self.observed(|_| ()).with_node_observer(&mut observer);
                    match line {
                        Line::Tick => machine.tick(script),
                        Line::Emit(signal) => _ = machine.emit_named(signal, script),
                        Line::Cancel => assert!(machine.cancel(script)),
                        Line::Away => {}
                    }
                }

                fn position(&self) -> Position {
                    Position::new(self.leaves().map(|leaf| leaf.name()), self.running_nodes())
                }
            }

            #[test]
            fn follows_the_model_on_its_own() {
                on_its_own($seed, |script| M::setup().seed(script.seed).start(script));
            }

            #[test]
            fn follows_the_model_in_a_runtime() {
                in_a_runtime($seed, |runtime| runtime.register_at(USES, M::TEMPLATE));
            }
        }
    };
}

/// Every other play crosses to the interpreter and back.
fn on_its_own<M: Player + Save + PartialEq>(id: u64, start: fn(&mut Script) -> M) {
    let chart = &generate::chart(id);
    let loaded = template(chart);
    let cross_over = |machine: &mut M, script: &mut Script| {
        let save = any_format(script).carry(&machine.snapshot().unwrap());
        let again = loaded.restore(&save).unwrap().snapshot(save.template()).unwrap();
        let restored = M::restore(&again).unwrap();
        assert!(restored == *machine, "{save:?}");
        *machine = restored;
    };
    for seed in (0..SCRIPTS_PER_CHART).step_by(2) {
        assert_follows_model(chart, seed, &play(seed, start, undisturbed));
        assert_follows_model(chart, seed + 1, &play(seed + 1, start, cross_over));
    }
}

fn in_a_runtime(id: u64, register: fn(&mut Pooled)) {
    let chart = &generate::chart(id);
    let mut mirror = runtime(chart);
    let mut disturb = |runtime: &mut Pooled, script: &mut Script| {
        mispredict(runtime, script);
        mirror.restore(&runtime.snapshot().unwrap()).unwrap();
        assert_eq!(mirror.checksum().unwrap(), runtime.checksum().unwrap());
        runtime.restore(&mirror.snapshot().unwrap()).unwrap();
    };
    for seed in 0..SCRIPTS_PER_CHART / 2 {
        let mut compiled = Runtime::new();
        register(&mut compiled);
        assert_follows_model(chart, seed, &play(seed, |it| pooled(compiled, it), &mut disturb));
    }
}

include!(concat!(env!("OUT_DIR"), "/trees.rs"));
