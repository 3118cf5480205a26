//! Random trees and transitions, on one set of nested and parallel states.

use fastrand::Rng;

use super::chart::{Chart, Choice, Effect, FACTS, Id, Kind, Node, State, Step, Trigger};

/// Each state's name and parent, and the states that its transitions can lead to.
const STATES: [(&str, Option<Id>, &[Id]); 8] = [
    ("flat", None, &[0, 1, 4]),
    ("nest", None, &[0, 1, 4]),
    ("first", Some(1), &[2, 3]),
    ("second", Some(1), &[2, 3]),
    ("both", None, &[0, 1, 4]),
    ("left", Some(4), &[]),
    ("right", Some(4), &[]),
    ("menu", None, &[]),
];

struct Generator {
    rng: Rng,
    numbers: u32,
    subtrees: Vec<Node>,
}

pub(crate) fn chart(seed: u64) -> Chart {
    let mut generator = Generator { rng: Rng::with_seed(seed), numbers: 0, subtrees: Vec::new() };
    for _ in 0..2 {
        let subtree = generator.node(1);
        generator.subtrees.push(Node { is_subtree: true, ..subtree });
    }
    let states = STATES.map(|(name, parent, targets)| generator.state(name, parent, targets));
    generator.subtrees.dedup_by_key(|subtree| subtree.number);
    Chart { states: states.into(), subtrees: generator.subtrees }
}

impl Generator {
    fn state(&mut self, name: &'static str, parent: Option<Id>, targets: &[Id]) -> State {
        let depth = self.rng.u32(1..=3);
        let behavior = (self.rng.u8(..5) > 0).then(|| self.node(depth));
        let mut triggers = vec![Trigger::On("ping")];
        triggers.extend(behavior.iter().flat_map(|_| [Trigger::Success, Trigger::Failure]));
        triggers.retain(|_| self.rng.u8(..3) == 0);
        triggers.extend(parent.is_none().then_some(Trigger::On("go")));
        let effect = |trigger| match targets {
            _ if name == "menu" && trigger != Trigger::On("ping") => (trigger, Effect::Pop),
            [] => (trigger, Effect::Stay),
            _ => (trigger, self.effect(targets)),
        };
        let mut transitions: Vec<_> = triggers.into_iter().map(effect).collect();
        transitions.retain(|(trigger, _)| !targets.is_empty() || *trigger != Trigger::On("ping"));
        State { name, parent, is_parallel: name == "both", behavior, transitions }
    }

    fn effect(&mut self, targets: &[Id]) -> Effect {
        if self.rng.u8(..3) == 0 {
            Effect::Choose(self.choice(targets.len()), targets.into())
        } else {
            Effect::To(targets[self.rng.usize(..targets.len())])
        }
    }

    fn node(&mut self, depth: u32) -> Node {
        if !self.subtrees.is_empty() && self.rng.u8(..12) == 0 {
            return self.subtrees[self.rng.usize(..self.subtrees.len())].clone();
        }
        let (kind, count) = match self.rng.u8(..8) {
            _ if depth == 0 => (self.leaf(), 0),
            0 => (self.leaf(), 0),
            1..=3 => (self.decorator(), 1),
            _ => {
                let count = self.rng.usize(1..=3);
                (self.composite(count), count)
            }
        };
        let children = (0..count).map(|_| self.node(depth - 1)).collect();
        Node { number: self.number(), kind, children, is_subtree: false }
    }

    fn leaf(&mut self) -> Kind {
        match self.rng.u8(..14) {
            0 => Kind::Raise,
            1 => Kind::Chance,
            2 => Kind::Alarm,
            3..=4 => Kind::Condition,
            5..=7 => Kind::Wait(self.rng.u64(1..6)),
            _ => Kind::Action,
        }
    }

    fn decorator(&mut self) -> Kind {
        match self.rng.u8(..9) {
            0 => Kind::Invert,
            1 => Kind::UntilFail,
            2 => Kind::Repeat(None),
            3..=4 => Kind::Repeat(Some(self.rng.usize(1..4))),
            5..=6 => Kind::Timeout(self.rng.u64(1..6)),
            _ => Kind::Cooldown(self.rng.u64(1..16)),
        }
    }

    fn composite(&mut self, count: usize) -> Kind {
        match self.rng.u8(..7) {
            0..=1 => Kind::Sequence { is_reactive: self.rng.bool() },
            2..=3 => Kind::Selector { is_reactive: self.rng.bool() },
            4 => Kind::Parallel(self.rng.usize(1..=count)),
            5 => Kind::Utility(
                self.choice(count),
                f32::from(self.rng.u8(..3)) / 4.0,
                self.rng.u8(..) & self.rng.u8(..),
            ),
            _ => self.plan(count),
        }
    }

    fn choice(&mut self, count: usize) -> Choice {
        let among = self.rng.bool().then(|| self.rng.usize(1..=count));
        let score = |_| {
            let inputs = (0..self.rng.u8(..3)).map(|_| self.number()).collect();
            (f32::from(self.rng.u8(..6)) / 2.0, inputs)
        };
        Choice { scores: (0..count).map(score).collect(), among }
    }

    fn plan(&mut self, count: usize) -> Kind {
        let step = |place: usize| {
            let gives = self.rng.u32(..FACTS);
            let needs = Some(self.rng.u32(..FACTS)).filter(|&needs| needs != gives);
            Step { needs, gives, cost: 1_u32 << place }
        };
        let steps: Vec<_> = (0..count).map(step).collect();
        let goals = (0..self.rng.u8(1..3)).map(|_| steps[self.rng.usize(..count)].gives).collect();
        Kind::Plan(steps, goals)
    }

    fn number(&mut self) -> u32 {
        self.numbers += 10;
        self.numbers
    }
}
