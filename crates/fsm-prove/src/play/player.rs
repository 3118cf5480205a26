//! Running the whole machine as a game would, with real clocks and values. What it reaches is real.

use std::rc::Rc;

use fsm_core::{
    CellKind, Fields, Input, Life, Listeners, Seen, SignalId, Stamp, StateId, TransitionId, View,
};
use fsm_interpreter::{Interpreter, Scratch};
use fsm_template::ast::Template;
use fsm_template::{Caveat, UNCOUNTED};

use super::script::Stimulus;
use super::world::{Lever, World};
use crate::conditions::Conditions;
use crate::expressions::Expressions;
use crate::fuel::{Fuel, price};
use crate::holds::holds_in;
use crate::meter::Meter;

/// A machine, and what its world says.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) words: Box<[u64]>,
    pub(crate) life: Life,
    pub(crate) now: u64,
    /// By condition, and by input.
    pub(crate) passes: Vec<bool>,
    pub(crate) inputs: Vec<f64>,
    luck: u64,
    /// The worst on the way here.
    pub(crate) caveat: Option<Caveat>,
    /// For each bound in time, the tick since which its condition has held.
    pub(crate) since: Vec<Option<u64>>,
    /// Whether the last thing that happened was a tick that changed nothing, as the next would not either.
    is_idle: bool,
}

/// What a script is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The invariant at this place in `never` is broken.
    Broken(usize),
    Fired(TransitionId),
}

pub(crate) struct Player<'a> {
    pub(crate) template: &'a Template,
    pub(crate) interpreter: Interpreter,
    conditions: Rc<Conditions>,
    expressions: Rc<Expressions>,
    /// The places in `never` of the bounds in time.
    pub(crate) bounds: Vec<usize>,
    scratch: Scratch,
    before: Box<[u64]>,
    pub(crate) fuel: Fuel,
    /// Whether it has to fill in `fired`, which is slower.
    pub(crate) notes_fired: bool,
    /// About the latest call.
    pub(crate) fired: Vec<TransitionId>,
    pub(crate) levers: Vec<Lever>,
    pub(crate) has_changed: bool,
}

impl<'a> Player<'a> {
    pub(crate) fn new(
        template: &'a Template,
        interpreter: Interpreter,
        (conditions, expressions): (Rc<Conditions>, Rc<Expressions>),
    ) -> Self {
        let bounds =
            (0..template.never.len()).filter(|&it| template.never[it].longer_than.is_some());
        Self {
            template,
            conditions,
            expressions,
            bounds: bounds.collect(),
            scratch: interpreter.scratch(),
            before: interpreter.unstarted(),
            interpreter,
            fuel: Fuel::new(0),
            notes_fired: false,
            fired: Vec::new(),
            levers: Vec::new(),
            has_changed: false,
        }
    }

    /// Here and below there is nothing if the fuel has run out.
    pub(crate) fn start(&mut self) -> Option<Game> {
        let mut game = Game {
            words: self.interpreter.unstarted(),
            life: Life::Proved,
            now: 0,
            passes: vec![false; self.conditions.texts.len()],
            inputs: vec![0.0; self.template.inputs.len()],
            luck: 0,
            caveat: (!self.expressions.is_faithful).then_some(Caveat::Expression),
            since: vec![None; self.bounds.len()],
            is_idle: false,
        };
        self.call(&mut game, Input::Start, Fields::default()).map(|()| game)
    }

    pub(crate) fn copy(&mut self, game: &Game) -> Game {
        self.fuel.spend(price::QUERY + game.words.len() / 8 + game.passes.len() / 32);
        game.clone()
    }

    /// Does something, or for ticks as much as takes one call. Gives what is left of it.
    #[expect(clippy::option_option, reason = "as everywhere here, the outer is for the fuel")]
    pub(crate) fn begin(&mut self, game: &mut Game, action: Stimulus) -> Option<Option<Stimulus>> {
        match action {
            Stimulus::Set(condition, answer) => game.passes[condition] = answer,
            Stimulus::Input(input, value) => game.inputs[input] = value,
            Stimulus::Luck(seed) => {
                game.luck = seed;
                if let Some(word) = self.generator() {
                    game.words[word] = seed;
                }
            }
            Stimulus::Emit(signal, fields) => {
                return self.call(game, Input::Signal(&signal), fields).map(|()| None);
            }
            Stimulus::Tick(count) => {
                let left = count - self.skip(game, count - 1) - 1;
                game.now += 1;
                return self
                    .call(game, Input::Tick, Fields::default())
                    .map(|()| (left > 0).then_some(Stimulus::Tick(left)));
            }
        }
        self.fired.clear();
        (game.is_idle, self.has_changed) = (false, false);
        Some(None)
    }

