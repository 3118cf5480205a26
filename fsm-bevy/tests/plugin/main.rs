//! The plugin, as a game uses it.

mod assets;
#[cfg(feature = "behavior")]
mod behaviors;
mod events;
mod game;
mod life;
mod order;
mod scenes;
