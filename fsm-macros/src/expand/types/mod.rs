//! The types around a machine: its states, its signals, its states' `data` and its variables.

mod scenes;
mod signal_fields;
mod signals;
mod state_data;
mod states;
mod variables;
