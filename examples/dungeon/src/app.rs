//! Turns keys into signals. The terminal and the tests both play through this.

use std::path::PathBuf;

use ratatui::crossterm::event::KeyCode;

use crate::game::Game;
use crate::hero::HeroSignal;
use crate::screen::{Screen, ScreenSignal, ScreenState};
use crate::session::Session;

/// A game with its menu. A reference to it is a ratatui widget.
#[derive(Debug)]
pub struct App {
    pub(crate) screen: Screen,
    pub(crate) session: Session,
}

impl App {
    /// Plays `game`, and keeps its save at `save_path`.
    #[must_use]
    pub fn new(game: Game, save_path: PathBuf) -> Self {
        let mut session = Session { game, save_path, notice: Ok(String::new()) };
        Self { screen: Screen::start(&mut session), session }
    }

    /// The game as it stands.
    #[must_use]
    pub fn game(&self) -> &Game {
        &self.session.game
    }

    /// False once the player has quit.
    #[must_use]
    pub fn is_running(&self) -> bool {
        self.screen.is_running()
    }

    /// Handles a key at once.
    pub fn press(&mut self, key: KeyCode) {
        if self.screen.is_in(ScreenState::Playing)
            && let Some(signal) = hero_signal(key)
        {
            self.session.control(signal);
        } else if let Some(signal) = screen_signal(key) {
            self.screen.emit(signal, &mut self.session);
        }
    }

    /// Runs one frame.
    pub fn tick(&mut self) {
        self.session.poll_files();
        self.session.game.answer_inspector();
        self.screen.tick(&mut self.session);
    }
}

fn hero_signal(key: KeyCode) -> Option<HeroSignal> {
    Some(match key {
        KeyCode::Up | KeyCode::Char('w') => HeroSignal::Walk { x: 0, y: -1 },
        KeyCode::Down | KeyCode::Char('s') => HeroSignal::Walk { x: 0, y: 1 },
        KeyCode::Left | KeyCode::Char('a') => HeroSignal::Walk { x: -1, y: 0 },
        KeyCode::Right | KeyCode::Char('d') => HeroSignal::Walk { x: 1, y: 0 },
        KeyCode::Char('j' | 'x') => HeroSignal::Attack,
        KeyCode::Char('k' | 'c') => HeroSignal::Throw,
        KeyCode::Char(' ') => HeroSignal::Dodge,
        KeyCode::Char('e') => HeroSignal::Drink,
        _ => return None,
    })
}

fn screen_signal(key: KeyCode) -> Option<ScreenSignal> {
    Some(match key {
        KeyCode::Up | KeyCode::Char('w') => ScreenSignal::Up,
        KeyCode::Down | KeyCode::Char('s') => ScreenSignal::Down,
        KeyCode::Enter => ScreenSignal::Choose,
        KeyCode::Esc | KeyCode::Char('p') => ScreenSignal::Pause,
        KeyCode::Char('r') => ScreenSignal::Rewind,
        _ => return None,
    })
}
