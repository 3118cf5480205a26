//! The plugin, as a game uses it.

mod assets;
#[cfg(feature = "behavior")]
mod behaviors;
mod children;
mod crowds;
mod events;
mod game;
#[cfg(feature = "inspect")]
mod inspector;
mod life;
mod order;
#[cfg(feature = "inspect")]
mod page;
mod scenes;
mod variables;
mod vocabulary;
