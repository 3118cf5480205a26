//! Looking for ways to some goals by playing the machine. It proves nothing, and finds most of what there is.

use std::collections::VecDeque;

use fsm_core::{Fields, SignalId, StateId, mix};
use fsm_template::ast::Template;
use fsm_template::sort::Arrange;
use fsm_template::{Caveat, UNCOUNTED};

use super::novelty::{Facts, Novelty, SeenFacts};
use super::player::{Game, Goal, Player};
use super::samples::Samples;
use super::script::Stimulus;
use super::world::Lever;
use crate::fuel::price;
use crate::signals::heard;

/// The most ways in which one call is tried, and the most calls in one wait.
const VARIANTS: usize = 24;
const WAIT: usize = 48;

/// The actions of one random walk, and the nodes among which its start is picked.
const WALK: usize = 12;
const RIVALS: usize = 6;

/// Somewhere new that the machine has been.
struct Node {
    game: Game,
    facts: Facts,
    /// By state.
    active: Vec<bool>,
    /// The node that it was reached from, and how.
    way: Option<(usize, Vec<Stimulus>)>,
}

pub(crate) struct Hunt {
    pub(crate) goals: Vec<Goal>,
    /// The goals that have been met, each with a script.
    pub(crate) found: Vec<(Goal, Vec<Stimulus>)>,
    nodes: Vec<Node>,
    /// The nodes to go on from, by their novelty.
    waiting: [VecDeque<usize>; 4],
    seen: SeenFacts,
    /// Each set of lanes that a goal asks about.
    groups: Vec<Vec<usize>>,
    samples: Samples,
    draws: u64,
}

impl Hunt {
    /// Here and below there is nothing if the fuel has run out. `goals` may lose some later, but not gain any.
    pub(crate) fn new(player: &mut Player<'_>, goals: Vec<Goal>) -> Option<Self> {
        let (found, nodes, waiting) = Default::default();
        let (seen, samples) = (SeenFacts::new(), Samples::new(player.template));
        let mut groups: Vec<_> =
            goals.iter().map(|&it| lanes_of(player, it)).filter(|it| it.len() > 1).collect();
        groups.arrange();
        groups.dedup();
        let mut hunt = Self { goals, found, nodes, waiting, seen, groups, samples, draws: 0 };
        hunt.prepare(player);
        let game = player.start()?;
        hunt.visit(player, None, &[], &game, Novelty::Pair);
        Some(hunt)
    }

    fn prepare(&self, player: &mut Player<'_>) {
        player.notes_fired = matches!(self.goals.first(), Some(Goal::Fired(_)));
    }

    /// Goes on from each node that is at least this new, the newest first.
    pub(crate) fn spread(&mut self, player: &mut Player<'_>, least: Novelty) -> Option<()> {
        self.prepare(player);
        while !self.goals.is_empty()
            && let Some(node) =
                self.waiting[..=least as usize].iter_mut().find_map(VecDeque::pop_front)
        {
            for signal in self.signals(player, node) {
                self.vary(player, node, Stimulus::Emit(signal, Fields::default()))?;
            }
            self.vary(player, node, Stimulus::Tick(1))?;
        }
        Some(())
    }

    /// Takes random walks, from nodes that are near a goal.
    pub(crate) fn wander(&mut self, player: &mut Player<'_>, walks: usize) -> Option<()> {
        self.prepare(player);
        for _ in 0..walks {
            if self.goals.is_empty() || self.nodes.is_empty() {
                break;
            }
            let mut node = self.pick_start(player);
            let (mut game, mut way) = (player.copy(&self.nodes[node].game), Vec::new());
            for _ in 0..WALK {
                let mut left =
                    Some(self.pick_action(player, &game)).filter(|_| game.life.is_running());
                for _ in 0..WAIT {
                    let Some(action) = left else { break };
                    left = Self::take(player, &mut game, action, &mut way)?;
                    if self.visit(player, Some(node), &way, &game, Novelty::Pair).is_some() {
                        (node, way) = (self.nodes.len() - 1, Vec::new());
                    }
                }
            }
        }
        Some(())
    }

    fn signals(&self, player: &mut Player<'_>, node: usize) -> Vec<SignalId> {
        let active = player.template.state_ids().filter(|it| self.nodes[node].active[it.index()]);
        player.fuel.spend(player.template.states.len());
        heard(player.template, active, Vec::new(), &mut player.fuel)
    }

