//! How do states, a behavior tree, utility scores and a planner fit together?
//!
//! In `soldier.snbt` the chart picks between patrol, combat and flight. In combat a tree picks the
//! tactic, scores pick the cover, and a planner works the rifle.

mod yard;

use std::error::Error;

use fsm_runtime::template::snbt;
use fsm_runtime::{LoadedTemplate, fsm, fsm_vocabulary};

use crate::yard::Yard;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TICKS: u32 = 30;

fsm_vocabulary! {
    Drill for Yard {
        commands: {
            "say"(str): Yard::say,
            "go"(str): Yard::go,
            "fire": Yard::fire,
            "reload": Yard::reload,
        },
        predicates: {
            "sees raider": Yard::sees_raider,
            "in cover": Yard::is_in_cover,
            "loaded": Yard::is_loaded,
            "wounded": |cx| cx.is_wounded,
        },
        inputs: { "distance"(str): Yard::distance, "shelter"(str): Yard::shelter },
    }
}

fsm! { Soldier for Yard { include: "examples/soldier/soldier.snbt", vocabulary: Drill } }

fn compiled() -> Vec<String> {
    let mut yard = Yard::new();
    let mut soldier = Soldier::start(&mut yard);
    for _ in 0..TICKS {
        yard.advance();
        soldier.tick(&mut yard);
    }
    yard.story
}

/// The same file and the same functions, put together at run time.
fn loaded() -> Result<Vec<String>> {
    let text = include_str!("soldier.snbt");
    let template = snbt::parse("soldier.snbt", text)?;

    let mut yard = Yard::new();
    let mut soldier =
        LoadedTemplate::<Yard>::new(&template, &Drill::bindings())?.start(&mut yard)?;
    for _ in 0..TICKS {
        yard.advance();
        soldier.tick(&mut yard)?;
    }
    Ok(yard.story)
}

fn main() -> Result<()> {
    let story = compiled();
    println!("{}", story.join("\n"));
    assert_eq!(loaded()?, story);
    Ok(())
}

#[test]
fn she_wins_one_fight_and_flees_another_in_both_engines() -> Result<()> {
    let story = [
        r#" 0  "All quiet.""#,
        " 2  She reaches the gate.",
        " 3  A raider climbs the fence.",
        r#" 3  "Contact!""#,
        " 4  She reaches the crates.",
        " 4  She fires.",
        " 5  She fires.",
        " 7  She reloads.",
        " 8  She fires, and the raider falls.",
        r#" 9  "All quiet.""#,
        "11  She reaches the gate.",
        "12  A raider climbs the fence.",
        r#"12  "Contact!""#,
        "13  She reaches the crates.",
        "13  She fires.",
        "15  A grenade blows the crates apart.",
        "17  She reaches the wall.",
        "18  She reloads.",
        "19  A bullet finds her shoulder.",
        "19  She fires.",
        r#"19  "Falling back!""#,
        "26  She reaches the base.",
        r#"26  "Medic!""#,
    ];
    assert_eq!(compiled(), story);
    assert_eq!(loaded()?, story);
    Ok(())
}
