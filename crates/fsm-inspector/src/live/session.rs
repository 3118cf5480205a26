//! What the page has the game do: answer, pause, step, and stop at a state.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use fsm_core::StateId;
use serde::{Deserialize, Serialize};

use super::census::{Census, Filter};
use super::recorder::Hit;
use super::{Detail, Game, Id, Key, Log, Recorder};

/// A page that has been silent this long has gone, and its pause and breakpoints with it.
const ABSENCE: Duration = Duration::from_secs(5);

/// Up to this many machines, everything is noted of each, with or without a page.
const FEW: usize = 2_000;

/// A census is used again until this many times its own duration has passed.
const CENSUS_REST: u32 = 20;

#[derive(Debug, Default)]
pub(crate) struct Session {
    pub(super) recorder: Recorder,
    pub(super) is_paused: bool,
    /// The ticks that may run all the same.
    steps: u32,
    /// Why it is paused, unless the page asked for that.
    hit: Option<Hit>,
    last_heard: Option<Instant>,
    /// The last one, and until when it will do.
    census: Option<(Filter, Census, Instant)>,
}

#[derive(Deserialize)]
pub(crate) struct Query {
    filter: Option<Filter>,
    machine: Option<Id>,
    /// Each a template and a state.
    breakpoints: Vec<(Id, u32)>,
}

#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub(crate) enum Order {
    Pause,
    Resume,
    Step,
    Emit { template: Id, machine: Id, signal: String },
    Cancel { template: Id, machine: Id },
}

#[derive(Serialize)]
pub(crate) struct Sight {
    tick: u64,
    is_paused: bool,
    /// A template, a machine and a state.
    hit: Option<(Id, Id, u32)>,
    /// Each an id, a name and a number of machines.
    templates: Vec<(Id, String, usize)>,
    census: Option<Census>,
    machine: Option<Detail>,
}

impl Session {
    pub(crate) fn look(
        &mut self,
        game: &mut dyn Game,
        Query { filter, machine, breakpoints }: Query,
    ) -> Sight {
        self.last_heard = Some(Instant::now());
        self.recorder.books().breakpoints =
            breakpoints.into_iter().map(|(Id(id), state)| (id, StateId(state))).collect();
        let key = filter
            .as_ref()
            .zip(machine)
            .map(|(filter, Id(machine))| Key { template: filter.template.0, machine });
        Sight {
            tick: game.now(),
            is_paused: self.is_paused,
            hit: self
                .hit
                .map(|Hit { key, state, .. }| (Id(key.template), Id(key.machine), state.0)),
            templates: game
                .templates()
                .into_iter()
                .map(|it| (Id(it.id), it.name, it.machines))
                .collect(),
            machine: key.and_then(|key| self.detail(game, key)),
            census: filter.map(|filter| self.census(game, filter)),
        }
    }

    /// Tells whether a signal was taken.
    pub(crate) fn obey(&mut self, game: &mut dyn Game, order: Order) -> Result<bool, String> {
        let key = |Id(template), Id(machine)| Key { template, machine };
        (self.last_heard, self.census) = (Some(Instant::now()), None);
        match order {
            Order::Pause => self.is_paused = true,
            Order::Resume => (self.is_paused, self.hit) = (false, None),
            Order::Step => {
                (self.is_paused, self.hit, self.steps) = (true, None, self.steps.saturating_add(1));
            }
            Order::Emit { template, machine, signal } => {
                return game.send(key(template, machine), Some(&signal));
            }
            Order::Cancel { template, machine } => _ = game.send(key(template, machine), None)?,
        }
        Ok(true)
    }

    pub(super) fn check_breakpoints(&mut self, game: &mut dyn Game) {
        let (mut books, tick) = (self.recorder.books(), game.now());
        let mut moved: Vec<_> = books.moved.drain().collect();
        moved.sort_unstable_by_key(|(key, _)| (key.template, key.machine));
        for (key, target) in moved {
            let mut has_ended = true;
            game.one(key, &mut |machine| {
                has_ended = !machine.status.is_running();
                books.check(key, tick, machine.view);
            });
            let last = target.filter(|_| has_ended).map(|state| Hit { key, state, tick });
            books.hit = books.hit.or(last);
        }
        if let Some(hit) = books.hit.take() {
            (self.is_paused, self.steps, self.hit, self.census) = (true, 0, Some(hit), None);
        }
    }

    pub(super) fn admit_tick(&mut self, game: &mut dyn Game) -> bool {
        if self.last_heard.take_if(|heard| heard.elapsed() > ABSENCE).is_some() {
            *self = Self { recorder: self.recorder.clone(), ..Self::default() };
            self.recorder.books().breakpoints.clear();
        }
        let count = game.count();
        self.recorder.set(count <= FEW || self.last_heard.is_some(), count > FEW);
        self.forget_the_departed(game, count);
        let is_step = self.steps > 0;
        self.steps -= u32::from(is_step);
        self.census.take_if(|_| is_step);
        is_step || !self.is_paused
    }

    /// Logs that are not being kept up would mislead.
    fn forget_the_departed(&mut self, game: &mut dyn Game, count: usize) {
        let logs = &mut self.recorder.books().logs;
        if !self.recorder.is_on() {
            std::mem::take(logs);
        } else if logs.len() > 2 * count + FEW {
            let mut present = HashSet::new();
            for template in game.templates().into_iter().map(|it| it.id) {
                game.each(template, &mut |it| _ = present.insert(Key { template, machine: it.id }));
            }
            logs.retain(|key, _| present.contains(key));
        }
    }

    fn detail(&self, game: &mut dyn Game, key: Key) -> Option<Detail> {
        let (books, blank, mut detail) = (self.recorder.books(), Log::default(), None);
        self.recorder.focus(key.machine);
        game.one(key, &mut |machine| {
            detail = Some(Detail::new(&machine, books.logs.get(&key).unwrap_or(&blank)));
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