    /// Passes up to `most` ticks on which nothing can happen, and tells how many.
    pub(crate) fn skip(&mut self, game: &mut Game, most: u64) -> u64 {
        if !game.is_idle {
            return 0;
        }
        let mut idle = most;
        self.timers(game, |_, elapsed, wait| match wait {
            0 => idle = 0,
            _ if wait > elapsed => idle = idle.min(wait - elapsed - 1),
            _ => {}
        });
        game.now += idle;
        idle
    }

    /// Tells of each delay and bound in time that is being counted: its clock, that clock's reading, and its ticks.
    pub(crate) fn timers(&mut self, game: &Game, mut tell: impl FnMut(usize, u64, u64)) {
        let mut count = 0;
        self.interpreter.waits(&game.words, |clock, wait| {
            count += 1;
            if wait < UNCOUNTED {
                tell(clock, Stamp::at(game.words[clock]).elapsed(game.now), wait);
            }
        });
        for (&bound, since) in self.bounds.iter().zip(&game.since) {
            if let Some((since, most)) = since.zip(self.template.never[bound].longer_than) {
                tell(game.words.len() + bound, game.now - since, most);
            }
        }
        self.fuel.spend(price::QUERY + 2 * price::INSTRUCTION * count);
    }

    /// The word of the random generator.
    pub(crate) fn generator(&self) -> Option<usize> {
        Some(self.interpreter.word_of(CellKind::Word, self.interpreter.chart().sizes().random?))
    }

