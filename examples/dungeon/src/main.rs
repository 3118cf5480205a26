//! The command line, the terminal and the clock.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use dungeon::{App, Game, Source};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};

const FRAME: Duration = Duration::from_micros(1_000_000 / 30);

/// Slay the monsters, find the runes, and then defeat the lich.
#[derive(Parser)]
struct Options {
    /// Serve the inspector, and show its address
    #[arg(long)]
    inspect: bool,
    /// Use the enemies that were compiled in, and read no files
    #[arg(long, conflicts_with = "enemies")]
    compiled: bool,
    /// The enemies' files, which are reloaded when they change
    #[arg(long, value_name = "FOLDER", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/enemies"))]
    enemies: PathBuf,
    /// Where the menu saves and loads
    #[arg(long, value_name = "FILE", default_value = "dungeon-save.json")]
    save: PathBuf,
}

fn main() -> ExitCode {
    if let Err(error) = run(Options::parse()) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: Options) -> Result<()> {
    let source = if options.compiled { Source::Compiled } else { Source::Files(options.enemies) };
    let mut game = Game::new(&source)?;
    ensure!(stdout().is_terminal(), "the game needs a terminal");
    if options.inspect {
        game.inspect(&source)?;
    }
    let app = App::new(game, options.save);
    // This also sets a panic hook that restores the terminal.
    let terminal = ratatui::try_init().context("cannot set up the terminal");
    let result = terminal.and_then(|terminal| play(app, terminal));
    ratatui::restore();
    result
}

fn play(mut app: App, mut terminal: DefaultTerminal) -> Result<()> {
    let killed = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&killed))?;
    }
    while app.is_running() && !killed.load(Ordering::Relaxed) {
        let next_frame = Instant::now() + FRAME;
        if App::fits(terminal.size()?) {
            app.tick();
        }
        terminal.draw(|frame| frame.render_widget(&app, frame.area()))?;
        while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            if key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char('c') {
                return Ok(());
            }
            app.press(key.code);
        }
    }
    Ok(())
}
