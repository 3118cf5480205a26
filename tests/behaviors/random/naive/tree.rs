//! The nodes.

use fsm_runtime::Progress::{self, Failure, Running, Success};

use super::choice::Dice;
use crate::random::chart::{Choice, FACTS, Kind, Node, Step};
use crate::script::Script;

pub(super) struct Scene<'a> {
    pub(super) script: &'a Script,
    pub(super) state: &'a str,
    pub(super) now: u64,
    pub(super) dice: &'a mut Dice,
    pub(super) pings: &'a mut usize,
}

/// A later branch of a reactive node that is running, while an earlier one is ticked.
struct Rival<'r, 'a> {
    live: &'r mut Live<'a>,
    /// What a node here says to let it go on.
    yields_with: Progress,
    is_gated: bool,
}

pub(super) struct Live<'a> {
    node: &'a Node,
    children: Vec<Self>,
    is_running: bool,
    is_told: bool,
    paused_at: u64,
    run: Run,
    ready_at: u64,
}

/// What a node knows from its first tick on.
#[derive(Default)]
struct Run {
    since: u64,
    /// The children that have ended, and how.
    ended: Vec<(usize, Progress)>,
    goal: Option<u32>,
    plan: Vec<usize>,
    expected: u32,
}

impl Run {
    fn count(&self, progress: Progress) -> usize {
        self.ended.iter().filter(|ended| ended.1 == progress).count()
    }
}

impl<'a> Live<'a> {
    pub(super) fn new(node: &'a Node) -> Self {
        let children = node.children.iter().map(Self::new).collect();
        Self {
            node,
            children,
            is_running: false,
            is_told: false,
            paused_at: 0,
            run: Run::default(),
            ready_at: 0,
        }
    }

    pub(super) fn tick(&mut self, scene: &mut Scene<'_>) -> Progress {
        self.tick_before(&mut [], scene)
    }

    fn tick_before(&mut self, rivals: &mut [Rival<'_, 'a>], scene: &mut Scene<'_>) -> Progress {
        if matches!(self.node.kind, Kind::Action | Kind::Alarm | Kind::Raise) {
            rivals.iter_mut().filter(|it| it.is_gated).for_each(|it| it.live.stop_actions(scene));
            self.is_told = false;
        }
        if !self.is_running {
            self.run = Run { since: scene.now, ..Run::default() };
        }
        let said = self.work(rivals, scene);
        if said != Running {
            self.interrupt_all_but(None, scene);
        }
        match (std::mem::replace(&mut self.is_running, said == Running), said) {
            (false, Running) => self.tell("started", scene),
            (true, Success) => self.tell("succeeded", scene),
            (true, Failure) => self.tell("failed", scene),
            _ => {}
        }
        said
    }

    pub(super) fn interrupt(&mut self, scene: &mut Scene<'_>) {
        if self.is_running {
            self.interrupt_all_but(None, scene);
            self.stop_actions(scene);
            self.is_running = false;
            self.tell("interrupted", scene);
        }
    }

    pub(super) fn pause(&mut self, scene: &mut Scene<'_>) {
        if self.is_running {
            self.children.iter_mut().for_each(|child| child.pause(scene));
            self.stop_actions(scene);
            self.paused_at = scene.now;
            self.tell("paused", scene);
        }
    }

    pub(super) fn resume(&mut self, scene: &mut Scene<'_>) {
        if self.is_running {
            self.children.iter_mut().for_each(|child| child.resume(scene));
            self.run.since += scene.now - self.paused_at;
            self.tell("resumed", scene);
        }
    }

    fn stop_actions(&mut self, scene: &mut Scene<'_>) {
        self.children.iter_mut().for_each(|child| child.stop_actions(scene));
        if self.is_running && !std::mem::replace(&mut self.is_told, true) {
            match self.node.kind {
                Kind::Action => scene.script.note(&format!("stop {}", self.node.number)),
                Kind::Alarm => *scene.pings += 1,
                _ => {}
            }
        }
    }

    pub(super) fn list_running(&self, state: &str, depth: usize, list: &mut Vec<String>) {
        list.extend(self.is_running.then(|| format!("{state} n{} {depth}", self.node.number)));
        self.children.iter().for_each(|child| child.list_running(state, depth + 1, list));
    }

