//! The runtime, as a game uses it.

mod bindings;
mod bookshelf;
mod children;
mod compiled;
mod contexts;
mod disk;
mod driver;
mod entities;
mod faults;
mod game;
mod imports;
mod names;
mod observer;
mod placing;
mod reload;
mod requests;
mod store;
mod variables;
mod vocabulary;
