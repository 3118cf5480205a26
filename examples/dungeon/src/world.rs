//! Where everything is. Health, timing and decisions are in the charts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::grid::{Direction, Point, Shape};

/// Names a body, and is the entity that its machines run on.
pub type Id = u32;

/// The hero's entity.
pub const HERO: Id = 0;

/// The name of the machine that drives a body.
pub const BRAIN: &str = "brain";

const TICKS_PER_MISSILE_STEP: u64 = 2;
const SPARK_TICKS: u8 = 4;

/// The context of every chart in the runtime.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The hero and the enemies. They are in order, so that a replay does the same.
    pub bodies: BTreeMap<Id, Body>,
    /// The runes that are yet to be picked up.
    pub runes: Vec<Point>,
    /// How the game has ended.
    pub outcome: Option<Outcome>,
    pub(crate) missiles: Vec<Missile>,
    pub(crate) sparks: Vec<Spark>,
    /// Blows that have landed in this tick, and that their targets have yet to hear of.
    pub(crate) hits: Vec<(Id, Blow)>,
    last_id: Id,
    tick: u64,
}

/// The hero or an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its cell.
    pub position: Point,
    pub(crate) glyph: char,
    pub(crate) facing: Direction,
    /// The attack that it is about to make.
    pub(crate) warning: Option<Shape>,
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The boss is dead.
    Won,
    /// The hero is.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub(crate) attacker: Id,
    pub(crate) damage: u8,
    pub(crate) stun: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Missile {
    pub(crate) position: Point,
    pub(crate) direction: Direction,
    pub(crate) blow: Blow,
}

/// Shows for a moment where a blow fell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spark {
    pub(crate) position: Point,
    pub(crate) attacker: Id,
    ticks_left: u8,
}

impl Body {
    pub(crate) fn new(glyph: char, position: Point) -> Self {
        Self { position, glyph, facing: Direction::Right, warning: None }
    }

    /// Whether the attack that it is about to make would land on `cell`.
    #[must_use]
    pub fn threatens(&self, cell: Point) -> bool {
        self.warning.is_some_and(|shape| shape.covers(self.position, self.facing, cell))
    }
}

impl World {
    /// Whether a body could step there.
    #[must_use]
    pub fn is_free(&self, cell: Point) -> bool {
        cell.is_floor() && self.bodies.values().all(|body| body.position != cell)
    }

    pub(crate) fn add_enemy(&mut self, body: Body) -> Id {
        self.last_id = self.last_id.wrapping_add(1);
        self.bodies.insert(self.last_id, body);
        self.last_id
    }

    /// The bodies on the other side from `id`.
    pub(crate) fn foes(&self, id: Id) -> impl Iterator<Item = (Id, Point)> {
        let foes = self.bodies.iter().filter(move |&(&other, _)| (other == HERO) != (id == HERO));
        foes.map(|(&other, body)| (other, body.position))
    }

    /// Lands a blow on one cell, and tells whether a foe was there.
    pub(crate) fn hit(&mut self, cell: Point, blow: Blow) -> bool {
        let target = self.foes(blow.attacker).find(|&(_, position)| position == cell);
        self.hits.extend(target.map(|(id, _)| (id, blow)));
        target.is_some()
    }

    pub(crate) fn add_spark(&mut self, position: Point, attacker: Id) {
        self.sparks.push(Spark { position, attacker, ticks_left: SPARK_TICKS });
    }

    pub(crate) fn turn_hero(&mut self, x: i16, y: i16) {
        self.bodies.entry(HERO).and_modify(|hero| hero.facing = Direction::along(x, y));
    }

    pub(crate) fn is_hero_on_rune(&self) -> bool {
        self.bodies.get(&HERO).is_some_and(|hero| self.runes.contains(&hero.position))
    }

    pub(crate) fn take_rune(&mut self) {
        let hero = self.bodies.get(&HERO).map(|hero| hero.position);
        self.runes.retain(|&rune| Some(rune) != hero);
    }

    pub(crate) fn tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        self.sparks.retain(|spark| spark.ticks_left > 0);
        self.sparks.iter_mut().for_each(|spark| spark.ticks_left -= 1);
        for mut missile in std::mem::take(&mut self.missiles) {
            if self.tick.is_multiple_of(TICKS_PER_MISSILE_STEP) {
                missile.position = missile.position.step(missile.direction);
            }
            if missile.position.is_floor() && !self.hit(missile.position, missile.blow) {
                self.missiles.push(missile);
            }
        }
    }

    /// Whether everything is inside the level, which a damaged save cannot promise.
    pub(crate) fn is_in_bounds(&self) -> bool {
        let bodies = self.bodies.values().map(|body| body.position);
        let missiles = self.missiles.iter().map(|missile| missile.position);
        let sparks = self.sparks.iter().map(|spark| spark.position);
        bodies.chain(missiles).chain(sparks).chain(self.runes.iter().copied()).all(Point::is_floor)
    }
}
