//! Sets of slots.

/// A set of slots that grows as needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Bitmap(Vec<u64>);

impl Bitmap {
    #[inline]
    pub(super) fn contains(&self, slot: u32) -> bool {
        self.0.get(slot as usize / 64).is_some_and(|word| word & bit(slot) != 0)
    }

    pub(super) fn set(&mut self, slot: u32, is_member: bool) {
        let index = slot as usize / 64;
        if is_member {
            self.0.resize(self.0.len().max(index + 1), 0);
            self.0[index] |= bit(slot);
        } else if let Some(word) = self.0.get_mut(index) {
            *word &= !bit(slot);
        }
    }
}

/// A slot's bit in its word.
#[inline]
pub(super) fn bit(slot: u32) -> u64 {
    1 << (slot % 64)
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(position)
    })
}
