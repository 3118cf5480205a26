//! Snapshots, migration, checksums, rollback and replay.
//!
//! `FSM_SEEDS=0..5000 cargo test --test saves simulation` runs the simulation for longer.

mod changes;
mod checksum;
mod damage;
mod data;
mod fixtures;
#[path = "../shared/formats.rs"]
mod formats;
mod game;
mod growth;
mod machines;
mod maps;
mod migration;
mod old_versions;
mod recorded_numbers;
mod replay;
mod runtimes;
mod scene;
#[path = "../shared/seeds.rs"]
mod seeds;
mod shapes;
mod simulation;
mod timers;
mod variable_changes;
mod variables;
