//! Which of a pool's machines a tick has to look at.
//!
//! The schedule may name a machine that has nothing to do, and never misses one that has. It has no
//! say in the order of service, so it can be rebuilt from the machines at any time.

use fsm_core::Wake;

use super::bitmap::{bit, ones};
use super::wheel::Wheel;

/// The slots that are served together.
pub(super) const BLOCK: u32 = 1024;
const WORDS: usize = BLOCK as usize / 64;

#[derive(Clone, Copy, Debug, Default)]
struct Word {
    /// Slots to look at once.
    due: u64,
    /// Slots to look at on every tick.
    polling: u64,
}

#[derive(Clone, Debug, Default)]
struct Marks {
    words: Vec<Word>,
    /// For each block, the words that may have a bit set.
    summaries: Vec<u16>,
}

impl Marks {
    #[inline]
    fn touch(&mut self, slot: u32) -> &mut Word {
        let index = slot as usize / 64;
        self.summaries[index / WORDS] |= 1 << (index % WORDS);
        &mut self.words[index]
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    marks: Marks,
    wheel: Wheel,
}

/// The slots of one word that are to be served on this tick.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub(super) first: u32,
    pub(super) slots: u64,
}

impl Schedule {
    pub(super) fn make_room(&mut self, slot: u32) {
        let blocks = self.blocks().max((slot / BLOCK) as usize + 1);
        self.marks.summaries.resize(blocks, 0);
        self.marks.words.resize(blocks * WORDS, Word::default());
    }

    pub(super) fn blocks(&self) -> usize {
        self.marks.summaries.len()
    }

    /// Whether unwanted timers outnumber the slots.
    #[inline]
    pub(super) fn is_cluttered(&self, slots: usize) -> bool {
        self.wheel.len() > 2 * slots + 64
    }

    /// Whether the wheel has to be rebuilt before this tick, to take in the deadlines of a new span.
    pub(super) fn begins_span(tick: u64) -> bool {
        split(tick).1 == 0
    }

    pub(super) fn forget_timers(&mut self) {
        self.wheel.clear();
    }

    /// Marks the slots whose timers are for this tick.
    pub(super) fn advance(&mut self, now: u64) {
        self.wheel.expire(split(now).1, |slot| self.marks.touch(slot).due |= bit(slot));
    }

    /// Takes the slots of a block that are to be served, in order.
    #[inline]
    pub(super) fn take(&mut self, block: usize, batches: &mut [Batch; WORDS]) -> usize {
        let (summary, mut count) = (&mut self.marks.summaries[block], 0);
        for position in ones((*summary).into()) {
            let index = block * WORDS + position as usize;
            let word = &mut self.marks.words[index];
            let slots = std::mem::take(&mut word.due) | word.polling;
            *summary &= !(u16::from(word.polling == 0) << position);
            batches[count] = Batch { first: u32::try_from(index * 64).unwrap_or(u32::MAX), slots };
            count += 1;
        }
        count
    }

    #[inline]
    pub(super) fn is_polling(&self, slot: u32) -> bool {
        self.marks.words[slot as usize / 64].polling & bit(slot) != 0
    }

    /// Records what a machine waits for, now that it has changed.
    #[inline]
    pub(super) fn plan(&mut self, slot: u32, now: u64, wake: Wake) {
        if wake.polls {
            self.marks.touch(slot).polling |= bit(slot);
            return;
        }
        self.marks.words[slot as usize / 64].polling &= !bit(slot);
        match wake.deadline {
            Some(1) => self.look_again(slot),
            Some(ticks) => self.set_timer(slot, now + 1, now.saturating_add(ticks)),
            None => {}
        }
    }

    /// Marks a slot for the next tick.
    #[inline]
    pub(super) fn look_again(&mut self, slot: u32) {
        self.marks.touch(slot).due |= bit(slot);
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.plan(slot, 0, Wake::default());
    }

    /// A deadline in a later span than the coming tick is set by the rebuild before that span.
    #[inline]
    fn set_timer(&mut self, slot: u32, coming: u64, deadline: u64) {
        let ((span, coming), (deadline_span, deadline)) = (split(coming), split(deadline));
        if span == deadline_span {
            self.wheel.insert(slot, coming, deadline);
        }
    }
}

impl Batch {
    pub(super) const NONE: [Self; WORDS] = [Self { first: 0, slots: 0 }; WORDS];

    #[inline]
    pub(super) fn iter(self) -> impl Iterator<Item = u32> {
        ones(self.slots).map(move |position| self.first + position)
    }
}

/// The span of 2^32 ticks that a tick lies in, and its place there.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "the halves are taken apart")]
fn split(tick: u64) -> (u32, u32) {
    ((tick >> 32) as u32, tick as u32)
}
