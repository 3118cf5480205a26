//! The manual, written out as plainly as can be. This is the chart, and `tree` has the nodes.

mod choice;
mod tree;

use fsm_runtime::Progress;

use self::choice::Dice;
use self::tree::{Live, Scene};
use crate::random::chart::{Chart, Effect, Id, Trigger};
use crate::random::play::{Line, Moment, Player, Position, assert_same, play, undisturbed};
use crate::script::Script;

pub(crate) struct Model<'a> {
    chart: &'a Chart,
    trees: Vec<Option<Live<'a>>>,
    active: Vec<Id>,
    paused: Vec<Id>,
    /// The states that were entered in this tick.
    entered: Vec<Id>,
    now: u64,
    dice: Dice,
    pings: usize,
    /// It steps on the ticks that leave the second as a remainder of the first.
    pub(crate) turns: (u64, u64),
}

impl<'a> Model<'a> {
    pub(crate) fn start(chart: &'a Chart, script: &Script) -> Self {
        let trees = chart.states.iter().map(|it| it.behavior.as_ref().map(Live::new)).collect();
        let ((active, paused, entered), dice) = (Default::default(), Dice(script.seed));
        let mut model =
            Self { chart, trees, active, paused, entered, now: 0, dice, pings: 0, turns: (1, 0) };
        model.enter(0, script);
        model
    }

    fn tick(&mut self, script: &Script) {
        self.now += 1;
        if self.now % self.turns.0 != self.turns.1 {
            return;
        }
        self.entered.clear();
        let mut endings = Vec::new();
        for id in self.active.clone() {
            self.hook("tick", id, script);
            match self.with_tree(id, script, Live::tick) {
                Some(Progress::Success) => endings.push((id, Trigger::Success)),
                Some(Progress::Failure) => endings.push((id, Trigger::Failure)),
                _ => {}
            }
        }
        self.settle(script);
        for (id, ending) in endings {
            if self.active.contains(&id) && !self.entered.contains(&id) {
                self.attempt(id, ending, script);
            }
        }
    }

    fn settle(&mut self, script: &Script) {
        while self.pings > 0 {
            self.pings -= 1;
            self.signal("ping", script);
        }
    }

    fn signal(&mut self, signal: &'static str, script: &Script) {
        if signal != "pause" {
            _ = self
                .active
                .clone()
                .iter()
                .rev()
                .any(|&id| self.attempt(id, Trigger::On(signal), script));
        } else if self.paused.is_empty() {
            self.paused = self.active.clone();
            self.leave(0, "pause", script);
            self.enter(self.chart.states.len() - 1, script);
        }
    }

    fn attempt(&mut self, id: Id, trigger: Trigger, script: &Script) -> bool {
        let Some((_, effect)) = self.chart.states[id].transitions.iter().find(|it| it.0 == trigger)
        else {
            return false;
        };
        match effect {
            Effect::To(target) => self.go(id, *target, script),
            Effect::Choose(choice, targets) => match self.dice.choose(choice, None, script) {
                Some(option) => self.go(id, targets[option], script),
                None => return false,
            },
            Effect::Stay => script.note("move"),
            Effect::Pop => {
                self.leave(id, "exit", script);
                script.note("move");
                self.active = std::mem::take(&mut self.paused);
                for id in self.active.clone() {
                    self.with_tree(id, script, Live::resume);
                    self.hook("resume", id, script);
                }
            }
        }
        true
    }

    fn go(&mut self, from: Id, to: Id, script: &Script) {
        self.leave(from, "exit", script);
        script.note("move");
        self.enter(to, script);
    }

    /// Leaves the active states from `first` on.
    fn leave(&mut self, first: Id, hook: &str, script: &Script) {
        while let Some(id) = self.active.pop_if(|id| *id >= first) {
            self.with_tree(id, script, if hook == "pause" { Live::pause } else { Live::interrupt });
            self.hook(hook, id, script);
        }
    }

    fn enter(&mut self, id: Id, script: &Script) {
        self.active.push(id);
        self.entered.push(id);
        self.hook("enter", id, script);
        let (chart, count) = (self.chart, if self.chart.states[id].is_parallel { 2 } else { 1 });
        chart.children(Some(id)).take(count).for_each(|child| self.enter(child, script));
    }

    fn cancel(&mut self, script: &Script) {
        for id in self.active.clone().into_iter().rev() {
            self.with_tree(id, script, Live::interrupt);
        }
        script.note("cancel");
        self.pings = 0;
    }

    fn hook(&self, hook: &str, id: Id, script: &Script) {
        script.note(&format!("{hook} {}", self.chart.states[id].name));
    }

    fn with_tree<T>(
        &mut self,
        id: Id,
        script: &Script,
        call: fn(&mut Live<'a>, &mut Scene<'_>) -> T,
    ) -> Option<T> {
        let (state, now) = (self.chart.states[id].name, self.now);
        let scene = &mut Scene { script, state, now, dice: &mut self.dice, pings: &mut self.pings };
        self.trees[id].as_mut().map(|tree| call(tree, scene))
    }
}

impl Player for Model<'_> {
    fn play(&mut self, line: Line, script: &mut Script) {
        match line {
            Line::Tick => self.tick(script),
            Line::Emit(signal) => self.signal(signal, script),
            Line::Cancel => self.cancel(script),
            Line::Away => {}
        }
        self.settle(script);
    }

    fn position(&self) -> Position {
        let name = |id: Id| self.chart.states[id].name;
        let leaves = self.active.iter().filter(|&&id| self.chart.children(Some(id)).count() == 0);
        let mut running = Vec::new();
        for &id in &self.active {
            self.trees[id].iter().for_each(|tree| tree.list_running(name(id), 0, &mut running));
        }
        Position { leaves: leaves.map(|&id| name(id).into()).collect(), running }
    }
}

#[track_caller]
pub(crate) fn assert_follows_model(chart: &Chart, seed: u64, played: &[Moment]) {
    let expected = play(seed, |script| Model::start(chart, script), undisturbed);
    assert_same(chart, seed, played, &expected);
}
