//! The machine's own type: its methods, its traits, its docs and its constant tables.

mod api;
mod compiled;
mod docs;
mod persist;
mod shape;
mod trees;
