//! The planner, against brute force and in the cases that the manual lists.

use fastrand::Rng;
use fsm_runtime::behavior::BudgetSpent;
use fsm_runtime::{Bindings, LoadedMachine, Progress};

use crate::random::print::list;
use crate::seeds::seeds;
use crate::text::{load, once};

/// The facts that must be true, and those that must be false.
#[derive(Clone, Copy, Debug, Default)]
struct Facts(u64, u64);

impl Facts {
    fn hold(self, world: u64) -> bool {
        world & self.0 == self.0 && world & self.1 == 0
    }

    fn applied(self, world: u64) -> u64 {
        (world | self.0) & !self.1
    }

    fn random(rng: &mut Rng, facts: u32, draws: u32) -> Self {
        let mask = (0..draws).fold(0, |mask, _| mask | 1 << rng.u32(..facts));
        let values = rng.u64(..) | rng.u64(..);
        Self(mask & values, mask & !values)
    }

    fn to_snbt(self) -> String {
        list((0..64).filter(|fact| (self.0 | self.1) >> fact & 1 == 1), |fact| {
            if self.0 >> fact & 1 == 1 { format!("f{fact}") } else { format!("{{ not: f{fact} }}") }
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Step {
    needs: Facts,
    gives: Facts,
    cost: u32,
}

fn step(needs: u64, gives: u64, cost: u32) -> Step {
    Step { needs: Facts(needs, 0), gives: Facts(gives, 0), cost }
}

#[derive(Debug, Default)]
struct World {
    facts: u64,
    steps: Vec<Step>,
    failing: Vec<usize>,
    slow: Vec<usize>,
    ticked: Vec<usize>,
    stopped: Vec<usize>,
}

impl World {
    fn new(steps: impl Into<Vec<Step>>) -> Self {
        Self { steps: steps.into(), ..Self::default() }
    }

    fn act(&mut self, step: usize) -> Progress {
        assert!(self.steps[step].needs.hold(self.facts), "step {step} is not possible in {self:?}");
        self.ticked.push(step);
        if self.slow.contains(&step) {
            return Progress::Running;
        } else if self.failing.contains(&step) {
            return Progress::Failure;
        }
        self.facts = self.steps[step].gives.applied(self.facts);
        Progress::Success
    }

    fn start(&mut self, facts: u32, goals: &[Facts], budget: u32) -> LoadedMachine<Self> {
        let steps = list(self.steps.iter().enumerate(), |(place, Step { needs, gives, cost })| {
            let (needs, gives) = (needs.to_snbt(), gives.to_snbt());
            let body = format!(r#"{{ action: "do {place}", on_interrupt: "stop {place}" }}"#);
            format!("{{ needs: {needs}, gives: {gives}, cost: {cost}, do: {body} }}")
        });
        let facts = list(0..facts, |fact| format!(r#"{{ name: f{fact}, when: "is {fact}" }}"#));
        let goals = list(goals, |goal| goal.to_snbt());
        let tree = format!("{{ plan: {steps}, facts: {facts}, goals: {goals}, budget: {budget} }}");
        let mut bindings = Bindings::<Self>::new();
        bindings
            .command_with("do", |cx, &step: &usize| cx.act(step))
            .command_with("stop", |cx, &step: &usize| cx.stopped.push(step))
            .predicate_with("is", |cx, fact: &u32| cx.facts >> fact & 1 == 1);
        load(&once(&tree), &bindings).start(self).unwrap()
    }

    /// Tells whether the planner succeeded.
    fn finish(&mut self, mut machine: LoadedMachine<Self>) -> bool {
        (0..80).for_each(|_| machine.tick(self).unwrap());
        assert!(!machine.is_running(), "{self:?}");
        machine.state() == "won"
    }

    fn solve(&mut self, facts: u32, goals: &[Facts], budget: u32) -> bool {
        let machine = self.start(facts, goals, budget);
        self.finish(machine)
    }

    /// Relaxes every step in every world until nothing changes.
    fn least_cost(&self, facts: u32, goal: Facts) -> Option<u32> {
        let worlds = || (0..1 << facts).zip(0_usize..);
        let mut costs: Vec<_> = worlds().map(|(world, _)| goal.hold(world).then_some(0)).collect();
        loop {
            let via = |world, step: &Step| {
                let rest = costs[usize::try_from(step.gives.applied(world)).unwrap()]?;
                step.needs.hold(world).then_some(rest + step.cost)
            };
            let best = |(world, place): (u64, usize)| {
                self.steps.iter().filter_map(|step| via(world, step)).chain(costs[place]).min()
            };
            let next: Vec<_> = worlds().map(best).collect();
            if next == costs {
                return costs[usize::try_from(self.facts).unwrap()];
            }
            costs = next;
        }
    }

    /// Tells the length of the plan.
    fn assert_optimal(mut self, facts: u32, goal: Facts) -> usize {
        let least = self.least_cost(facts, goal);
        let has_won = self.solve(facts, &[goal], 1_000);
        let spent = self.ticked.iter().map(|&step| self.steps[step].cost).sum();
        assert_eq!(has_won.then_some(spent), least, "{goal:?} in {self:?}");
        assert_eq!(goal.hold(self.facts), has_won);
        self.ticked.len()
    }
}

#[test]
fn plans_of_random_domains_are_as_cheap_as_brute_force_finds() {
    let lengths = seeds(0..500).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let step = |_| Step {
            needs: Facts::random(rng, 6, u32::try_from(seed % 3).unwrap()),
            gives: Facts::random(rng, 6, 3),
            cost: rng.u32(1..10),
        };
        let mut world = World::new((0..12).map(step).collect::<Vec<_>>());
        world.facts = rng.u64(..64) & rng.u64(..64);
        world.assert_optimal(6, Facts::random(rng, 6, 5))
    });
    assert!(lengths.filter(|&length| length >= 3).count() > 50);
}

#[test]
fn long_plans_are_as_cheap_as_brute_force_finds() {
    let lengths = seeds(0..40).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut stride = |from: u32, length: u32, most: u32| {
            let (here, there) = (1 << from, 1 << (from + length));
            Step { needs: Facts(here, 0), gives: Facts(there, here), cost: rng.u32(1..most) }
        };
        let steps = (0..8).flat_map(|from| [stride(from, 1, 4), stride(from, 1, 9)]);
        let mut steps: Vec<_> = steps.collect();
        steps.extend((0..7).map(|from| stride(from, 2, 40)).chain([step(0, 1, 1)]));
        World::new(steps).assert_optimal(9, Facts(1 << 8, 0))
    });
    assert!(lengths.filter(|&length| length > 7).count() > 10);
}

fn chain(length: u32) -> World {
    World::new((0..length).map(|it| step(1 << it >> 1, 1 << it, 1)).collect::<Vec<_>>())
}

#[test]
fn a_plan_can_use_all_64_facts_and_steps() {
    let mut world = chain(64);
    assert!(world.solve(64, &[Facts(1 << 63, 0)], 1_000));
    assert_eq!(world.ticked, (0..64).collect::<Vec<_>>());
}

#[test]
fn a_spent_budget_is_a_failure_of_its_own() {
    let (mut world, goals) = (chain(5), [Facts(1 << 4, 0)]);
    let error = world.start(5, &goals, 4).tick(&mut world).unwrap_err();
    assert!(error.downcast_ref::<BudgetSpent>().is_some(), "{error}");
    assert!(world.solve(5, &goals, 5));
}

#[test]
fn sixty_errands_are_planned_within_the_default_budget() {
    let errands: Vec<_> = (0..60).map(|it| step(0, 1 << it, 1 + it % 7)).collect();
    let mut world = World::new(errands);
    assert!(world.solve(60, &[Facts((1 << 60) - 1, 0)], 1_000));
    assert_eq!(world.ticked.len(), 60);
}

#[test]
fn errands_that_each_need_fetching_are_planned_too() {
    let errand = |it: u32| [step(0, 1 << it, 2), step(1 << it, 1 << (30 + it), 1)];
    let mut world = World::new((0..30).flat_map(errand).collect::<Vec<_>>());
    assert!(world.solve(60, &[Facts(((1 << 30) - 1) << 30, 0)], 1_000));
    assert_eq!(world.ticked.len(), 60);
}

#[test]
fn a_goal_that_no_step_gives_spends_no_budget() {
    let mut world = World::new((0..40).map(|it| step(0, 1 << it, 1)).collect::<Vec<_>>());
    assert!(!world.solve(41, &[Facts((1 << 41) - 1, 0)], 1));
}

#[test]
fn a_failed_step_is_done_without() {
    let steps = [step(0, 1, 1), step(0, 1, 2), step(0, 1, 3)];
    for (failing, has_won) in [(vec![0, 1], true), (vec![0, 1, 2], false)] {
        let mut world = World { failing, ..World::new(steps) };
        assert_eq!(world.solve(1, &[Facts(1, 0)], 9), has_won);
        assert_eq!(world.ticked, [0, 1, 2]);
    }
}

#[test]
fn the_first_open_goal_that_has_a_plan_is_pursued() {
    let mut world = World::new([step(0, 1, 1), step(16, 2, 1), step(0, 4, 9), step(0, 8, 1)]);
    world.facts = 1;
    assert!(world.solve(5, &[1, 2, 4, 8].map(|fact| Facts(fact, 0)), 99));
    assert_eq!(world.ticked, [2]);
}

#[test]
fn new_facts_interrupt_a_step_only_if_it_is_no_longer_the_first() {
    let mut world = World { slow: vec![0], ..World::new([step(0, 1, 5), step(2, 1, 1)]) };
    let mut machine = world.start(3, &[Facts(1, 0)], 99);
    for facts in [0, 4, 2] {
        assert_eq!(world.stopped, [0; 0]);
        world.facts = facts;
        machine.tick(&mut world).unwrap();
    }
    assert_eq!((&world.ticked[..], &world.stopped[..]), (&[0, 0, 1][..], &[0][..]));
    assert!(world.finish(machine));
}

#[test]
fn a_goal_that_comes_true_by_itself_interrupts_the_step() {
    let mut world = World { slow: vec![0], ..chain(1) };
    let mut machine = world.start(1, &[Facts(1, 0)], 9);
    machine.tick(&mut world).unwrap();
    world.facts = 1;
    assert!(world.finish(machine));
    assert_eq!((world.ticked, world.stopped), (vec![0], vec![0]));
}

#[test]
fn a_long_plan_keeps_its_goal_while_the_facts_are_as_expected() {
    let mut world = chain(10);
    // With this budget the first goal only has a plan once the chain is under way.
    world.steps.extend([step(1 << 9, 1 << 10, 1)]);
    let mut machine = world.start(11, &[Facts(1 << 10, 0), Facts(1 << 8, 0)], 9);
    machine.tick(&mut world).unwrap_err();
    assert!(world.finish(machine));
    assert_eq!(world.ticked, (0..9).collect::<Vec<_>>());
}
