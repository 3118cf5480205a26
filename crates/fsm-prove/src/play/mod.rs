//! Playing the whole machine with real clocks and values, and hunting for goals that way.

pub(crate) mod hunt;
pub(crate) mod novelty;
pub(crate) mod player;
pub(crate) mod samples;
pub(crate) mod script;
mod world;
