//! Scripts of keys, and a folder to play them in.

mod bot;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use dungeon::{App, BRAIN, Game, HERO, Source, World};
use ratatui::buffer::Cell;
use ratatui::crossterm::event::KeyCode;
use ratatui::prelude::{Buffer, Rect, Widget};
use tempfile::TempDir;

pub(crate) use bot::winning_script;

pub(crate) const SAVE: usize = 1;
pub(crate) const LOAD: usize = 2;
pub(crate) const NEW_GAME: usize = 3;

/// A temporary copy of the enemies' files, with room for a save.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for file in Path::new("assets/enemies").read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        Self(folder)
    }

    pub(crate) fn save_path(&self) -> PathBuf {
        self.0.path().join("save.json")
    }

    pub(crate) fn start(&self) -> App {
        self.start_with(&Source::Files(self.0.path().into()))
    }

    pub(crate) fn start_with(&self, source: &Source) -> App {
        App::new(Game::new(source).unwrap(), self.save_path())
    }

    /// Changes a file, and waits in the menu until the game says something about it.
    pub(crate) fn edit(&self, app: &mut App, file: &str, old: &str, new: &str) {
        let (path, draft) = (self.0.path().join(file), self.0.path().join("draft"));
        app.press(KeyCode::Esc);
        let before = screen(app);
        fs::write(&draft, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
        fs::rename(draft, path).unwrap();
        let noticed = (0..6000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            app.tick();
            screen(app) != before
        });
        assert!(noticed, "the game never saw the edit");
        app.press(KeyCode::Esc);
    }
}

/// Everything that decides how the game goes on.
pub(crate) fn state(app: &App) -> (u64, World) {
    (app.game().runtime().checksum().unwrap(), app.game().world().clone())
}

/// Presses one key in each frame, where `.` does nothing, and returns the state after each.
pub(crate) fn play(app: &mut App, script: &str) -> Vec<(u64, World)> {
    let frame = |key| {
        app.press(KeyCode::Char(key));
        app.tick();
        state(app)
    };
    script.chars().map(frame).collect()
}

/// Chooses an item of the menu, and goes back to the game.
pub(crate) fn choose(app: &mut App, item: usize) {
    app.press(KeyCode::Esc);
    (0..item).for_each(|_| app.press(KeyCode::Down));
    app.press(KeyCode::Enter);
    // After saving or loading the menu is at `Resume`, and in the game this key means nothing.
    app.press(KeyCode::Enter);
}

pub(crate) fn hero_is_in(app: &App, state: &str) -> bool {
    app.game().runtime().machine((HERO, BRAIN)).unwrap().is_in(state)
}

pub(crate) fn screen(app: &App) -> String {
    draw(app, 200, 40)
}

pub(crate) fn draw(app: &App, width: u16, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    app.render(buffer.area, &mut buffer);
    buffer.content.iter().map(Cell::symbol).collect()
}
