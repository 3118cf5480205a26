//! What exploring finds, against brute force on random charts, and on charts made to be hard.
//!
//! `FSM_SEEDS=0..20000 cargo test --release --test proofs random -- --nocapture` tries more charts.

mod bounds;
mod budget;
mod characters;
#[expect(dead_code, reason = "these charts have no variables")]
#[path = "../model/chart.rs"]
mod chart;
mod game;
#[path = "../model/generate.rs"]
mod generate;
mod independence;
mod invariants;
#[path = "../model/print.rs"]
mod print;
mod random;
mod random_variables;
mod running;
#[path = "../shared/seeds.rs"]
mod seeds;
mod text;
mod variables;
mod warnings;
