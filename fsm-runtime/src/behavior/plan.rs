//! Finding the cheapest plan, and following it from tick to tick.

use fsm_core::{CellKind, CellsMut, Deed, Domain, Facts, MAX_OPTIONS, Progress};
use pathfinding::directed::astar::astar;

/// What a planner keeps between ticks. It is all 0 while its node is not running.
struct Memory {
    /// The goal and then the next steps, each as its index plus 1. When a long plan has used these
    /// up, the rest is found again, and is no dearer.
    agenda: [u8; 8],
    /// The facts, if nothing but the plan has changed them.
    expected: u64,
    /// A bit for each step that has failed.
    barred: u64,
}

impl Memory {
    #[inline]
    fn with<C: CellsMut + ?Sized, T>(
        (cells, word): (&mut C, u32),
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let [agenda, expected, barred] =
            [0, 1, 2].map(|place| cells.get(CellKind::Word, word + place));
        let mut memory = Self { agenda: agenda.to_le_bytes(), expected, barred };
        let result = change(&mut memory);
        for (word, value) in
            (word..).zip([u64::from_le_bytes(memory.agenda), memory.expected, memory.barred])
        {
            cells.set(CellKind::Word, word, value);
        }
        result
    }

    fn goal(&self, domain: Domain<'_>) -> Option<Facts> {
        domain.goals.get(usize::from(self.agenda[0]).checked_sub(1)?).copied()
    }

    fn step(&self, domain: Domain<'_>) -> Option<usize> {
        usize::from(self.agenda[1]).checked_sub(1).filter(|&step| step < domain.deeds.len())
    }

    /// The step that is due, or else how the node ends.
    fn advance(&mut self, domain: Domain<'_>, world: u64) -> Result<usize, Progress> {
        let holds = |goal: &Facts| goal.unmet(world) == 0;
        if self.goal(domain).as_ref().is_some_and(holds) || domain.goals.iter().all(holds) {
            return Err(Progress::Success);
        }
        if world != self.expected || self.step(domain).is_none() {
            let pursued = self
                .goal(domain)
                .filter(|_| world == self.expected)
                .map(|goal| (self.agenda[0], goal));
            let open = (1..).zip(domain.goals.iter().copied()).filter(|(_, goal)| !holds(goal));
            let found = pursued.into_iter().chain(open).find_map(|(number, goal)| {
                Some((number, search(domain, goal, world, self.barred)?))
            });
            let (goal, worlds) = found.ok_or(Progress::Failure)?;
            let steps = worlds
                .array_windows()
                .map(|&[from, to]| step_between(domain, from, to, self.barred));
            let mut entries = std::iter::once(goal).chain(steps);
            (self.agenda, self.expected) =
                (std::array::from_fn(|_| entries.next().unwrap_or(0)), world);
        }
        self.step(domain).ok_or(Progress::Failure)
    }
}

/// Reads `facts` marks, and then marks only the step that is due. If none is, it tells why.
#[inline]
pub(crate) fn plan<C: CellsMut + ?Sized>(
    domain: Domain<'_>,
    memory: (&mut C, u32),
    marks: &mut [bool],
    facts: usize,
) -> Progress {
    let world = marks[..facts].iter().rfold(0, |world, &holds| world << 1 | u64::from(holds));
    let due = Memory::with(memory, |memory| memory.advance(domain, world));
    marks[..domain.deeds.len()]
        .iter_mut()
        .enumerate()
        .for_each(|(step, mark)| *mark = Ok(step) == due);
    due.err().unwrap_or(Progress::Running)
}

/// Takes note of what the step that was due has said.
#[inline]
pub(crate) fn review<C: CellsMut + ?Sized>(
    domain: Domain<'_>,
    memory: (&mut C, u32),
    said: Progress,
) {
    Memory::with(memory, |memory| match (memory.step(domain), said) {
        (Some(step), Progress::Success) => {
            memory.expected = domain.deeds[step].gives.applied(memory.expected);
            memory.agenda.copy_within(2.., 1);
            memory.agenda[7] = 0;
        }
        (Some(step), Progress::Failure) => {
            memory.barred |= 1 << step;
            memory.agenda[1..].fill(0);
            // As after a surprise, every goal is considered again.
            memory.expected = !memory.expected;
        }
        _ => {}
    });
}

/// The steps that have not failed, each with its index plus 1.
fn allowed(domain: Domain<'_>, barred: u64) -> impl Iterator<Item = (u8, &Deed)> {
    (1..).zip(domain.deeds).filter(move |(number, _)| barred >> (number - 1) & 1 == 0)
}

fn step_between(domain: Domain<'_>, from: u64, to: u64, barred: u64) -> u8 {
    let leads =
        |(_, deed): &(u8, &Deed)| deed.needs.unmet(from) == 0 && deed.gives.applied(from) == to;
    allowed(domain, barred)
        .filter(leads)
        .min_by_key(|(_, deed)| deed.cost)
        .map_or(0, |(number, _)| number)
}

/// The worlds along a cheapest plan, if the budget finds one.
fn search(domain: Domain<'_>, goal: Facts, start: u64, barred: u64) -> Option<Vec<u64>> {
    let prices = prices(domain, goal, barred);
    if bits(goal.unmet(start)).any(|fact| prices[fact].is_none()) {
        return None;
    }
    let successors = |&world: &u64| {
        let possible =
            allowed(domain, barred).filter(move |(_, deed)| deed.needs.unmet(world) == 0);
        possible.map(move |(_, deed)| (deed.gives.applied(world), u64::from(deed.cost)))
    };
    let estimate =
        |&world: &u64| bits(goal.unmet(world)).filter_map(|fact| prices[fact]).map(u64::from).sum();
    let mut budget = 0..domain.budget;
    let is_over = |&world: &u64| goal.unmet(world) == 0 || budget.next().is_none();
    let (worlds, _) = astar(&start, successors, estimate, is_over)?;
    Some(worlds).filter(|worlds| worlds.last().is_some_and(|&last| goal.unmet(last) == 0))
}

/// The least that each fact of a goal can cost, where a step's cost is shared among those that it
/// gives. Their sum never overestimates, so the plan is a cheapest one.
fn prices(domain: Domain<'_>, goal: Facts, barred: u64) -> [Option<u32>; MAX_OPTIONS] {
    let mut prices = [None; MAX_OPTIONS];
    for (_, deed) in allowed(domain, barred) {
        let given = deed.gives.shared(goal);
        for fact in bits(given) {
            let share = deed.cost / given.count_ones();
            prices[fact] = Some(prices[fact].map_or(share, |least: u32| least.min(share)));
        }
    }
    prices
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