    fn work(&mut self, rivals: &mut [Rival<'_, 'a>], scene: &mut Scene<'_>) -> Progress {
        let age = scene.now - self.run.since;
        match self.node.kind {
            Kind::Action | Kind::Alarm => scene.script.act(self.node.number),
            Kind::Raise => {
                *scene.pings += 1;
                Success
            }
            Kind::Condition => scene.script.is(self.node.number).into(),
            Kind::Chance => (scene.dice.fraction() < 0.5).into(),
            Kind::Wait(ticks) if age >= ticks => Success,
            Kind::Wait(_) => Running,
            Kind::Sequence { is_reactive } => self.series(Success, is_reactive, rivals, scene),
            Kind::Selector { is_reactive } => self.series(Failure, is_reactive, rivals, scene),
            Kind::Parallel(needs) => self.parallel(needs, rivals, scene),
            Kind::Utility(ref choice, margin, commits) => {
                self.utility(choice, (margin, commits), rivals, scene)
            }
            Kind::Plan(ref steps, ref goals) => self.plan(steps, goals, rivals, scene),
            Kind::Timeout(ticks) if age >= ticks => Failure,
            Kind::Cooldown(_) if scene.now < self.ready_at => Failure,
            _ => self.decorate(rivals, scene),
        }
    }

    fn decorate(&mut self, rivals: &mut [Rival<'_, 'a>], scene: &mut Scene<'_>) -> Progress {
        match (&self.node.kind, self.tick_child(0, rivals, scene)) {
            (Kind::Invert, Success) => Failure,
            (Kind::Invert | Kind::UntilFail, Failure) => Success,
            (&Kind::Repeat(times), Success) if times == Some(self.run.count(Success)) => Success,
            (Kind::Repeat(_) | Kind::UntilFail, Success) => Running,
            (Kind::Cooldown(ticks), Success) => {
                self.ready_at = scene.now + ticks;
                Success
            }
            (_, said) => said,
        }
    }

    fn series(
        &mut self,
        goes_on: Progress,
        is_reactive: bool,
        rivals: &mut [Rival<'_, 'a>],
        scene: &mut Scene<'_>,
    ) -> Progress {
        let first = self.running_child().filter(|_| !is_reactive).unwrap_or(0);
        for place in first..self.children.len() {
            let said = self.tick_child(place, rivals, scene);
            if said != goes_on {
                self.interrupt_all_but(Some(place), scene);
                return said;
            }
        }
        goes_on
    }

    fn parallel(
        &mut self,
        needs: usize,
        rivals: &mut [Rival<'_, 'a>],
        scene: &mut Scene<'_>,
    ) -> Progress {
        for place in 0..self.children.len() {
            if self.run.ended.iter().all(|ended| ended.0 != place) {
                self.tick_child(place, rivals, scene);
            }
            if self.run.count(Success) >= needs {
                return Success;
            } else if self.children.len() - self.run.count(Failure) < needs {
                return Failure;
            }
        }
        Running
    }

    fn utility(
        &mut self,
        choice: &Choice,
        (margin, commits): (f32, u8),
        rivals: &mut [Rival<'_, 'a>],
        scene: &mut Scene<'_>,
    ) -> Progress {
        let running = self.running_child().map(|option| (option, margin));
        let kept = self.running_child().filter(|option| commits >> option & 1 == 1);
        let picked = kept.or_else(|| scene.dice.choose(choice, running, scene.script));
        self.interrupt_all_but(picked, scene);
        picked.map_or(Failure, |option| self.tick_child(option, rivals, scene))
    }

