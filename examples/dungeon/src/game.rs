//! The world and its machines, which are ticked, saved and rewound together.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use fsm_runtime::save::Snapshot;
use fsm_runtime::{Checkpoint, LiveTemplate, NamedSignal, Runtime};

use crate::enemies::{self, KINDS, Source};
use crate::grid::{self, Point};
use crate::hero::{Hero, HeroSignal};
use crate::quest::{QUEST, Quest};
use crate::save::Save;
use crate::vocabulary::Words;
use crate::world::{BRAIN, Body, HERO, Id, World};

const HISTORY_TICKS: usize = 300;

/// One game, with no keyboard and no screen.
#[derive(Debug)]
pub struct Game {
    runtime: Runtime<World, Id>,
    world: World,
    files: Vec<LiveTemplate>,
    /// The runtime with no machines in it, from which each new game starts.
    blank: Snapshot,
    /// How things stood before each of the last ticks, oldest first.
    history: VecDeque<(Checkpoint<World, Id>, World)>,
    pub(crate) inspector_url: Option<String>,
}

impl Game {
    /// Starts a game.
    ///
    /// # Errors
    ///
    /// If an enemy's file is missing or broken.
    pub fn new(source: &Source) -> Result<Self> {
        let mut runtime = Runtime::with_bindings(Words::bindings());
        runtime.register(Hero::TEMPLATE);
        runtime.register(Quest::TEMPLATE);
        let files = source.install(&mut runtime).context("cannot load the enemies")?;
        let blank = runtime.snapshot()?;
        let mut game = Self {
            runtime,
            world: World::default(),
            files,
            blank,
            history: VecDeque::new(),
            inspector_url: None,
        };
        game.restart()?;
        Ok(game)
    }

    /// Starts the inspector.
    ///
    /// # Errors
    ///
    /// If it cannot listen on a port.
    pub fn inspect(&mut self, source: &Source) -> Result<()> {
        let url = self.runtime.inspect_with(source.inspector());
        self.inspector_url = Some(url.context("cannot start the inspector")?);
        Ok(())
    }

    /// Where everything is.
    #[must_use]
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The machines.
    #[must_use]
    pub fn runtime(&self) -> &Runtime<World, Id> {
        &self.runtime
    }

    /// A whole-number variable of a body's machine.
    #[must_use]
    pub fn var(&self, id: Id, name: &str) -> Option<i64> {
        self.runtime.machine((id, BRAIN)).ok()?.var(name)?.as_int()
    }

    /// Whether a body's machine is in a state with that tag.
    #[must_use]
    pub fn has_tag(&self, id: Id, tag: &str) -> bool {
        self.runtime.machine((id, BRAIN)).is_ok_and(|machine| machine.has_tag(tag))
    }

    pub(crate) fn restart(&mut self) -> Result<()> {
        self.restore(Save { machines: self.blank.clone(), world: World::default() })?;
        self.runtime.init(QUEST, Quest::TEMPLATE, &mut self.world)?;
        grid::level().try_for_each(|(cell, tile)| self.place(cell, tile))
    }

    fn place(&mut self, cell: Point, tile: char) -> Result<()> {
        match tile {
            '#' | '.' => {}
            '*' => self.world.runes.push(cell),
            '@' => {
                self.world.bodies.insert(HERO, Body::new(tile, cell));
                self.runtime.init_as(HERO, BRAIN, Hero::TEMPLATE, &mut self.world)?;
            }
            _ => {
                let kind = KINDS.iter().find(|kind| kind.glyph == Some(tile));
                let kind = kind.with_context(|| format!("`{tile}` in the level is no enemy"))?;
                let id = self.world.add_enemy(Body::new(tile, cell));
                self.runtime.init_as(id, BRAIN, &enemies::address(kind.name), &mut self.world)?;
            }
        }
        Ok(())
    }

    pub(crate) fn control(&mut self, signal: HeroSignal) -> Result<()> {
        if self.world.outcome.is_none() && !self.runtime.inspector_is_paused() {
            self.runtime.emit((HERO, BRAIN), signal, &mut self.world)?;
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self) -> Result<()> {
        let before = (self.runtime.checkpoint()?, self.world.clone());
        let time = self.runtime.now();
        let ticked = self.runtime.tick(&mut self.world);
        // The inspector can hold time still, or let it go on by one step.
        if self.runtime.now() != time {
            self.remember(before);
            self.world.tick();
            self.deliver_hits()?;
        }
        Ok(ticked?)
    }

    fn deliver_hits(&mut self) -> Result<()> {
        for (target, blow) in std::mem::take(&mut self.world.hits) {
            // An earlier blow may have been the last.
            if self.runtime.machine((target, BRAIN)).is_ok() {
                let hit = NamedSignal::new("Hit")
                    .with_field("damage", blow.damage)
                    .with_field("stun", blow.stun);
                self.runtime.emit((target, BRAIN), hit, &mut self.world)?;
            }
        }
        Ok(())
    }

    fn remember(&mut self, moment: (Checkpoint<World, Id>, World)) {
        if self.history.len() == HISTORY_TICKS {
            self.history.pop_front();
        }
        self.history.push_back(moment);
    }

    /// Goes back by that many ticks, or as far as the history reaches.
    pub(crate) fn rewind(&mut self, ticks: usize) {
        let earliest = self.history.len().saturating_sub(ticks);
        if let Some((checkpoint, world)) = self.history.drain(earliest..).next() {
            self.runtime.roll_back(&checkpoint);
            self.world = world;
        }
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        Save { machines: self.runtime.snapshot()?, world: self.world.clone() }.write(path)
    }

    pub(crate) fn load(&mut self, path: &Path) -> Result<()> {
        self.restore(Save::read(path)?)
    }

    fn restore(&mut self, save: Save) -> Result<()> {
        self.runtime.restore(&save.machines)?;
        self.world = save.world;
        self.history.clear();
        Ok(())
    }

    /// The page can look and edit while the menu is open, too.
    pub(crate) fn answer_inspector(&mut self) {
        self.runtime.answer_inspector(&mut self.world);
    }

    /// Reloads the enemies whose files have been saved, and returns a line about each.
    pub(crate) fn poll_files(&mut self) -> Result<Vec<String>> {
        let mut news = Vec::new();
        for (kind, file) in KINDS.iter().zip(&mut self.files) {
            if let Some(reloaded) = file.poll(&mut self.runtime, &mut self.world).transpose()? {
                news.push(format!("Reloaded the {}: {reloaded}", kind.name));
            }
        }
        Ok(news)
    }
}
