//! The runtime, as a game uses it.

mod bindings;
mod entities;
mod game;
mod names;
mod observer;
mod placing;
mod requests;
mod store;
