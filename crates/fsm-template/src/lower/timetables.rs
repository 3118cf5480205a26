//! Timetables, which spare a tick the switches of regions that only wait.

use fsm_core::{NodeKind, StateId};

use super::lowerer::Lowerer;
use crate::ir::{Timer, Timetable, Wait};

impl Lowerer<'_> {
    /// The timer that stands for those of a state's listed children, if it has a timetable.
    pub(super) fn timetable(&mut self, state: StateId) -> Option<Timer> {
        let clock = self.listed_clock(state)?;
        let (lane, first) = (self.layout.of(state).lane, state.next());
        let children = self.template.state(state).children.iter();
        let listed = children.filter_map(|&child| Some((child, self.listed_waits(child, clock)?)));
        let (mut entries, mut has_delays) =
            (vec![vec![Wait::Fixed(0)]; self.extent(state).len() - 1], false);
        for (child, waits) in listed {
            has_delays |= !waits.is_empty();
            entries[child.index() - first.index()] = waits;
        }
        let index = *has_delays
            .then_some(&mut self.timetable_ids[state.index()])?
            .get_or_insert_with(|| {
                self.timetables.push(Timetable { lane, first, entries });
                self.timetables.len() - 1
            });
        Some(Timer { clock, wait: Wait::Listed(index) })
    }

    /// Whether a state's delays are in its parent's timetable.
    pub(super) fn is_listed(&self, state: StateId) -> bool {
        let clock = self.listed_clock(self.template.parent(state));
        clock.is_some_and(|clock| self.listed_waits(state, clock).is_some())
    }

    /// The clock that a state's listed children share. Outside regions a pool's order of service makes the switch
    /// predict, and the prover has to see each delay.
    fn listed_clock(&self, state: StateId) -> Option<u32> {
        let (template, cells) = (self.template, self.layout.of(state));
        let is_wanted =
            self.outline.is_none() && cells.lane != 0 && template.kind(state) == NodeKind::Compound;
        let child = template.state(state).children.first().filter(|_| is_wanted)?;
        Some(self.layout.of(*child).clock)
    }

    /// A leaf's delays, if each is known in advance, counts on that clock, and stays due once it is.
    fn listed_waits(&self, state: StateId, clock: u32) -> Option<Vec<Wait>> {
        let wait = |id: fsm_core::TransitionId| {
            let timer = self.timer(id)?;
            let is_plain = timer.clock == clock
                && !matches!(timer.wait, Wait::Word(_))
                && self.layout.transitions[id.index()].spent.is_none();
            Some(is_plain.then_some(timer.wait))
        };
        let transitions = self.template.state(state).transitions.iter().copied();
        let waits: Option<_> = transitions.filter_map(wait).collect();
        waits.filter(|_| self.template.kind(state) == NodeKind::Leaf)
    }
}
