//! Following a plan from tick to tick.

use fsm_core::{BudgetSpent, CellKind, Cells, CellsMut, Domain, Facts, Progress};

use super::search::{NoPlan, Search};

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
    fn read<C: Cells + ?Sized>(cells: &C, word: u32) -> Self {
        let [agenda, expected, barred] =
            [0, 1, 2].map(|place| cells.get(CellKind::Word, word + place));
        Self { agenda: agenda.to_le_bytes(), expected, barred }
    }

    #[inline]
    fn with<C: CellsMut + ?Sized, T>(
        (cells, word): (&mut C, u32),
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut memory = Self::read(cells, word);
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
        usize::from(self.agenda[1]).checked_sub(1).filter(|&step| step < domain.steps.len())
    }

    fn search<'a>(&self, domain: Domain<'a>, goal: Facts) -> Search<'a> {
        let all = domain.steps.iter().fold(0, |all, _| all << 1 | 1);
        Search { steps: domain.steps, allowed: all & !self.barred, goal }
    }

    /// The agenda for a goal, given with its index plus 1, if a plan is found.
    fn find(
        &self,
        domain: Domain<'_>,
        (number, goal): (u8, Facts),
        world: u64,
        report: &mut dyn FnMut(BudgetSpent),
    ) -> Option<[u8; 8]> {
        match self.search(domain, goal).run(world, domain.budget) {
            Ok(steps) => {
                let numbers = steps.filter_map(|step| u8::try_from(step + 1).ok());
                let mut entries = std::iter::once(number).chain(numbers);
                Some(std::array::from_fn(|_| entries.next().unwrap_or(0)))
            }
            Err(NoPlan::Impossible) => None,
            Err(NoPlan::BudgetSpent) => {
                report(BudgetSpent::new(usize::from(number) - 1, domain.budget));
                None
            }
        }
    }

    /// The step that is due, or else how the node ends.
    fn advance(
        &mut self,
        domain: Domain<'_>,
        world: u64,
        report: &mut dyn FnMut(BudgetSpent),
    ) -> Result<usize, Progress> {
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
            let found = pursued
                .into_iter()
                .chain(open)
                .find_map(|goal| self.find(domain, goal, world, report));
            (self.agenda, self.expected) = (found.ok_or(Progress::Failure)?, world);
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
    report: &mut dyn FnMut(BudgetSpent),
) -> Progress {
    let world = marks[..facts].iter().rfold(0, |world, &holds| world << 1 | u64::from(holds));
    let due = Memory::with(memory, |memory| memory.advance(domain, world, report));
    marks[..domain.steps.len()]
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
            memory.expected = domain.steps[step].gives.applied(memory.expected);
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

/// What a planner that is running means to do.
#[derive(Debug)]
pub struct Intent {
    /// What it pursues.
    pub goal: Facts,
    /// The steps that are left.
    pub steps: Vec<usize>,
    /// A bit for each step that has failed, and that it does without.
    pub barred: u64,
}

impl Intent {
    /// Reads it from the words that begin at `word`. The end of a long plan is searched for, as the planner will.
    #[must_use]
    pub fn read(domain: Domain<'_>, cells: &dyn Cells, word: u32) -> Option<Self> {
        let memory = Memory::read(cells, word);
        let goal = memory.goal(domain)?;
        let listed = memory.agenda[1..].iter().map_while(|&it| usize::from(it).checked_sub(1));
        let mut steps: Vec<_> = listed.filter(|&step| step < domain.steps.len()).collect();
        let end =
            steps.iter().fold(memory.expected, |world, &it| domain.steps[it].gives.applied(world));
        if !steps.is_empty() && goal.unmet(end) != 0 {
            steps.extend(memory.search(domain, goal).run(end, domain.budget).into_iter().flatten());
        }
        Some(Self { goal, steps, barred: memory.barred })
    }
}
