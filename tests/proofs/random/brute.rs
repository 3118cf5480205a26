//! Every configuration of a case, by trying every signal and tick under every set of conditions.

use std::collections::{BTreeSet, HashMap};

use fsm_runtime::template::prove::Step;
use serde_json::Value as Json;

use super::case::Case;
use super::regions::CONDITIONS;
use crate::chart::SIGNALS;
use crate::game::Game;

/// A case is given up once it has this many configurations. A loop is slow, and counts as several.
const MOST_NODES: usize = 500;
const NODES_PER_LOOP: usize = 100;

pub(crate) struct Node {
    pub(crate) game: Game,
    pub(crate) distance: u64,
    pub(crate) edges: Vec<Edge>,
}

#[derive(Clone)]
pub(crate) struct Edge {
    pub(crate) to: usize,
    pub(crate) fired: BTreeSet<usize>,
    /// For a tick, a bit for each condition that passes.
    pub(crate) tick: Option<usize>,
}

pub(crate) struct Brute<'a> {
    case: &'a Case,
    /// The nearest come first.
    pub(crate) nodes: Vec<Node>,
    by_key: HashMap<String, usize>,
    loops: usize,
}

impl<'a> Brute<'a> {
    pub(crate) fn explore(case: &'a Case, start: &Game) -> Option<Self> {
        let mut brute = Self { case, nodes: Vec::new(), by_key: HashMap::new(), loops: 0 };
        brute.add(start.clone(), 0);
        let signals = SIGNALS.map(|signal| Step::Emit(signal.into()));
        let mut next = 0;
        while next < brute.nodes.len() {
            for step in signals.iter().chain([&Step::Tick(1)]) {
                brute.try_step(next, step);
            }
            next += 1;
            (brute.nodes.len() + brute.loops * NODES_PER_LOOP <= MOST_NODES).then_some(())?;
        }
        Some(brute)
    }

    fn try_step(&mut self, from: usize, step: &Step) {
        let (first, asks) = self.edge(from, step, 0);
        for bits in 1..1 << CONDITIONS.len() {
            let edge = if asks {
                self.edge(from, step, bits).0
            } else {
                Edge { tick: first.tick.map(|_| bits), ..first.clone() }
            };
            self.nodes[from].edges.push(edge);
        }
        self.nodes[from].edges.push(first);
    }

    /// Also tells whether the host was asked anything.
    fn edge(&mut self, from: usize, step: &Step, bits: usize) -> (Edge, bool) {
        let (mut game, distance) = (self.nodes[from].game.clone(), self.nodes[from].distance + 1);
        let passing = CONDITIONS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        game.flags.passing = passing.map(|(_, &text)| text.into()).collect();
        let fired = game.play(std::slice::from_ref(step));
        let (asks, tick) = (game.flags.were_asked.take(), (*step == Step::Tick(1)).then_some(bits));
        self.loops += usize::from(!fired.is_empty() && game.machine.fault().is_some());
        let to = if fired.is_empty() && tick.is_none() { from } else { self.add(game, distance) };
        (Edge { to, fired, tick }, asks)
    }

    fn add(&mut self, game: Game, distance: u64) -> usize {
        *self.by_key.entry(self.key(&game)).or_insert_with(|| {
            self.nodes.push(Node { game, distance, edges: Vec::new() });
            self.nodes.len() - 1
        })
    }

    pub(crate) fn find(&self, game: &Game) -> usize {
        self.by_key[&self.key(game)]
    }

    /// The nodes that lead to one that `is_goal` accepts, and those themselves.
    pub(crate) fn leading_to(&self, is_goal: impl Fn(&Node) -> bool) -> Vec<bool> {
        let mut leads: Vec<_> = self.nodes.iter().map(is_goal).collect();
        loop {
            let more =
                |(node, &known): (&Node, _)| known || node.edges.iter().any(|it| leads[it.to]);
            let more: Vec<_> = self.nodes.iter().zip(&leads).map(more).collect();
            if std::mem::replace(&mut leads, more) == leads {
                return leads;
            }
        }
    }

    fn key(&self, game: &Game) -> String {
        let mut json = serde_json::to_value(game.machine.snapshot("case").unwrap()).unwrap();
        self.cap(&mut json["machine"]);
        json["machine"].to_string()
    }

    /// Forgets the generator, and ticks that no delay can tell apart.
    fn cap(&self, json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(|item| self.cap(item)),
            Json::Object(fields) => {
                let most = self.case.patience(fields.get("name").and_then(Json::as_str));
                let capped = |ticks: &Json| ticks.as_u64().unwrap().min(most);
                fields.remove("random");
                let ticks = fields.remove("ticks").as_ref().map_or(0, capped);
                for repeat in
                    fields.get_mut("repeats").and_then(Json::as_array_mut).into_iter().flatten()
                {
                    *repeat = capped(repeat).into();
                }
                fields.values_mut().for_each(|field| self.cap(field));
                fields.extend((ticks > 0).then(|| ("ticks".into(), ticks.into())));
            }
            _ => {}
        }
    }
}
