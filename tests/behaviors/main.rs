//! Behavior trees, utility, planning, tasks and blackboards.
//!
//! `FSM_SEEDS=0..20000 cargo test --release --test behaviors random` tries more trees.
//! `FSM_BATCH=6..40` does the same for those that are compiled.

mod blackboards;
mod champion;
#[path = "../shared/formats.rs"]
mod formats;
mod interruptions;
mod plans;
mod proofs;
mod random;
mod rust;
mod saves;
mod script;
#[path = "../shared/seeds.rs"]
mod seeds;
mod subtrees;
mod tasks;
mod text;
mod utility;
