//! Draws the level and what is in it, with two columns to a cell.

use ratatui::prelude::{Buffer, Color, Position, Rect, Size, Span, Style, Stylize};

use crate::game::Game;
use crate::grid::{self, Direction, Point};
use crate::world::{Body, HERO, Id};

const WALL: Color = Color::Indexed(60);
const FLOOR: Color = Color::Indexed(234);
const DUST: Color = Color::Indexed(238);
const WARNING: Color = Color::Indexed(88);
const HERO_BLOW: Color = Color::Indexed(30);
const ENEMY_BLOW: Color = Color::Indexed(202);

/// A body has the colour of the first of these tags that its chart has.
const TAG_COLOURS: [(&str, Color); 5] = [
    ("hurt", Color::White),
    ("invulnerable", Color::LightYellow),
    ("asleep", Color::Indexed(245)),
    ("shielded", Color::LightBlue),
    ("enraged", Color::LightMagenta),
];

pub(crate) fn size() -> Size {
    let corner = grid::level().last().map_or(Position::ORIGIN, |(cell, _)| position(cell));
    Size::new(corner.x + 2, corner.y + 1)
}

fn position(cell: Point) -> Position {
    Position::new(2 * cell.x.cast_unsigned(), cell.y.cast_unsigned())
}

pub(crate) fn render(game: &Game, area: Rect, buffer: &mut Buffer) {
    for (cell, _) in grid::level() {
        let Position { x, y } = position(cell);
        let span = content(game, cell);
        let style = Style::new().bg(background(game, cell)).patch(span.style);
        buffer.set_stringn(area.x + x, area.y + y, span.content, 2, style);
    }
}

fn background(game: &Game, cell: Point) -> Color {
    let world = game.world();
    match world.sparks.iter().find(|spark| spark.position == cell) {
        Some(spark) if spark.attacker == HERO => HERO_BLOW,
        Some(_) => ENEMY_BLOW,
        None if !cell.is_floor() => WALL,
        None if world.bodies.values().any(|body| body.threatens(cell)) => WARNING,
        None => FLOOR,
    }
}

fn content(game: &Game, cell: Point) -> Span<'static> {
    let world = game.world();
    if let Some((&id, body)) = world.bodies.iter().find(|(_, body)| body.position == cell) {
        figure(game, id, body)
    } else if let Some(missile) = world.missiles.iter().find(|missile| missile.position == cell) {
        format!("{} ", arrow(missile.direction)).light_yellow().bold()
    } else if world.runes.contains(&cell) {
        "◆ ".light_yellow()
    } else if cell.is_floor() {
        "· ".fg(DUST)
    } else {
        "  ".into()
    }
}

/// The hero with the way it faces, or an enemy with its health.
fn figure(game: &Game, id: Id, body: &Body) -> Span<'static> {
    let (colour, mark) = match game.var(id, "hp") {
        _ if id == HERO => (Color::LightCyan, arrow(body.facing).to_string()),
        Some(hp @ ..=9) => (Color::LightGreen, hp.max(0).to_string()),
        _ => (Color::LightGreen, "+".to_owned()),
    };
    let tagged = TAG_COLOURS.into_iter().find(|(tag, _)| game.has_tag(id, tag));
    format!("{}{mark}", body.glyph).black().bg(tagged.map_or(colour, |(_, colour)| colour))
}

fn arrow(direction: Direction) -> char {
    match direction {
        Direction::Up => '↑',
        Direction::Down => '↓',
        Direction::Left => '←',
        Direction::Right => '→',
    }
}
