//! How do compiled machines and machines loaded from a file share one runtime?
//!
//! Four guards keep watch for a night. Two run the `fsm!` below, and two run `sentinel.nbt`, which
//! is read when the game starts. Whoever wears the thief down tells the guards of both kinds.

mod castle;

use std::error::Error;
use std::fs;

use fsm_runtime::template::{Value, nbt};
use fsm_runtime::{Bindings, Caller, Cx, Runtime, fsm};

use crate::castle::{Castle, Guard, Line, Place, TICKS_PER_SECOND};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Watch = Runtime<Castle, Guard>;

const NBT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sentinel/sentinel.nbt");
/// The address of the file's template in the runtime's store.
const LOADED: &str = "castle:fsm sentinel";

const ADA: Guard = Guard { name: "Ada", post: Place::Gate };
const BRAM: Guard = Guard { name: "Bram", post: Place::Yard };
const CORA: Guard = Guard { name: "Cora", post: Place::Vault };
const DOV: Guard = Guard { name: "Dov", post: Place::Vault };

fsm! {
    /// Keeps a post, and challenges whoever comes near.
    Sentinel for Castle {
        entity: Guard,
        initial: Idle,
        endless: true,
        states: [
            { name: Idle, transitions: [{ when: sees_thief, to: Alert }] },
            { name: Alert, on_enter: |cx| say(cx, "Who goes there?"),
              transitions: [
                  { after: 100, when: sees_thief, to: Attack },
                  { after: 100, action: |cx| say(cx, "Only the wind."), to: Idle },
              ] },
            { name: Attack, on_enter: |cx| say(cx, "Stop, thief!"),
              on_tick: |cx| if cx.grapple() { declare_victory(&mut cx.fsm) },
              transitions: [
                  { on: Won, action: [Castle::arrest, |cx| say(cx, "Got you!")], to: Idle },
                  { when: { not: sees_thief }, to: Searching },
              ] },
            { name: Searching, on_enter: |cx| say(cx, "Where did she go?"),
              transitions: [
                  { when: sees_thief, to: Attack },
                  { after: 200, action: |cx| say(cx, "Back to my post."), to: Idle },
              ] },
        ],
    }
}

fn sees_thief(cx: &Cx<'_, Sentinel, Castle>) -> bool {
    cx.sees_thief(cx.fsm.entity())
}

fn say(cx: &mut Cx<'_, Sentinel, Castle>, words: &str) {
    cx.fsm.context.say(cx.fsm.entity(), words);
}

fn declare_victory(caller: &mut Caller<'_, Guard>) {
    caller.broadcast(Sentinel::TEMPLATE, SentinelSignal::Won);
    caller.broadcast(LOADED, SentinelSignal::Won);
}

/// What the file's commands and predicates mean. One that is missing here is an error at load.
fn bindings() -> Bindings<Castle, Guard> {
    let mut bindings = Bindings::<Castle, Guard>::new();
    bindings
        .predicate("sees_thief", |cx| cx.sees_thief(cx.fsm.entity()))
        .command("arrest", |cx| cx.arrest())
        .command("grapple", |cx| {
            if cx.grapple() {
                declare_victory(&mut cx.fsm);
            }
        })
        .command_with("say", |cx, words: &String| cx.fsm.context.say(cx.fsm.entity(), words));
    bindings
}

fn read_template() -> Result<Value> {
    let bytes = fs::read(NBT_FILE).map_err(|error| format!("cannot read {NBT_FILE}: {error}"))?;
    Ok(nbt::parse("sentinel.nbt", &bytes)?)
}

fn post_guards(castle: &mut Castle) -> Result<Watch> {
    let mut watch = Watch::with_bindings(bindings());
    watch.set_template(LOADED, read_template()?)?;
    watch.init_as(ADA, "ai", Sentinel::TEMPLATE, castle)?;
    watch.init_as(BRAM, "ai", LOADED, castle)?;
    watch.init_as(CORA, "ai", Sentinel::TEMPLATE, castle)?;
    watch.init_as(DOV, "ai", LOADED, castle)?;
    Ok(watch)
}

fn introduce(watch: &Watch) {
    println!("Night falls on the castle.\n");
    for machine in [ADA, BRAM, CORA, DOV].iter().flat_map(|guard| watch.machines_on(guard)) {
        let origin = if machine.template() == LOADED { "sentinel.nbt" } else { "fsm!" };
        if let Some(Guard { name, post }) = machine.entity() {
            println!("      {name:<5} {:<10} from {origin}", format!("{post:?}"));
        }
    }
}

/// Tells the story, and returns the state in which each guard spoke.
fn play() -> Result<Vec<(Guard, String)>> {
    let mut castle = Castle::new();
    let mut watch = post_guards(&mut castle)?;
    let mut spoken = Vec::new();
    introduce(&watch);
    for tick in 1..=40 * TICKS_PER_SECOND {
        castle.move_thief(tick);
        watch.tick(&mut castle)?;
        let second = tick / TICKS_PER_SECOND;
        for line in castle.lines.drain(..) {
            match line {
                Line::Narration(text) => println!("\n0:{second:02}  {text}"),
                Line::Speech(guard, words) => {
                    let state = watch.machine((guard, "ai"))?.state();
                    println!("0:{second:02}    {:<5} {state:<10} \"{words}\"", guard.name);
                    spoken.push((guard, state.to_owned()));
                }
            }
        }
    }
    Ok(spoken)
}

fn main() -> Result<()> {
    play().map(drop)
}

#[cfg(test)]
mod tests {
    use fsm_runtime::template::snbt;

    use super::*;

    fn source() -> Result<Value> {
        let text = include_str!("sentinel.snbt");
        Ok(snbt::parse("sentinel.snbt", text)?)
    }

    #[test]
    fn each_guard_plays_a_part() -> Result<()> {
        let spoken = play()?;
        let states_of = |guard| -> Vec<_> {
            spoken.iter().filter(|(who, _)| *who == guard).map(|(_, state)| state).collect()
        };
        assert_eq!(states_of(ADA), ["Alert", "Idle"]);
        assert_eq!(
            states_of(BRAM),
            ["Alert", "Attack", "Searching", "Attack", "Searching", "Idle"]
        );
        assert_eq!(states_of(CORA), ["Alert", "Attack", "Idle"]);
        assert_eq!(states_of(DOV), states_of(CORA));
        Ok(())
    }

    #[test]
    fn the_nbt_file_agrees_with_its_source() -> Result<()> {
        assert!(read_template()? == source()?, "the top of sentinel.snbt says how to rewrite it");
        Ok(())
    }
}
