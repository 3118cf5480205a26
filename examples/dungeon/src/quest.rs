//! What the player has to do.

use fsm_runtime::fsm;

use crate::enemies;
use crate::world::{Id, Outcome, World};

/// The name of the quest's machine, which belongs to no entity.
pub(crate) const QUEST: &str = "quest";

fsm! {
    pub(crate) Quest for World {
        entity: Id,
        vars: {
            monsters_left: { start: 6, range: [0, 6] },
            runes_left: { start: 3, range: [0, 3] },
        },
        never: [{ name: "wakes the boss early", all: [{ in: Showdown }, { if: "monsters_left + runes_left > 0" }] }],
        initial: Hunting,
        transitions: [{ on: HeroDied, to: Lost }],
        states: [
            { name: Hunting, transitions: [
                { on: Slain, internal: true, action: { set: monsters_left -= 1 } },
                { when: |cx| cx.is_hero_on_rune(), internal: true,
                  action: [World::take_rune, { set: runes_left -= 1 }] },
                { condition: always, if: monsters_left == 0 && runes_left == 0, to: Showdown },
            ] },
            { name: Showdown,
              on_enter: |cx| cx.fsm.broadcast(&enemies::address("lich"), "Wake"),
              transitions: [{ on: BossSlain, to: Won }] },
            { name: Won, final: true, on_enter: |cx| cx.outcome = Some(Outcome::Won) },
            { name: Lost, final: true, on_enter: |cx| cx.outcome = Some(Outcome::Lost) },
        ],
    }
}
