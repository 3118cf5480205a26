//! A mountain pass, which a hero walks up, and the words that the designer's files may use about it.

use fsm_runtime::{Caller, Progress, fsm_vocabulary};

/// An index into [`Pass::enemies`].
pub(crate) type Id = usize;

pub(crate) struct Enemy {
    pub(crate) kind: &'static str,
    pub(crate) place: u32,
    pub(crate) is_there: bool,
}

#[derive(Default)]
pub(crate) struct Pass {
    pub(crate) tick: u32,
    pub(crate) hero: u32,
    pub(crate) enemies: Vec<Enemy>,
    pub(crate) story: Vec<String>,
}

#[derive(Debug)]
enum Weapon {
    Blade,
    Arrow,
    Fang,
}

/// The kind of an enemy that can be summoned.
type Minion = &'static str;

pub(crate) fn address(kind: &str) -> String {
    format!("pass:fsm {kind}")
}

impl Pass {
    pub(crate) fn spawn(&mut self, kind: &'static str, place: u32) -> Id {
        self.enemies.push(Enemy { kind, place, is_there: true });
        self.enemies.len() - 1
    }

    pub(crate) fn distance(&self, enemy: Id) -> u32 {
        self.enemies[enemy].place.abs_diff(self.hero)
    }

    pub(crate) fn tell(&mut self, enemy: Id, what: &str) {
        self.story.push(format!("{:>2}  {} {enemy} {what}", self.tick, self.enemies[enemy].kind));
    }

    fn close_in(&mut self, enemy: Id, reach: u32) -> Progress {
        let place = &mut self.enemies[enemy].place;
        *place = if *place > self.hero { *place - 1 } else { *place + 1 };
        if self.distance(enemy) <= reach { Progress::Success } else { Progress::Running }
    }
}

fn me(caller: &Caller<'_, Id>) -> Id {
    caller.entity().expect("each machine is an enemy's")
}

fsm_vocabulary! {
    pub(crate) Tactics for Pass {
        entity: Id,
        types: {
            Weapon: { "blade": Weapon::Blade, "arrow": Weapon::Arrow, "fang": Weapon::Fang },
            Minion: { "hound": "hound", "grunt": "grunt" },
        },
        commands: {
            "say"(str): |cx, words| cx.fsm.context.tell(me(&cx.fsm), &format!("says \"{words}\"")),
            "pace": |cx| cx.fsm.context.tell(me(&cx.fsm), "paces"),
            /// Walks until the hero is no further away than this.
            "close in"(u32): |cx, reach| cx.fsm.context.close_in(me(&cx.fsm), *reach),
            "strike"(Weapon, u32): |cx, (weapon, damage)| {
                cx.fsm.context.tell(me(&cx.fsm), &format!("strikes: {weapon:?}, {damage}"));
            },
            /// Calls up a minion, which lasts as long as the state that does so.
            "summon"(Minion): |cx, kind| {
                let place = cx.enemies[me(&cx.fsm)].place;
                let minion = cx.spawn(kind, place);
                cx.fsm.init_child_as(minion, "ai", &address(kind));
            },
            "vanish": |cx| {
                let me = me(&cx.fsm);
                cx.enemies[me].is_there = false;
                cx.tell(me, "is gone");
            },
        },
        predicates: { "hero within"(u32): |cx, range| cx.distance(me(&cx.fsm)) <= *range },
    }
}
