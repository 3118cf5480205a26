//! How do enemies share behavior, and how does one set of files serve both development and release?
//!
//! A grunt, an archer and a hound take their patrol and their combat tree from `common.snbt`, each with its own numbers.
//! So does the warlord, whose hounds are his children and end with the phase that summons them. All use the one
//! vocabulary in `pass.rs`. With `--watch`, the fight is played again whenever you save one of the files.

mod pass;

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use fsm_runtime::{LiveTemplate, Orphans, Runtime, fsm};

use crate::pass::{Id, Pass, Tactics, address};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Minds = Runtime<Pass, Id>;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/warband");
const KINDS: [&str; 4] = ["grunt", "archer", "hound", "warlord"];

fsm! { Grunt for Pass { include: "examples/warband/grunt.snbt", vocabulary: Tactics } }
fsm! { Archer for Pass { include: "examples/warband/archer.snbt", vocabulary: Tactics } }
fsm! { Hound for Pass { include: "examples/warband/hound.snbt", vocabulary: Tactics } }
fsm! { Warlord for Pass { include: "examples/warband/warlord.snbt", vocabulary: Tactics } }

/// For release: the files are compiled in.
fn included() -> Minds {
    let mut minds = Minds::new();
    minds.register_at(&address("grunt"), Grunt::TEMPLATE);
    minds.register_at(&address("archer"), Archer::TEMPLATE);
    minds.register_at(&address("hound"), Hound::TEMPLATE);
    minds.register_at(&address("warlord"), Warlord::TEMPLATE);
    minds
}

/// For development: the files are read, and followed.
fn hot_reloaded(folder: &Path) -> Result<(Minds, Vec<LiveTemplate>)> {
    let (mut minds, mut files) = (Minds::with_bindings(Tactics::bindings()), Vec::new());
    for kind in KINDS {
        let path = folder.join(kind).with_extension("snbt");
        let mut file = LiveTemplate::new(&address(kind), path, Orphans::KeepTheRest)?;
        file.reload(&mut minds, &mut Pass::default())?;
        files.push(file);
    }
    Ok((minds, files))
}

/// The hero walks on while nobody is beside her. Otherwise she slays somebody on every fifth tick.
fn play(
    minds: &mut Minds,
    mut each_tick: impl FnMut(&mut Minds, &mut Pass) -> Result<()>,
) -> Result<Vec<String>> {
    let mut pass = Pass::default();
    for (kind, place) in [("grunt", 8), ("archer", 14), ("warlord", 22)] {
        minds.init_as(pass.spawn(kind, place), "ai", &address(kind), &mut pass)?;
    }
    while !minds.is_empty() && pass.tick < 99 {
        pass.tick += 1;
        each_tick(minds, &mut pass)?;
        let is_beside = |&it: &Id| pass.enemies[it].is_there && pass.distance(it) <= 2;
        match (0..pass.enemies.len()).rev().find(is_beside) {
            Some(enemy) if pass.tick % 5 == 0 => {
                _ = minds.emit((enemy, "ai"), "slain", &mut pass)?;
            }
            Some(_) => {}
            None => pass.hero += 1,
        }
        minds.tick(&mut pass)?;
    }
    (0..pass.enemies.len()).for_each(|enemy| _ = minds.remove_entity(&enemy));
    Ok(pass.story)
}

fn main() -> Result<()> {
    let story = play(&mut included(), |_, _| Ok(()))?;
    println!("{}", story.join("\n"));
    let (mut minds, mut files) = hot_reloaded(FOLDER.as_ref())?;
    assert_eq!(play(&mut minds, |_, _| Ok(()))?, story);
    while std::env::args().any(|argument| argument == "--watch") {
        std::thread::sleep(Duration::from_millis(100));
        let polls = files.iter_mut().filter_map(|it| it.poll(&mut minds, &mut Pass::default()));
        match polls.last() {
            Some(Ok(_)) => println!("\n{}", play(&mut minds, |_, _| Ok(()))?.join("\n")),
            Some(Err(error)) => eprintln!("{error}"),
            None => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc::channel;

    use super::*;

    /// The story, and every transition.
    fn traced(
        mut minds: Minds,
        each_tick: impl FnMut(&mut Minds, &mut Pass) -> Result<()>,
    ) -> Result<(Vec<String>, Vec<String>)> {
        let (sender, transitions) = channel();
        minds.set_observer(move |seen| {
            sender.send(format!("{} {:?} {}", seen.tick, seen.entity, seen.transition)).unwrap();
        });
        Ok((play(&mut minds, each_tick)?, transitions.try_iter().collect()))
    }

    #[test]
    fn included_and_reloaded_on_every_tick_it_is_the_same_fight() -> Result<()> {
        let (story, transitions) = traced(included(), |_, _| Ok(()))?;
        assert_eq!(story, STORY);
        assert!(transitions.iter().any(|it| it.contains("guarding.walk -> guarding.look")));
        let (minds, mut files) = hot_reloaded(FOLDER.as_ref())?;
        let reloaded = traced(minds, |minds, pass| {
            Ok(files[pass.tick as usize % KINDS.len()].reload(minds, pass).map(drop)?)
        })?;
        assert_eq!(reloaded, (story, transitions));
        Ok(())
    }

    #[test]
    fn an_edit_to_the_shared_file_reaches_every_enemy_in_the_middle_of_the_fight() -> Result<()> {
        let folder = tempfile::tempdir()?;
        for name in KINDS.iter().chain(&["common"]).map(|it| format!("{it}.snbt")) {
            fs::copy(Path::new(FOLDER).join(&name), folder.path().join(&name))?;
        }
        let (mut minds, mut files) = hot_reloaded(folder.path())?;
        let story = play(&mut minds, |minds, pass| {
            if pass.tick == 3 {
                let common = folder.path().join("common.snbt");
                fs::write(
                    &common,
                    fs::read_to_string(&common)?.replace("strike $(attack)", "say Boo!"),
                )?;
                files[0].reload(minds, pass)?;
            }
            Ok(())
        })?;
        assert!(!story.iter().any(|line| line.contains("strikes")));
        assert!(
            KINDS
                .iter()
                .all(|kind| story.iter().any(|it| it.contains(kind) && it.contains("Boo!")))
        );
        Ok(())
    }

    const STORY: [&str; 21] = [
        " 0  grunt 0 paces",
        " 0  archer 1 paces",
        " 0  warlord 2 paces",
        " 8  grunt 0 strikes: Blade, 4",
        " 8  archer 1 paces",
        "10  grunt 0 is gone",
        "17  archer 1 strikes: Arrow, 2",
        "20  archer 1 is gone",
        r#"26  warlord 2 says "To me, my hounds!""#,
        "26  hound 3 paces",
        "26  hound 4 paces",
        "26  hound 5 paces",
        "30  hound 5 is gone",
        r#"30  warlord 2 says "You will pay for that.""#,
        "30  hound 3 strikes: Fang, 1",
        "30  hound 4 strikes: Fang, 1",
        r#"32  warlord 2 says "I will do it myself!""#,
        "32  hound 3 is gone",
        "32  hound 4 is gone",
        "34  warlord 2 strikes: Blade, 9",
        "35  warlord 2 is gone",
    ];
}
