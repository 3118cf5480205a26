//! `fsm!` as a Rust programmer meets it.

mod actions;
mod attributes;
#[cfg(feature = "extras")]
mod behaviors;
mod contexts;
mod data;
mod delays;
mod export;
mod footprint;
mod generics;
mod hygiene;
mod include;
mod names;
mod parts;
mod payloads;
mod placing;
mod state_data;
mod stays;
mod text;
mod variables;

/// A context that hooks write their story into.
type Log = Vec<String>;
