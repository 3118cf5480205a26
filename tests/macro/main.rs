//! `fsm!` as a Rust programmer meets it.

mod actions;
mod attributes;
#[cfg(feature = "extras")]
mod behaviors;
mod conditional;
mod contexts;
mod data;
mod delays;
mod existing_enums;
mod export;
mod footprint;
mod futures;
mod generics;
mod hygiene;
mod include;
mod jumps;
mod names;
mod ownership;
mod parts;
mod payloads;
mod placing;
mod state_data;
mod stays;
mod text;
#[cfg(feature = "extras")]
mod ticker;
mod variables;

/// A context that hooks write their story into.
type Log = Vec<String>;