    /// Makes a call as the world stands, and with more and more of what it depends on changed.
    fn vary(&mut self, player: &mut Player<'_>, node: usize, call: Stimulus) -> Option<()> {
        let mut open = VecDeque::from([(Vec::new(), call, Vec::new())]);
        for _ in 0..VARIANTS {
            let Some((mut way, call, mut settled)) = open.pop_front() else { break };
            let (mut game, changes) = (player.copy(&self.nodes[node].game), way.clone());
            for &change in &changes {
                player.begin(&mut game, change)?;
            }
            Self::take(player, &mut game, call, &mut way)?;
            for &lever in &player.levers {
                if open.len() < VARIANTS && !settled.contains(&lever) {
                    settled.push(lever);
                    let others = self.others(player, lever, call, &game).into_iter();
                    open.extend(others.map(|it| match it {
                        Stimulus::Emit(..) => (changes.clone(), it, settled.clone()),
                        _ => ([&changes[..], &[it]].concat(), call, settled.clone()),
                    }));
                }
            }
            player.fuel.spend(price::QUERY * (1 + player.levers.len()));
            let is_new =
                self.visit(player, Some(node), &way, &game, Novelty::Pair) == Some(Novelty::Pair);
            if matches!(call, Stimulus::Tick(_)) && !is_new {
                self.wait(player, node, way, game)?;
            }
        }
        Some(())
    }

    /// The other settings of a lever. For a field, each is the call itself.
    fn others(
        &self,
        player: &Player<'_>,
        lever: Lever,
        call: Stimulus,
        game: &Game,
    ) -> Vec<Stimulus> {
        match (lever, call) {
            (Lever::Condition(it), _) => vec![Stimulus::Set(it, !game.passes[it])],
            (Lever::Input(it), _) => {
                let values = self.samples.inputs[it]
                    .iter()
                    .filter(|value| value.total_cmp(&game.inputs[it]).is_ne());
                values.map(|&value| Stimulus::Input(it, value)).collect()
            }
            (Lever::Luck, _) => {
                (1..=3).map(|it| Stimulus::Luck(mix(it, self.nodes.len() as u64))).collect()
            }
            (Lever::Field(place), Stimulus::Emit(signal, mut fields)) => {
                let values = self.samples.of_field(player.template.payload(signal)[place].ty);
                let with = |&bits: &u64| {
                    fields[place] = bits;
                    Stimulus::Emit(signal, fields)
                };
                values.iter().filter(|&&bits| bits != 0).map(with).collect()
            }
            (Lever::Field(_), _) => Vec::new(),
        }
    }

    /// Lets the delays run out one by one, until that leads to a node which is gone on from itself.
    fn wait(
        &mut self,
        player: &mut Player<'_>,
        node: usize,
        mut way: Vec<Stimulus>,
        mut game: Game,
    ) -> Option<()> {
        let mut horizon = game.now + 1;
        player.timers(&game, |_, elapsed, wait| {
            horizon = horizon.max(game.now + wait.saturating_sub(elapsed));
        });
        for _ in 0..WAIT {
            // Something that changes on every tick may be counting.
            if !game.life.is_running() || game.now >= horizon && !player.has_changed {
                break;
            }
            let most = horizon.saturating_sub(game.now + 1);
            let skipped = player.skip(&mut game, most);
            if skipped > 0 {
                way.push(Stimulus::Tick(skipped));
                player.has_changed = true;
                self.visit(player, Some(node), &way, &game, Novelty::Detail);
            }
            Self::take(player, &mut game, Stimulus::Tick(1), &mut way)?;
            if self.visit(player, Some(node), &way, &game, Novelty::Detail) == Some(Novelty::Pair) {
                break;
            }
        }
        Some(())
    }

    /// As [`Player::begin`], and notes what was done.
    #[expect(clippy::option_option, reason = "the outer is for the fuel")]
    fn take(
        player: &mut Player<'_>,
        game: &mut Game,
        action: Stimulus,
        way: &mut Vec<Stimulus>,
    ) -> Option<Option<Stimulus>> {
        let then = game.now;
        let left = player.begin(game, action)?;
        way.push(if matches!(action, Stimulus::Tick(_)) {
            Stimulus::Tick(game.now - then)
        } else {
            action
        });
        Some(left)
    }

    /// Notes where the latest call has led, and keeps that if it is new. While its states are those of the node, it is no
    /// newer than `at_most`.
    fn visit(
        &mut self,
        player: &mut Player<'_>,
        from: Option<usize>,
        way: &[Stimulus],
        game: &Game,
        at_most: Novelty,
    ) -> Option<Novelty> {
        let is_timed = game.since.iter().any(Option::is_some);
        if game.caveat == Some(Caveat::Expression)
            || !player.has_changed && player.fired.is_empty() && !is_timed
        {
            return None;
        }
        let (facts, none) = (Facts::of(player, game, &self.groups), Facts::default());
        let before = from.map_or(&none, |it| &self.nodes[it].facts);
        let (novelty, work) = self.seen.note(&facts, before);
        let novelty =
            novelty.map(|it| if facts.has_states_of(before) { it.max(at_most) } else { it });
        let is_other = self.seen.insert(facts.configuration());
        player.fuel.spend(work);
        let active = (is_other || novelty.is_some()).then(|| player.active(game));
        if is_other || is_timed || !player.fired.is_empty() {
            player.fuel.spend(self.goals.len());
            self.goals.retain(|&goal| {
                let is_met = player.meets(goal, game, active.as_deref());
                self.found.extend(is_met.then(|| (goal, script(&self.nodes, from, way))));
                !is_met
            });
        }
        let (novelty, active) = novelty.zip(active).filter(|_| game.life.is_running())?;
        player.fuel.spend(price::PLACE + active.len() / 8);
        // The latest value is the furthest that a counter has got.
        let queue = &mut self.waiting[novelty as usize];
        queue.insert(if novelty == Novelty::Value { 0 } else { queue.len() }, self.nodes.len());
        self.nodes.push(Node {
            game: game.clone(),
            facts,
            active,
            way: from.map(|it| (it, way.to_vec())),
        });
        Some(novelty)
    }

