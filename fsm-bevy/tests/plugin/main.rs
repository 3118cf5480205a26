//! The plugin, as a game uses it.

mod assets;
mod events;
mod game;
mod life;
mod order;
mod scenes;
