//! What the screen's chart can do to the game, and what the player is told of it.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::game::Game;
use crate::hero::HeroSignal;

const REWIND_TICKS_PER_FRAME: usize = 3;

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) game: Game,
    pub(crate) save_path: PathBuf,
    /// The latest news or error.
    pub(crate) notice: Result<String>,
}

impl Session {
    pub(crate) fn control(&mut self, signal: HeroSignal) {
        let result = self.game.control(signal);
        self.show_error(result);
    }

    pub(crate) fn play(&mut self) {
        if self.game.world().outcome.is_none() {
            let result = self.game.tick();
            self.show_error(result);
        }
    }

    pub(crate) fn rewind(&mut self) {
        self.game.rewind(REWIND_TICKS_PER_FRAME);
    }

    pub(crate) fn restart(&mut self) {
        self.notice = self.game.restart().map(|()| String::new());
    }

    pub(crate) fn save(&mut self) {
        let path = self.save_path.display();
        let result =
            self.game.save(&self.save_path).with_context(|| format!("cannot save to {path}"));
        self.notice = result.map(|()| format!("Saved to {path}"));
    }

    pub(crate) fn load(&mut self) {
        let path = self.save_path.display();
        let result = self.game.load(&self.save_path).with_context(|| format!("cannot load {path}"));
        self.notice = result.map(|()| format!("Loaded {path}"));
    }

    pub(crate) fn poll_files(&mut self) {
        match self.game.poll_files() {
            Ok(news) if news.is_empty() => {}
            Ok(news) => self.notice = Ok(news.join("\n")),
            Err(error) => self.notice = Err(error.context("the old enemies run on")),
        }
    }

    fn show_error(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notice = Err(error);
        }
    }
}
