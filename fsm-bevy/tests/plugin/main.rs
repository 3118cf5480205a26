//! The plugin, as a game uses it.

mod assets;
#[cfg(feature = "behavior")]
mod behaviors;
mod children;
mod context;
mod crowds;
mod events;
mod game;
#[cfg(feature = "inspect")]
mod inspector;
mod life;
mod messages;
mod moving;
mod order;
#[cfg(feature = "inspect")]
mod page;
mod requests;
mod rollback;
mod scenes;
mod schedules;
mod state_components;
mod variables;
mod vocabulary;
