//! A small action game whose rules are statecharts. The README says where to start reading.

mod app;
mod arena;
mod enemies;
mod game;
mod grid;
mod hero;
mod hud;
mod quest;
mod save;
mod screen;
mod session;
mod view;
mod vocabulary;
mod world;

pub use app::App;
pub use enemies::Source;
pub use game::Game;
pub use grid::{Direction, Point};
pub use world::{BRAIN, Body, HERO, Id, Outcome, World};
