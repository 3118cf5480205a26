//! The numbers by which a pool's slots are known outside of it.

use std::sync::Arc;

/// A slot's number is its index, until the pool drops vacant slots and the others move up. Handles, saves and turns go by
/// the number, so they do not notice.
#[derive(Clone, Debug, Default)]
pub(crate) struct SlotNumbers {
    /// Those of the slots that there were when some were last dropped, ascending. Later slots count on.
    kept: Arc<[u32]>,
    dropped: u32,
}

impl SlotNumbers {
    /// Takes the numbers of all of a pool's slots, ascending, and how many others there have been.
    #[cfg(feature = "load")]
    pub(crate) fn new(kept: &mut dyn Iterator<Item = u32>, dropped: u32) -> Self {
        if dropped == 0 { Self::default() } else { Self { kept: kept.collect(), dropped } }
    }

    #[inline]
    pub(crate) fn dropped(&self) -> u32 {
        self.dropped
    }

    #[inline]
    pub(crate) fn of(&self, slot: u32) -> u32 {
        self.kept.get(slot as usize).copied().unwrap_or(slot.wrapping_add(self.dropped))
    }

    /// The slot that has a number, or will have it. There is none if it has been dropped.
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn slot(&self, number: u32) -> Option<u32> {
        let later = number.checked_sub(self.dropped).filter(|&it| it as usize >= self.kept.len());
        later.or_else(|| self.kept.binary_search(&number).ok()?.try_into().ok())
    }
}
