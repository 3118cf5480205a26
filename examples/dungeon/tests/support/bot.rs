//! Finds a script that wins, so that tuning an enemy does not mean recording a new one.

use std::collections::{HashSet, VecDeque};

use dungeon::{App, Direction, Game, HERO, Point};
use ratatui::crossterm::event::KeyCode;

const MOVES: [(char, Direction); 4] =
    [('w', Direction::Up), ('s', Direction::Down), ('a', Direction::Left), ('d', Direction::Right)];

pub(crate) fn winning_script(mut app: App) -> String {
    let mut script = String::new();
    while app.game().world().outcome.is_none() {
        assert!(script.len() < 10_000, "the bot is stuck");
        let key = next_key(app.game()).unwrap_or('.');
        app.press(KeyCode::Char(key));
        app.tick();
        script.push(key);
    }
    script
}

fn next_key(game: &Game) -> Option<char> {
    let world = game.world();
    let hero = world.bodies[&HERO].position;
    let is_safe = |cell| !world.bodies.values().any(|body| body.threatens(cell));
    let is_target = |id| id != HERO && !game.has_tag(id, "shielded");
    let is_beside_target = |cell: Point| {
        let mut targets = world.bodies.iter().filter(|&(&id, _)| is_target(id));
        targets.any(|(_, body)| MOVES.iter().any(|&(_, way)| cell.step(way) == body.position))
    };
    if !is_safe(hero) {
        first_step(game, is_safe)
    } else if game.var(HERO, "hp")? < 7 && game.var(HERO, "potions")? > 0 {
        Some('e')
    } else if is_beside_target(hero) {
        Some('j')
    } else {
        first_step(game, |cell| {
            is_safe(cell) && (is_beside_target(cell) || world.runes.contains(&cell))
        })
    }
}

/// The key that begins a shortest way to a goal.
fn first_step(game: &Game, is_goal: impl Fn(Point) -> bool) -> Option<char> {
    let hero = game.world().bodies[&HERO].position;
    let mut queue = VecDeque::from(MOVES.map(|(key, way)| (key, hero.step(way))));
    let mut seen = HashSet::new();
    while let Some((key, cell)) = queue.pop_front() {
        if seen.insert(cell) && game.world().is_free(cell) {
            if is_goal(cell) {
                return Some(key);
            }
            queue.extend(MOVES.map(|(_, way)| (key, cell.step(way))));
        }
    }
    None
}