    fn call(&mut self, game: &mut Game, input: Input<'_, SignalId>, fields: Fields) -> Option<()> {
        let generator = self.generator();
        let Self {
            template,
            interpreter,
            conditions,
            expressions,
            scratch,
            before,
            fired,
            levers,
            ..
        } = self;
        fired.clear();
        levers.clear();
        before.copy_from_slice(&game.words);
        let Game { words, life, now, passes, inputs, luck, caveat, .. } = game;
        let (meter, payload) =
            (Meter::new(self.fuel), input.signal().map_or(0, |&it| template.payload(it).len()));
        let mut world = World {
            template,
            conditions,
            expressions,
            passes,
            inputs,
            fields,
            payload,
            luck,
            caveat,
            levers,
            meter,
        };
        let observer = &mut |seen: Seen<'_>| {
            if let Seen::Taken(taken) = seen {
                fired.push(taken.transition);
            }
        };
        let listeners =
            Listeners { observer: self.notes_fired.then_some(observer as _), trail: None };
        interpreter.run((words, life), scratch, input, *now, &mut world, listeners);
        if generator.is_some_and(|it| before[it] != words[it]) {
            world.toss(Caveat::Chance);
        }
        let (work, is_lucky) =
            (world.meter.work, *world.luck != 0 && world.levers.contains(&Lever::Luck));
        self.has_changed = matches!(input, Input::Start) || *before != *words || !life.is_running();
        game.is_idle = matches!(input, Input::Tick) && !self.has_changed && !is_lucky;
        if self.has_changed {
            self.time_bounds(game);
        }
        self.fuel
            .spend(price::PLAY + work + game.words.len() / 8 + self.fired.len() * price::QUERY)
            .then_some(())
    }

    fn time_bounds(&mut self, game: &mut Game) {
        for place in 0..self.bounds.len() {
            let holds = game.life.is_running() && self.holds(self.bounds[place], game, None);
            game.since[place] = game.since[place].or(Some(game.now)).filter(|_| holds);
        }
    }

    /// By state, whether it is active.
    pub(crate) fn active(&mut self, game: &Game) -> Vec<bool> {
        let (cells, mut is_active) =
            (&self.interpreter.read(&*game.words), vec![false; self.template.states.len()]);
        for state in (View { shape: self.interpreter.chart().shape(), cells, now: 0 })
            .active()
            .chain([StateId::ROOT])
        {
            self.fuel.spend(price::QUERY);
            is_active[state.index()] = true;
        }
        is_active
    }

    /// Whether the latest call has met a goal. `active` is as [`Self::active`] gives it, if that is at hand.
    pub(crate) fn meets(&mut self, goal: Goal, game: &Game, active: Option<&[bool]>) -> bool {
        match goal {
            _ if game.caveat == Some(Caveat::Expression) => false,
            Goal::Fired(transition) => self.fired.contains(&transition),
            Goal::Broken(place) => match self.template.never[place].longer_than {
                Some(most) => {
                    let since =
                        self.bounds.binary_search(&place).ok().and_then(|it| game.since[it]);
                    since.is_some_and(|since| game.now - since >= most)
                }
                None => game.life.status().fault().is_none() && self.holds(place, game, active),
            },
        }
    }

    fn holds(&mut self, place: usize, game: &Game, active: Option<&[bool]>) -> bool {
        let (cells, asked) = (&self.interpreter.read(&*game.words), std::cell::Cell::new(1));
        let view = View { shape: self.interpreter.chart().shape(), cells, now: 0 };
        let is_active = |state: StateId| {
            asked.set(asked.get() + 1);
            active.map_or_else(|| view.is_active(state), |it| it[state.index()])
        };
        let condition = &self.template.never[place].condition;
        let holds =
            holds_in(self.template, condition, (view, &self.expressions.needed), &is_active);
        self.fuel
            .spend(asked.get() * if active.is_some() { price::INSTRUCTION } else { price::QUERY });
        holds == Some(true)
    }

    /// Plays a script as far as the first call that meets a goal. Gives that much of it, and where it has led.
    pub(crate) fn reach(
        &mut self,
        script: &[Stimulus],
        goal: Goal,
    ) -> Option<(Vec<Stimulus>, Game)> {
        self.notes_fired = matches!(goal, Goal::Fired(_));
        let (mut game, mut done, mut rest) = (self.start()?, Vec::new(), script.iter().copied());
        let (mut left, mut may_meet) = (None, true);
        while !(may_meet && self.meets(goal, &game, None)) {
            let (action, then) =
                (left.or_else(|| rest.next()).filter(|_| game.life.is_running())?, game.now);
            left = self.begin(&mut game, action)?;
            may_meet = self.has_changed || self.notes_fired || !self.bounds.is_empty();
            match (action, done.last_mut()) {
                (Stimulus::Tick(_), Some(Stimulus::Tick(earlier))) => *earlier += game.now - then,
                (Stimulus::Tick(_), _) => done.push(Stimulus::Tick(game.now - then)),
                _ => done.push(action),
            }
        }
        Some((done, game))
    }

    /// Leaves out of a script whatever it meets its goal without, as far as the fuel goes.
    pub(crate) fn shrink(
        &mut self,
        mut best: (Vec<Stimulus>, Game),
        goal: Goal,
    ) -> (Vec<Stimulus>, Game) {
        let ticks = |(_, game): &(_, Game)| (game.caveat, game.now);
        for width in [8, 4, 2, 1, 1] {
            let mut end = best.0.len();
            while end >= width && self.fuel.is_left() {
                let script = [&best.0[..end - width], &best.0[end..]].concat();
                end = match self.reach(&script, goal).filter(|it| ticks(it) <= ticks(&best)) {
                    Some(shorter) => {
                        best = shorter;
                        best.0.len().min(end - width)
                    }
                    None => end - width.div_ceil(2),
                };
            }
        }
        best
    }

    /// Does all of an action, and gives the transitions that fire, in order and each once.
    pub(crate) fn fired_by(
        &mut self,
        game: &mut Game,
        action: Stimulus,
    ) -> Option<Vec<TransitionId>> {
        let (mut left, mut fired) = (Some(action), Vec::new());
        self.notes_fired = true;
        while let Some(action) = left.filter(|_| game.life.is_running()) {
            left = self.begin(game, action)?;
            for id in &self.fired {
                if let Err(place) = fired.binary_search(id) {
                    fired.insert(place, *id);
                }
            }
        }
        Some(fired)
    }
}
