//! What the page has the game do: answer, pause, step, and stop at a state.

use std::collections::HashSet;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::breakpoints::Breakpoints;
use super::census::{Census, Filter, Row};
use super::order::{self, Order};
use super::presence::Presence;
use super::recorder::Hit;
use super::versions::Versions;
use super::{Change, Family, Game, Id, Key, Recorder, Saved};
use crate::Detail;
use crate::names::canonical;

/// Up to this many machines, everything is noted of each, with or without a page.
const FEW: usize = 2_000;

/// A census is used again until this many times its own duration has passed.
const CENSUS_REST: u32 = 20;

/// The most children that are listed.
const MOST_CHILDREN: usize = 50;

#[derive(Debug, Default)]
pub(crate) struct Session {
    pub(crate) recorder: Recorder,
    pub(super) presence: Presence,
    pub(crate) is_paused: bool,
    /// The ticks that may run all the same.
    steps: u32,
    /// Why it is paused, unless the page asked for that.
    hit: Option<Hit>,
    breakpoints: Breakpoints,
    versions: Versions,
    /// The last one, and until when it will do.
    census: Option<(Filter, Census, Instant)>,
}

/// What the page is looking at.
#[derive(Deserialize)]
pub(crate) struct Query {
    filter: Option<Filter>,
    machine: Option<Key>,
}

/// The answer to a [`Query`].
#[derive(Serialize)]
pub(crate) struct Overview {
    tick: u64,
    is_paused: bool,
    /// A machine and a state.
    hit: Option<(Key, u32)>,
    breakpoints: Breakpoints,
    /// Each an id, a name and a number of machines.
    templates: Vec<(Id, String, usize)>,
    census: Option<Census>,
    machine: Option<Detail>,
    owner: Option<Row>,
    children: Vec<Row>,
    /// It may have more than are listed.
    child_count: usize,
}

impl Session {
    pub(crate) fn look(
        &mut self,
        game: &mut dyn Game,
        Query { filter, machine }: Query,
    ) -> Overview {
        let Family { owner, children } = machine.map(|key| game.family(key)).unwrap_or_default();
        Overview {
            tick: game.now(),
            is_paused: self.is_paused,
            hit: self.hit.map(|Hit { key, state, .. }| (key, state.0)),
            breakpoints: self.breakpoints.clone(),
            templates: game
                .templates()
                .into_iter()
                .map(|it| (Id(it.id), it.name, it.machines))
                .collect(),
            machine: machine.and_then(|key| self.detail(game, key)),
            census: filter.map(|filter| self.census(game, filter)),
            owner: owner.and_then(|key| Row::find(game, key)),
            children: children
                .iter()
                .take(MOST_CHILDREN)
                .filter_map(|&key| Row::find(game, key))
                .collect(),
            child_count: children.len(),
        }
    }

    /// Tells whether a signal was taken.
    pub(crate) fn obey(&mut self, game: &mut dyn Game, order: Order) -> Result<bool, String> {
        self.census = None;
        match order {
            Order::Pause => self.is_paused = true,
            Order::Resume => (self.is_paused, self.hit) = (false, None),
            Order::Step => {
                (self.is_paused, self.hit, self.steps) = (true, None, self.steps.saturating_add(1));
            }
            Order::Break { template, state, is_set } => {
                self.breakpoints.set(template, state, is_set);
                self.arm_breakpoints(game);
            }
            Order::Emit { machine, signal, fields } => {
                return game.change(machine, order::emit(&signal, &fields)?);
            }
            Order::Set { machine, name, value } => {
                let value = order::number(&name, &value)?;
                return game.change(machine, Change::Set(name, value));
            }
            Order::Cancel { machine } => _ = game.change(machine, Change::Cancel)?,
        }
        Ok(true)
    }

    pub(crate) fn reload(&mut self, game: &mut dyn Game, saved: &Saved) -> Result<(), String> {
        self.versions.learn(game, |it| canonical(&it.name) == canonical(&saved.name));
        self.census = None;
        game.reload(saved)?;
        self.breakpoints.rename(&saved.name, saved);
        Ok(())
    }

    /// They only stop a game that a page is there to resume.
    fn arm_breakpoints(&mut self, game: &mut dyn Game) {
        let armed =
            self.presence.has_page().then(|| self.breakpoints.resolve(game, &mut self.versions));
        self.recorder.records().breakpoints = armed.unwrap_or_default();
    }

    pub(crate) fn check_breakpoints(&mut self, game: &mut dyn Game) {
        let (mut records, tick) = (self.recorder.records(), game.now());
        for (key, target) in std::mem::take(&mut records.moved) {
            let mut has_ended = true;
            game.one(key, &mut |machine| {
                has_ended = !machine.status.is_running();
                records.check(key, tick, machine.view);
            });
            let last = target.filter(|_| has_ended).map(|state| Hit { key, state, tick });
            records.hit = records.hit.or(last);
        }
        if let Some(hit) = records.hit.take() {
            (self.is_paused, self.steps, self.hit, self.census) = (true, 0, Some(hit), None);
        }
    }

    pub(crate) fn admit_tick(&mut self, game: &mut dyn Game) -> bool {
        let (has_page, count) = (self.presence.has_page(), game.count());
        if !has_page {
            (self.is_paused, self.steps, self.hit) = (false, 0, None);
        }
        self.arm_breakpoints(game);
        self.recorder.set(count <= FEW || has_page, count > FEW);
        self.forget_stale_logs(game, count);
        let is_step = self.steps > 0;
        self.steps -= u32::from(is_step);
        self.census.take_if(|_| is_step);
        is_step || !self.is_paused
    }

    /// Logs that are not being kept up would mislead.
    fn forget_stale_logs(&mut self, game: &mut dyn Game, count: usize) {
        let logs = &mut self.recorder.records().logs;
        if !self.recorder.is_on() {
            std::mem::take(logs);
        } else if logs.len() > 2 * count + FEW {
            let mut present = HashSet::new();
            for template in game.templates() {
                game.each(template.id, &mut |it| _ = present.insert(it.id));
            }
            logs.retain(|machine, _| present.contains(machine));
        }
    }

    fn detail(&mut self, game: &mut dyn Game, key: Key) -> Option<Detail> {
        self.recorder.focus(key.machine);
        if self.versions.get(key.template).is_none() {
            self.versions.learn(game, |it| it.id == key.template);
        }
        let (current, mut detail) = (self.versions.get(key.template)?, None);
        let version =
            |id| self.versions.get(id).filter(|it| it.name == current.name).map(|it| &it.template);
        game.one(key, &mut |machine| {
            let mut records = self.recorder.records();
            detail =
                Some(Detail::with_versions(&machine, &current.template, records.log(key), version));
        });
        detail
    }

    fn census(&mut self, game: &mut dyn Game, filter: Filter) -> Census {
        let start = Instant::now();
        self.census.take_if(|(last, _, until)| *last != filter || *until <= start);
        let (_, census, _) = self.census.get_or_insert_with(|| {
            let census = Census::take(game, &filter);
            (filter, census, start + CENSUS_REST * start.elapsed())
        });
        census.clone()
    }
}
