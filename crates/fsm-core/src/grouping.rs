//! Telling which machines a tick takes through the same branches. Serving those in a row is what a processor predicts.

use crate::{CellKind, Cells, StateId};

/// How a chart's machines are grouped.
///
/// A group's number has a digit for each lane, the first lane's foremost. So where groups are served in order, most
/// lanes hold the same state from one group to the next.
#[derive(Clone, Copy, Debug)]
pub struct Grouping<'a> {
    /// The lanes whose states decide which branches most ticks take.
    pub lanes: &'a [u32],
    /// What each state adds to the number, by [`StateId`]. A single lane needs none, as its state's id will do.
    pub weights: &'a [u16],
    /// Every number is less than this power of two.
    pub count: u16,
}

impl Grouping<'_> {
    /// The most groups of any chart.
    pub const MOST: u16 = 1024;

    /// One group for all.
    pub const NONE: Self = Self { lanes: &[], weights: &[], count: 1 };

    /// The weights for a chart of `N` states, as [`Self::weigh`] gives them.
    #[must_use]
    pub const fn weights<const N: usize>(told_apart: &[&[StateId]]) -> [u16; N] {
        let mut weights = [0; N];
        Self::weigh(told_apart, &mut weights);
        weights
    }

    /// Gives each listed state of a lane a digit of its own. The lane's other states share the digit 0.
    pub const fn weigh(mut told_apart: &[&[StateId]], weights: &mut [u16]) {
        let mut unit = 1;
        while let [earlier @ .., last] = told_apart {
            let (mut states, mut weight) = (*last, unit);
            while let [state, rest @ ..] = states {
                weights[state.0 as usize] = weight;
                (states, weight) = (rest, weight + unit);
            }
            (told_apart, unit) = (earlier, weight);
        }
    }

    /// The group of the machine that has these cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_cells(self, cells: &(impl Cells + ?Sized)) -> u16 {
        self.of(|lane| cells.get(CellKind::Lane, lane))
    }

    /// The same, given the id in each of its lanes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::cast_possible_truncation, reason = "any bits of an id will do")]
    pub fn of(self, state_in: impl Fn(u32) -> u64) -> u16 {
        let mut group = 0_u16;
        for &lane in self.lanes {
            let state = state_in(lane) as usize;
            let weight = if self.weights.is_empty() { state as u16 } else { self.weights[state] };
            group = group.wrapping_add(weight);
        }
        group & (self.count - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::{Grouping, StateId};

    #[test]
    fn groups_are_ordered_by_the_first_lane_and_then_by_the_next() {
        let weights = &Grouping::weights::<7>(&[&[StateId(2), StateId(3)], &[StateId(6)]]);
        let grouping = Grouping { lanes: &[0, 1], weights, count: 8 };
        let machines = [[1, 4], [1, 5], [1, 6], [2, 4], [2, 6], [3, 5], [3, 6]];
        let groups = machines.map(|lanes| grouping.of(|lane| lanes[lane as usize]));
        assert_eq!(groups, [0, 0, 1, 2, 3, 4, 5]);
    }
}
