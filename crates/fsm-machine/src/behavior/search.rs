//! Finding a cheapest plan, by A*.
//!
//! Two known methods keep the search small, and neither costs the plan anything. The estimate is
//! LM-cut (Helmert and Domshlak, 2009), which sees the cost of what steps need as well as of the goal.
//! Strong stubborn sets (Wehrle and Helmert, 2012) try steps that have nothing to do with each other in
//! one order only.

use fsm_core::{Facts, MAX_OPTIONS, PlannerStep};
use pathfinding::directed::astar::astar;

/// A bit for each step.
type Steps = u64;

/// A bit for each fact being true, and 64 places higher for its being false.
type Literals = u128;

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoPlan {
    Impossible,
    BudgetSpent,
}

pub(super) struct Search<'a> {
    pub(super) steps: &'a [PlannerStep],
    pub(super) allowed: Steps,
    pub(super) goal: Facts,
}

impl Search<'_> {
    /// The steps of a cheapest plan. At most `budget` worlds are expanded.
    pub(super) fn run(
        &self,
        start: u64,
        budget: u32,
    ) -> Result<impl Iterator<Item = usize>, NoPlan> {
        let successors = |&world: &u64| {
            let next = self.each(self.worth_trying(world));
            next.map(move |(_, operator)| (operator.gives.applied(world), u64::from(operator.cost)))
                .filter(|&(world, _)| self.may_reach_goal(world))
        };
        let mut budget = 0..budget;
        let is_over = |&world: &u64| self.goal.unmet(world) == 0 || budget.next().is_none();
        let (worlds, _) = astar(&start, successors, |&world| self.estimate(world), is_over)
            .ok_or(NoPlan::Impossible)?;
        if worlds.last().is_some_and(|&last| self.goal.unmet(last) != 0) {
            return Err(NoPlan::BudgetSpent);
        }
        Ok((1..worlds.len())
            .filter_map(move |next| self.step_between(worlds[next - 1], worlds[next])))
    }

    fn step_between(&self, from: u64, to: u64) -> Option<usize> {
        let leads =
            |(_, it): &(_, &PlannerStep)| it.needs.unmet(from) == 0 && it.gives.applied(from) == to;
        self.each(self.allowed).filter(leads).min_by_key(|(_, it)| it.cost).map(|(step, _)| step)
    }

    /// The possible steps of a stubborn set: if there is a plan, a cheapest begins with one of them.
    fn worth_trying(&self, world: u64) -> Steps {
        let towards = |wanted: Facts| {
            let unmet = wanted.unmet(world);
            let first = Facts { mask: unmet & unmet.wrapping_neg(), ..wanted };
            self.steps(|operator| operator.gives.shared(first) != 0)
        };
        let (mut set, mut seen, mut possible) = (towards(self.goal), 0, 0);
        while let Some((step, operator)) = self.each(set & !seen).next() {
            seen |= 1 << step;
            if operator.needs.unmet(world) == 0 {
                possible |= 1 << step;
                set |= self.steps(|other| interfere(operator, other));
            } else {
                set |= towards(operator.needs);
            }
        }
        possible
    }

    /// Whether the goal could be reached if no step undid anything.
    fn may_reach_goal(&self, world: u64) -> bool {
        literals(self.goal) & !self.spread(holding(world), self.allowed) == 0
    }

    /// All that some steps could add, if none undid anything.
    fn spread(&self, mut reached: Literals, mut steps: Steps) -> Literals {
        loop {
            let before = steps;
            for (step, operator) in self.each(before) {
                if literals(operator.needs) & !reached == 0 {
                    reached |= literals(operator.gives);
                    steps &= !(1 << step);
                }
            }
            if steps == before {
                return reached;
            }
        }
    }

    /// At most the cost of a plan. Each round finds steps of which every plan has one, counts the
    /// cheapest, and takes that much off all of them.
    fn estimate(&self, world: u64) -> u64 {
        let (mut costs, mut total) = ([0; MAX_OPTIONS], 0);
        self.each(self.allowed).for_each(|(step, operator)| costs[step] = operator.cost);
        loop {
            let cut = self.cut(holding(world), &costs);
            let Some(least) = bits(cut).map(|step| costs[step]).min() else { return total };
            bits(cut).for_each(|step| costs[step] -= least);
            total += u64::from(least);
        }
    }

    /// The steps that lead into what gives the goal for free, by way of each step's dearest need.
    fn cut(&self, holding: Literals, costs: &[u32; MAX_OPTIONS]) -> Steps {
        let Some((dearest, reachable, mut free)) = self.dearest_needs(holding, costs) else {
            return 0;
        };
        loop {
            let (mut cut, before) = (0, free);
            let leading = self.each(reachable).filter(|(_, it)| literals(it.gives) & before != 0);
            for (step, _) in leading {
                match costs[step] {
                    0 => free |= dearest[step],
                    _ => cut |= 1 << step,
                }
            }
            if free == before {
                return bits(cut)
                    .filter(|&step| dearest[step] & free == 0)
                    .fold(0, |all, step| all | 1 << step);
            }
        }
    }

    /// Reaches literals in the order of their cost, as if no step undid anything. Gives the need that
    /// each step got last, the steps that became possible, and the last literal of the goal. There is
    /// nothing if the goal is free, or out of reach.
    fn dearest_needs(
        &self,
        holding: Literals,
        costs: &[u32; MAX_OPTIONS],
    ) -> Option<([Literals; MAX_OPTIONS], Steps, Literals)> {
        let (mut dearest, mut ends) = ([0; MAX_OPTIONS], [0; MAX_OPTIONS]);
        let (mut waiting, mut running, mut last) = (self.allowed, 0, None);
        let (mut reached, mut newest, mut now) = (holding, 0, 0);
        loop {
            for (step, operator) in
                self.each(waiting).filter(|(_, it)| literals(it.needs) & !reached == 0)
            {
                dearest[step] = lowest(literals(operator.needs) & newest);
                ends[step] = now + u64::from(costs[step]);
                (waiting, running) = (waiting & !(1 << step), running | 1 << step);
            }
            if last.is_none() && literals(self.goal) & !reached == 0 {
                last = Some((now > 0).then(|| lowest(literals(self.goal) & newest))?);
            }
            let Some(next) = bits(running).map(|step| ends[step]).min() else {
                return Some((dearest, self.allowed & !waiting, last?));
            };
            (now, newest) = (next, 0);
            for (step, operator) in self.each(running).filter(|&(step, _)| ends[step] == now) {
                newest |= literals(operator.gives) & !reached;
                running &= !(1 << step);
            }
            reached |= newest;
        }
    }

    fn steps(&self, is_wanted: impl Fn(&PlannerStep) -> bool) -> Steps {
        self.each(self.allowed)
            .filter(|(_, it)| is_wanted(it))
            .fold(0, |all, (step, _)| all | 1 << step)
    }

    fn each(&self, steps: Steps) -> impl Iterator<Item = (usize, &PlannerStep)> {
        bits(steps).map(|step| (step, &self.steps[step]))
    }
}

/// Whether it can matter which of two steps comes first.
fn interfere(a: &PlannerStep, b: &PlannerStep) -> bool {
    let clash = |a: Facts, b: Facts| a.mask & b.mask & (a.values ^ b.values) != 0;
    clash(a.gives, b.needs) || clash(b.gives, a.needs) || clash(a.gives, b.gives)
}

fn literals(Facts { mask, values }: Facts) -> Literals {
    Literals::from(mask & values) | Literals::from(mask & !values) << 64
}

fn holding(world: u64) -> Literals {
    literals(Facts { mask: u64::MAX, values: world })
}

fn lowest(set: Literals) -> Literals {
    set & set.wrapping_neg()
}

fn bits(mut set: Steps) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
