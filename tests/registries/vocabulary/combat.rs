//! A game's vocabulary, in a module of its own with types that no other can name.

use fsm_runtime::{VocabularyCx, fsm_vocabulary};

#[derive(Default)]
pub(crate) struct World {
    pub(crate) log: Vec<String>,
    pub(crate) health: u32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Exhausted;

#[derive(Debug)]
enum Element {
    Fire,
    BlackIce,
}

#[derive(Debug)]
struct Point(i32, i32);

impl World {
    fn say(&mut self, text: &str) {
        self.log.push(text.into());
    }

    fn patrol(&mut self, route: &[Point]) {
        self.log.extend(route.iter().map(|Point(x, y)| format!("to {x},{y}")));
    }
}

fn report(cx: &mut VocabularyCx<'_, World, u32>) {
    let fsm = &cx.fsm;
    let signal = (fsm.signal(), fsm.field("damage").map(|it| it.to_string()));
    let states = (fsm.is_in("alive"), fsm.has_tag("armed"), fsm.active_child("alive"));
    let (rage, paused) =
        (fsm.var("rage").map(|it| it.to_string()), fsm.paused().collect::<Vec<_>>());
    let line = format!(
        "{:?} {} {signal:?} {states:?} {rage:?} {paused:?}",
        fsm.entity(),
        fsm.ticks_in_state()
    );
    cx.log.push(line);
}

fsm_vocabulary! {
    pub(crate) Combat for World {
        entity: u32,
        error: Exhausted,
        inputs: { "health": |cx| cx.health },
        types: {
            Element: { "fire": Element::Fire, "black ice": Element::BlackIce },
            Point(i32, i32): Point,
        },
        commands: {
            "say"(str): World::say,
            "say nothing": |cx| cx.say("…"),
            "cast"(Element, u32): |cx, (element, cost)| {
                cx.health = cx.health.checked_sub(*cost).ok_or(Exhausted)?;
                cx.say(&format!("{element:?}"));
                Ok(())
            },
            "patrol"(Vec<Point>): World::patrol,
            "mark"(char, f32, String, bool): |cx, all| cx.say(&format!("{all:?}")),
            "report": report,
            "raise"(String): |cx, signal| cx.fsm.raise(signal),
            "alert"(u32, String): |cx, (ally, signal)| cx.fsm.emit((*ally, "brain"), signal),
            "unused": |_| {},
        },
        predicates: { "health below"(u32): |cx, limit| cx.health < *limit },
    }
}
