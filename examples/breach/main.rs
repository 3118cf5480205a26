//! How does a squad plan around an obstacle, and share what it learns?
//!
//! `breach.snbt` lists what a member can do, and the planner finds the cheapest way in. Ana finds
//! the door blocked and writes that on the squad's blackboard. So Bo plans again before he gets
//! there, and later climbs through the window that she has smashed.

mod house;

use std::error::Error;

use fsm_runtime::template::snbt;
use fsm_runtime::{Bindings, Caller, Runtime, fsm, fsm_vocabulary};

use crate::house::{House, Id};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The address of the loaded template in the runtime's store.
const LOADED: &str = "squad:fsm breach";

fn me(caller: &Caller<'_, Id>) -> Id {
    caller.entity().expect("each machine is a member's")
}

fsm_vocabulary! {
    Skills for House {
        entity: Id,
        commands: {
            "say"(str): |cx, words| cx.fsm.context.say(me(&cx.fsm), words),
            "go"(str): |cx, place| cx.fsm.context.go(me(&cx.fsm), place),
            "open door": |cx| cx.fsm.context.open_door(me(&cx.fsm)),
            "smash window": |cx| cx.fsm.context.smash_window(me(&cx.fsm)),
            "climb in": |cx| cx.fsm.context.climb_in(me(&cx.fsm)),
        },
        predicates: {
            "at"(str): |cx, place| cx.is_at(me(&cx.fsm), place),
            "is inside": |cx| cx.squad[me(&cx.fsm)].is_inside,
        },
    }
}

fsm! {
    /// It binds the two words of the blackboard that the file uses.
    Breacher for House {
        include: "examples/breach/breach.snbt",
        vocabulary: Skills,
        commands: { "squad set"(String, bool): |cx, (key, value)| cx.board.set(key, *value) },
        predicates: { "squad"(str): |cx, key| cx.board.get(key) == Some(true) },
    }
}

/// For the loaded template, one call gives all the words of a blackboard.
fn bindings() -> Bindings<House, Id> {
    let mut bindings: Bindings<House, Id> = Skills::bindings();
    bindings.shared_blackboard("squad", |cx| Some(&cx.board), |cx| Some(&mut cx.board));
    bindings
}

#[derive(Clone, Copy)]
enum Engine {
    Compiled,
    Loaded,
}

fn play(engine: Engine, mut house: House) -> Result<Vec<String>> {
    let text = include_str!("breach.snbt");
    let mut runtime = Runtime::with_bindings(bindings());
    runtime.set_template(LOADED, snbt::parse("breach.snbt", text)?)?;
    for member in 0..house.squad.len() {
        match engine {
            Engine::Compiled => {
                runtime.init_as(member, "ai", Breacher::TEMPLATE, &mut house)?;
            }
            Engine::Loaded => {
                runtime.init_as(member, "ai", LOADED, &mut house)?;
            }
        }
    }
    for tick in 1..=15 {
        house.tick = tick;
        runtime.tick(&mut house)?;
    }
    Ok(house.story)
}

fn main() -> Result<()> {
    let story = play(Engine::Compiled, House::new(true))?;
    println!("{}", story.join("\n"));
    assert_eq!(play(Engine::Loaded, House::new(true))?, story);
    Ok(())
}

#[test]
fn a_blocked_door_sends_both_through_the_window() -> Result<()> {
    let story = [
        " 2  Ana reaches the door.",
        " 3  Ana tries the door.",
        r#" 3  Ana says "The door is blocked!""#,
        r#" 3  Bo says "Copy that. Not the door.""#,
        " 6  Ana reaches the window.",
        " 7  Ana smashes the window.",
        " 8  Ana climbs in.",
        " 8  Bo reaches the window.",
        r#" 9  Ana says "I'm in.""#,
        " 9  Bo climbs in.",
        r#"10  Bo says "I'm in.""#,
    ];
    assert_eq!(play(Engine::Compiled, House::new(true))?, story);
    assert_eq!(play(Engine::Loaded, House::new(true))?, story);
    Ok(())
}

#[test]
fn a_door_that_opens_spares_the_window() -> Result<()> {
    let story = play(Engine::Compiled, House::new(false))?;
    assert_eq!(story.iter().filter(|line| line.contains("I'm in.")).count(), 2);
    assert!(!story.iter().any(|line| line.contains("window")));
    assert_eq!(play(Engine::Loaded, House::new(false))?, story);
    Ok(())
}
