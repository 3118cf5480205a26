//! Sorting a block's machines by their state.
//!
//! Machines in one state take the same branches, so serving them in a row is what a processor
//! predicts. That is where a pool gains on a loop over its machines as they lie. The groups are
//! sets of bits rather than lists, so that neither sorting nor serving waits for an address to load.

use super::bitmap::ones;
use super::schedule::BLOCK;

/// States whose ids are equal modulo this share a group.
const GROUPS: usize = 16;
const WORDS: usize = BLOCK as usize / 64;

/// The places in one block, by group. A runtime has one, which all of its pools use in turn.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    groups: [Group; GROUPS],
    /// A bit for each group that is not empty.
    used: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Group {
    words: [u64; WORDS],
    /// A bit for each word that is not zero.
    used: u64,
}

impl Groups {
    /// Adds those of a word's 64 places that are in `members`. `machines` begins at that word.
    #[inline]
    pub(crate) fn add<M>(
        &mut self,
        word: u32,
        members: u64,
        machines: &[M],
        state: impl Fn(&M) -> u8,
    ) {
        match machines.first_chunk().filter(|_| members.count_ones() > 16) {
            Some(machines) => self.add_many(word, members, bit_planes(machines, state)),
            None => ones(members).for_each(|place| {
                self.add_to(
                    usize::from(state(&machines[place as usize])) % GROUPS,
                    word,
                    1 << place,
                );
            }),
        }
    }

    /// Takes out the groups that are not empty.
    #[inline]
    pub(crate) fn take(&mut self, mut serve: impl FnMut(&mut Group)) {
        ones(std::mem::take(&mut self.used)).for_each(|group| {
            let group = &mut self.groups[group as usize % GROUPS];
            serve(group);
            *group = Group::default();
        });
    }

    /// Takes out all that share the first member's group, and so on.
    #[inline]
    fn add_many(&mut self, word: u32, members: u64, planes: [u64; 4]) {
        let mut rest = members;
        while rest != 0 {
            let first = rest.trailing_zeros();
            let (mut group, mut alike) = (0, rest);
            for (bit, plane) in planes.into_iter().enumerate() {
                let has_bit = plane >> first & 1;
                group |= usize::from(has_bit == 1) << bit;
                alike &= plane ^ has_bit.wrapping_sub(1);
            }
            self.add_to(group, word, alike);
            rest &= !alike;
        }
    }

    #[inline]
    fn add_to(&mut self, group: usize, word: u32, places: u64) {
        let Group { words, used } = &mut self.groups[group];
        words[word as usize % WORDS] |= places;
        *used |= 1 << word;
        self.used |= 1 << group;
    }
}

impl Group {
    /// The words that may not be zero, each with its index.
    #[inline]
    pub(crate) fn words(&self) -> impl Iterator<Item = (u32, u64)> {
        ones(self.used).map(|word| (word, self.words[word as usize % WORDS]))
    }

    /// Removes a place, and those before it.
    pub(crate) fn remove_through(&mut self, place: u32) {
        self.used &= u64::MAX << (place / 64);
        self.words[place as usize / 64] &= !1 << (place % 64);
    }
}

/// For each of the low four bits of a state, the machines whose state has it.
#[inline]
fn bit_planes<M>(machines: &[M; 64], state: impl Fn(&M) -> u8) -> [u64; 4] {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut planes = [0; 4];
    for (index, eight) in machines.as_chunks::<8>().0.iter().enumerate() {
        let states =
            eight.iter().rfold(0, |states, machine| states << 8 | u64::from(state(machine)));
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane |= (states >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56 << (8 * index);
        }
    }
    planes
}