    fn plan(
        &mut self,
        steps: &[Step],
        goals: &[u32],
        rivals: &mut [Rival<'_, 'a>],
        scene: &mut Scene<'_>,
    ) -> Progress {
        let sense = |fact| u32::from(scene.script.is(self.node.number + fact)) << fact;
        let world: u32 = (0..FACTS).map(sense).sum();
        let holds = |goal: &u32| world >> goal & 1 == 1;
        if self.run.goal.as_ref().is_some_and(holds) || goals.iter().all(holds) {
            return Success;
        }
        if world != self.run.expected || self.run.plan.is_empty() {
            let allowed: Vec<_> =
                (0..steps.len()).filter(|&it| !self.run.ended.contains(&(it, Failure))).collect();
            let mut open = goals.iter().filter(|goal| !holds(goal));
            let found =
                open.find_map(|&goal| Some((goal, cheapest(steps, &allowed, world, goal)?)));
            let Some((goal, plan)) = found else { return Failure };
            (self.run.goal, self.run.plan, self.run.expected) = (Some(goal), plan, world);
        }
        let step = self.run.plan[0];
        self.interrupt_all_but(Some(step), scene);
        match self.tick_child(step, rivals, scene) {
            Success => self.run.expected |= 1 << steps[self.run.plan.remove(0)].gives,
            Failure => self.run.plan.clear(),
            Running => {}
        }
        Running
    }

    fn tick_child(
        &mut self,
        place: usize,
        rivals: &mut [Rival<'_, 'a>],
        scene: &mut Scene<'_>,
    ) -> Progress {
        let (node, (earlier, later)) = (self.node, self.children.split_at_mut(place + 1));
        let goes_on = Progress::from(matches!(node.kind, Kind::Sequence { .. }));
        let mut inner = Vec::new();
        for Rival { live, yields_with, is_gated } in rivals {
            let is_gate = match &node.kind {
                Kind::Sequence { .. } | Kind::Selector { .. } => {
                    goes_on != *yields_with && node.children[..place].iter().any(is_test)
                }
                Kind::Cooldown(_) | Kind::Plan(..) => *yields_with == Failure,
                Kind::Utility(choice, ..) => {
                    *yields_with == Failure
                        && choice.scores.iter().all(|it| it.0 == 0.0 || !it.1.is_empty())
                }
                _ => false,
            };
            let inverts = matches!(node.kind, Kind::Invert | Kind::UntilFail);
            let yields_with = Progress::from((*yields_with == Success) != inverts);
            inner.push(Rival { live, yields_with, is_gated: *is_gated || is_gate });
        }
        if let Kind::Sequence { is_reactive: true } | Kind::Selector { is_reactive: true } =
            node.kind
        {
            inner.extend(later.iter_mut().map(|live| Rival {
                live,
                yields_with: goes_on,
                is_gated: false,
            }));
        }
        let said = earlier[place].tick_before(&mut inner, scene);
        self.run.ended.extend((said != Running).then_some((place, said)));
        said
    }

    fn running_child(&self) -> Option<usize> {
        self.children.iter().position(|child| child.is_running)
    }

    fn interrupt_all_but(&mut self, kept: Option<usize>, scene: &mut Scene<'_>) {
        let others = self.children.iter_mut().enumerate().filter(|(place, _)| Some(*place) != kept);
        others.for_each(|(_, child)| child.interrupt(scene));
    }

    fn tell(&self, change: &str, scene: &Scene<'_>) {
        scene.script.note(&format!("{}: n{} {change}", scene.state, self.node.number));
    }
}

fn is_test(node: &Node) -> bool {
    let is_logic =
        matches!(node.kind, Kind::Sequence { .. } | Kind::Selector { .. } | Kind::Invert);
    matches!(node.kind, Kind::Condition | Kind::Chance)
        || is_logic && node.children.iter().all(is_test)
}

fn cheapest(steps: &[Step], allowed: &[usize], world: u32, goal: u32) -> Option<Vec<usize>> {
    let holds = |fact: u32| world >> fact & 1 == 1;
    if holds(goal) {
        return Some(Vec::new());
    }
    let helps = |&&it: &&usize| steps[it].needs.is_none_or(holds) && !holds(steps[it].gives);
    let plans = allowed.iter().filter(helps).filter_map(|&first| {
        let rest = cheapest(steps, allowed, world | 1 << steps[first].gives, goal)?;
        Some([vec![first], rest].concat())
    });
    plans.min_by_key(|plan| plan.iter().map(|&it| steps[it].cost).sum::<u32>())
}
