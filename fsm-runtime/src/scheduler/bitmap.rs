//! Sets of slots.

/// A set of slots that grows as needed.
#[derive(Debug, Default)]
pub(crate) struct Bitmap {
    words: Vec<u64>,
}

clone_in_place!(Bitmap { words });

impl Bitmap {
    #[inline]
    pub(crate) fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word & bit(slot) != 0)
    }

    /// The first member from a slot on.
    pub(crate) fn first_from(&self, slot: u32) -> Option<u32> {
        let words = (slot / 64..).zip(self.words.get(slot as usize / 64..)?);
        let mut members =
            words.flat_map(|(index, &word)| ones(word).map(move |place| 64 * index + place));
        members.find(|&member| member >= slot)
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: u32, is_member: bool) {
        let index = slot as usize / 64;
        if is_member {
            self.words.resize(self.words.len().max(index + 1), 0);
            self.words[index] |= bit(slot);
        } else if let Some(word) = self.words.get_mut(index) {
            *word &= !bit(slot);
        }
    }
}

/// A slot's bit in its word.
#[inline]
pub(crate) fn bit(slot: u32) -> u64 {
    1 << (slot % 64)
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(position)
    })
}

/// A bit for each flag. In this form the comparisons that give them are vectorized.
#[inline]
pub(crate) fn bits(flags: [bool; 64]) -> u64 {
    /// Multiplying by this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = flags.map(u8::from);
    let words = flags.as_chunks().0;
    let gather =
        |index: usize| u64::from_le_bytes(words[index]).wrapping_mul(GATHER).to_be_bytes()[0];
    u64::from_le_bytes(std::array::from_fn(gather))
}
