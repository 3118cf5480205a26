//! The kinds of enemy, and the two ways to get their charts into a runtime.

use std::path::PathBuf;

use anyhow::Result;
use fsm_runtime::{Inspector, LiveTemplate, Orphans, Runtime, fsm};

use crate::vocabulary::Words;
use crate::world::{Id, World};

/// Lists each file in `KINDS`, and compiles it too.
macro_rules! kinds {
    ($($machine:ident: $name:literal, $glyph:expr, $file:literal;)*) => {
        $(fsm! { $machine for World { include: $file, vocabulary: Words } })*

        pub(crate) const KINDS: &[Kind] = &[$(Kind { name: $name, glyph: $glyph }),*];

        fn register_compiled(runtime: &mut Runtime<World, Id>) {
            $(runtime.register_at(&address($name), $machine::TEMPLATE);)*
        }
    };
}

kinds! {
    Goblin: "goblin", Some('g'), "assets/enemies/goblin.snbt";
    Archer: "archer", Some('a'), "assets/enemies/archer.snbt";
    Ogre: "ogre", Some('o'), "assets/enemies/ogre.snbt";
    Lich: "lich", Some('L'), "assets/enemies/lich.snbt";
    Storm: "storm", None, "assets/enemies/storm.snbt";
}

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    /// Stands for it in the level and on the screen. A machine with no body has none.
    pub(crate) glyph: Option<char>,
}

/// What a runtime calls a kind's template. It is the same for both sources, and so are saves.
pub(crate) fn address(name: &str) -> String {
    format!("dungeon:fsm {name}")
}

/// Where the enemies' charts come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The files in this folder, which are reloaded when they change.
    Files(PathBuf),
    /// The same files, as they were when the game was built.
    Compiled,
}

impl Source {
    /// Gives the runtime every kind's template, and returns the files to poll, in order.
    pub(crate) fn install(&self, runtime: &mut Runtime<World, Id>) -> Result<Vec<LiveTemplate>> {
        if let Self::Compiled = self {
            register_compiled(runtime);
        }
        let watch = |(address, path): (String, PathBuf)| {
            let mut file = LiveTemplate::new(&address, &path, Orphans::Restart)?;
            file.reload(runtime, &mut World::default())?;
            Ok(file)
        };
        self.files().map(watch).collect()
    }

    /// An inspector whose page can edit the files.
    pub(crate) fn inspector(&self) -> Inspector {
        self.files()
            .fold(Inspector::default(), |page, (address, path)| page.editing(&address, path))
    }

    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        KINDS.iter().filter_map(move |Kind { name, .. }| match self {
            Self::Files(folder) => Some((address(name), folder.join(format!("{name}.snbt")))),
            Self::Compiled => None,
        })
    }
}
