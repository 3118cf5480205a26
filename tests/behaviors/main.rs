//! Behavior trees, utility, planning, tasks and blackboards.
//!
//! `FSM_SEEDS=0..20000 cargo test --release --test behaviors random` tries more trees.
//! `FSM_BATCH=6..40` does the same for those that are compiled.

mod blackboards;
mod champion;
mod chart;
mod compiled;
#[path = "../saves/formats.rs"]
mod formats;
mod generate;
mod interruptions;
mod naive;
mod plans;
mod play;
mod players;
mod print;
mod proofs;
mod random;
mod rust;
mod saves;
mod script;
mod subtrees;
mod tasks;
mod text;
mod utility;

use std::ops::Range;

fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("FSM_SEEDS") else { return default };
    let parse = |(start, end): (&str, &str)| Some(start.parse().ok()?..end.parse().ok()?);
    range.split_once("..").and_then(parse).expect("FSM_SEEDS is a range, such as 0..1000")
}
