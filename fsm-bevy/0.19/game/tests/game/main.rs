//! What a game does with the plugin.

mod assets;
mod rollback;
