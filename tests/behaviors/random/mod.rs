//! Random trees in both engines, against a naive model.

mod chart;
mod compiled;
mod generate;
mod loaded;
mod naive;
mod play;
mod players;
pub(crate) mod print;
mod proofs;
