//! Sorting a block's machines by their state.
//!
//! Machines in one state take the same branches, so serving them in a row is what a processor
//! predicts. That is where a pool gains on a loop over its machines as they lie.

use super::schedule::BLOCK;

/// States whose ids are equal modulo this share a group.
const GROUPS: usize = 16;

/// The slots of one block, by group.
#[derive(Debug, Default)]
pub(super) struct Groups {
    /// A run for each group, of places in the block.
    places: Vec<u16>,
    lens: [u32; GROUPS],
}

impl Groups {
    /// Sorts the places that `fill` gives, each with its state. A pool has `slots` slots.
    #[inline]
    pub(super) fn sort(&mut self, slots: usize, fill: impl FnOnce(&mut Sorter<'_>)) {
        // The odd extra keeps the runs from competing for the same sets of the cache.
        let run = slots.min(BLOCK as usize).next_power_of_two() + 32;
        self.places.resize(GROUPS * run, 0);
        let mut sorter =
            Sorter { places: &mut self.places, ends: std::array::from_fn(|group| group * run) };
        fill(&mut sorter);
        self.lens = std::array::from_fn(|group| {
            u32::try_from(sorter.ends[group] - group * run).unwrap_or(0)
        });
    }

    /// The places of each group that has any.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let runs = self.places.chunks_exact(self.places.len() / GROUPS).zip(self.lens);
        runs.filter(|&(_, len)| len > 0).map(|(run, len)| &run[..len as usize])
    }
}

pub(super) struct Sorter<'a> {
    places: &'a mut [u16],
    ends: [usize; GROUPS],
}

impl Sorter<'_> {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "both are reduced to a small range")]
    pub(super) fn add(&mut self, slot: u32, state: u64) {
        let end = &mut self.ends[state as usize % GROUPS];
        self.places[*end] = (slot % BLOCK) as u16;
        *end += 1;
    }
}
