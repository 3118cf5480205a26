//! The words that the charts can use, for the hero and the enemies, loaded or compiled.

use fsm_runtime::{VocabularyCx, fsm_vocabulary};

use crate::enemies;
use crate::grid::{self, Direction, Point, Shape};
use crate::quest::{QUEST, QuestSignal};
use crate::world::{BRAIN, Blow, Body, Id, Missile, World};

fsm_vocabulary! {
    pub(crate) Words for World {
        entity: Id,
        types: {
            Shape: { "arc": Shape::Arc, "line": Shape::Line, "ring": Shape::Ring, "blast": Shape::Blast },
            Way: { "closer": Way::Closer, "away": Way::Away, "into_line": Way::IntoLine, "ahead": Way::Ahead },
            Minion: { "goblin": Minion("goblin"), "archer": Minion("archer"), "ogre": Minion("ogre") },
            QuestSignal: {
                "Slain": QuestSignal::Slain, "BossSlain": QuestSignal::BossSlain, "HeroDied": QuestSignal::HeroDied,
            },
        },
        commands: {
            /// Turns to the nearest foe.
            "aim": aim,
            /// Moves by one cell, and fails if there is no room.
            "step"(Way): |cx, way| step(cx, *way).is_some(),
            /// Marks the cells of an attack, until it is made.
            "warn"(Shape): |cx, shape| warn(cx, Some(*shape)),
            /// Takes back a warning.
            "relax": |cx| warn(cx, None),
            /// Hits the foes in a shape, with this damage and this many ticks of stun.
            "strike"(Shape, u8, u8): |cx, (shape, damage, stun)| strike(cx, *shape, *damage, *stun),
            /// Sends a missile ahead, with this damage and stun.
            "shoot"(u8, u8): |cx, (damage, stun)| shoot(cx, *damage, *stun, |body| vec![body.facing]),
            /// Sends one in each direction.
            "shoot around"(u8, u8): |cx, (damage, stun)| shoot(cx, *damage, *stun, |_| Direction::ALL.into()),
            /// Calls up an enemy of this kind, as a child of the current state.
            "summon"(Minion): |cx, minion| summon(cx, minion.0).is_some(),
            /// Sends a signal to the quest.
            "report"(QuestSignal): |cx, signal| cx.fsm.emit_if_running(QUEST, *signal),
            /// Removes the body.
            "vanish": vanish,
        },
        predicates: {
            /// The nearest foe is inside this shape.
            "can hit"(Shape): |cx, shape| {
                sighting(cx).is_some_and(|(body, foe)| shape.covers(body.position, body.facing, foe))
            },
        },
        inputs: {
            /// How many steps it takes to share a row or a column with the nearest foe.
            "misalignment": |cx| {
                sighting(cx).map_or(f32::INFINITY, |(body, foe)| body.position.steps_out_of_line(foe).into())
            },
            /// How many cells away the nearest foe is.
            "distance": |cx| sighting(cx).map_or(f32::INFINITY, |(body, foe)| body.position.distance(foe)),
        },
    }
}

type Cx<'a> = VocabularyCx<'a, World, Id>;

#[derive(Clone, Copy, Debug)]
enum Way {
    Closer,
    Away,
    IntoLine,
    Ahead,
}

/// The name of a kind of enemy. Unlike free text, a misspelt one is refused when its file is read.
#[derive(Clone, Copy, Debug)]
struct Minion(&'static str);

/// The body that the machine runs on, unless that has vanished.
fn body(cx: &Cx) -> Option<(Id, Body)> {
    let id = cx.fsm.entity()?;
    Some((id, *cx.bodies.get(&id)?))
}

fn body_mut<'a>(cx: &'a mut Cx) -> Option<&'a mut Body> {
    let id = cx.fsm.entity()?;
    cx.bodies.get_mut(&id)
}

/// The machine's body, and where its nearest foe is.
fn sighting(cx: &Cx) -> Option<(Body, Point)> {
    let (id, body) = body(cx)?;
    let foes = cx.foes(id).map(|(_, position)| position);
    Some((body, least(foes, |foe| body.position.distance(foe))?))
}

fn least(cells: impl Iterator<Item = Point>, cost: impl Fn(Point) -> f32) -> Option<Point> {
    cells.min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
}

fn aim(cx: &mut Cx) {
    if let Some((_, foe)) = sighting(cx)
        && let Some(body) = body_mut(cx)
    {
        body.facing = body.position.direction_to(foe);
    }
}

fn step(cx: &mut Cx, way: Way) -> Option<()> {
    let (_, Body { position, facing, .. }) = body(cx)?;
    let foe = sighting(cx).map_or(position, |(_, foe)| foe);
    let neighbours = Direction::ALL.map(|direction| position.step(direction));
    let mut free = neighbours.into_iter().filter(|&cell| cx.is_free(cell));
    let cell = match way {
        Way::Closer => least(free, |cell| cell.distance(foe)),
        Way::Away => least(free, |cell| -cell.distance(foe)),
        Way::IntoLine => least(free, |cell| cell.steps_out_of_line(foe).into()),
        Way::Ahead => free.find(|&cell| cell == position.step(facing)),
    };
    body_mut(cx)?.position = cell?;
    Some(())
}

fn warn(cx: &mut Cx, warning: Option<Shape>) {
    if let Some(body) = body_mut(cx) {
        body.warning = warning;
    }
}

fn strike(cx: &mut Cx, shape: Shape, damage: u8, stun: u8) {
    let Some((attacker, body)) = body(cx) else { return };
    warn(cx, None);
    for (cell, _) in grid::level() {
        if shape.covers(body.position, body.facing, cell) && cell.is_floor() {
            cx.add_spark(cell, attacker);
            cx.hit(cell, Blow { attacker, damage, stun });
        }
    }
}

fn shoot(cx: &mut Cx, damage: u8, stun: u8, directions: fn(Body) -> Vec<Direction>) {
    let Some((attacker, body)) = body(cx) else { return };
    warn(cx, None);
    for direction in directions(body) {
        let blow = Blow { attacker, damage, stun };
        cx.missiles.push(Missile { position: body.position, direction, blow });
    }
}

fn summon(cx: &mut Cx, name: &str) -> Option<()> {
    let glyph = enemies::KINDS.iter().find(|kind| kind.name == name)?.glyph?;
    let (_, summoner) = body(cx)?;
    let free = grid::level().map(|(cell, _)| cell).filter(|&cell| cx.is_free(cell));
    let cell = least(free, |cell| cell.distance(summoner.position))?;
    let id = cx.add_enemy(Body::new(glyph, cell));
    cx.fsm.init_child_as(id, BRAIN, &enemies::address(name));
    Some(())
}

fn vanish(cx: &mut Cx) {
    if let Some(id) = cx.fsm.entity() {
        cx.bodies.remove(&id);
    }
}