    /// A number below `count`, which is not 0.
    #[expect(clippy::cast_possible_truncation, reason = "it is less than a `usize`")]
    fn draw(&mut self, count: usize) -> usize {
        self.draws += 1;
        (mix(self.draws, 0) % count as u64) as usize
    }

    /// Of a few nodes, the one that has the most of the states that some goal asks about.
    fn pick_start(&mut self, player: &mut Player<'_>) -> usize {
        let goal = self.draw(self.goals.len());
        let mut states = states_of(player.template, self.goals[goal]);
        // Each of the states gets its turn to come first.
        let favourite = self.draw(states.len().max(1));
        states.extend(states.get(favourite).copied());
        player.fuel.spend(RIVALS * price::INSTRUCTION * (1 + states.len()));
        let rivals: [_; RIVALS] = std::array::from_fn(|_| self.draw(self.nodes.len()));
        let nearness =
            |&node: &usize| states.iter().filter(|it| self.nodes[node].active[it.index()]).count();
        rivals.into_iter().max_by_key(nearness).unwrap_or_default()
    }

    fn pick_action(&mut self, player: &mut Player<'_>, game: &Game) -> Stimulus {
        let template = player.template;
        player.fuel.spend(price::QUERY);
        match self.draw(20) {
            0..=2 if !game.passes.is_empty() => {
                let condition = self.draw(game.passes.len());
                Stimulus::Set(condition, !game.passes[condition])
            }
            3 | 4 if !game.inputs.is_empty() => {
                let input = self.draw(game.inputs.len());
                let value = self.draw(self.samples.inputs[input].len());
                Stimulus::Input(input, self.samples.inputs[input][value])
            }
            5 if player.levers.contains(&Lever::Luck) => Stimulus::Luck(mix(self.draws, 1)),
            0..=12 if template.signals.len() > template.private.len() => {
                let signal = SignalId::new(self.draw(template.signals.len()));
                if template.private.contains(&signal) {
                    return Stimulus::Tick(1);
                }
                let mut fields = Fields::default();
                for (bits, field) in fields.iter_mut().zip(template.payload(signal)) {
                    let value = self.draw(self.samples.of_field(field.ty).len());
                    *bits = self.samples.of_field(field.ty)[value];
                }
                Stimulus::Emit(signal, fields)
            }
            _ => {
                let mut waits = vec![1];
                player.timers(game, |_, elapsed, wait| {
                    waits.push(wait.saturating_sub(elapsed).min(UNCOUNTED));
                });
                let wait = waits[self.draw(waits.len())];
                Stimulus::Tick([wait, wait, wait.saturating_sub(1), wait / 2][self.draw(4)].max(1))
            }
        }
    }
}

fn states_of(template: &Template, goal: Goal) -> Vec<StateId> {
    let mut states = Vec::new();
    match goal {
        Goal::Broken(it) => {
            template.never[it].condition.for_each_state_asked(&mut |it| states.push(it));
        }
        Goal::Fired(it) => {
            states.push(template.transition(it).source);
            template.transition(it).for_each_state_asked(&mut |it| states.push(it));
        }
    }
    states
}

fn lanes_of(player: &Player<'_>, goal: Goal) -> Vec<usize> {
    let shape = player.interpreter.chart().shape();
    let states = states_of(player.template, goal);
    let mut lanes: Vec<_> = states.iter().map(|&it| shape.node(it).lane as usize).collect();
    lanes.arrange();
    lanes.dedup();
    lanes
}

/// The way from the start to a node, and on from there.
fn script(nodes: &[Node], from: Option<usize>, last: &[Stimulus]) -> Vec<Stimulus> {
    let ways = std::iter::successors(from.and_then(|it| nodes[it].way.as_ref()), |(it, _)| {
        nodes[*it].way.as_ref()
    });
    let mut parts: Vec<_> = ways.map(|(_, way)| &way[..]).collect();
    parts.reverse();
    parts.push(last);
    parts.concat()
}
