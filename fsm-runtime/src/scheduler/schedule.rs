//! Which of a pool's machines a tick has to look at.
//!
//! A machine is awake if the next tick can do something for it. The others wait for a signal or a
//! timer, and cost nothing. The schedule has no say in the order of service, so it can be rebuilt
//! from the machines at any time.

use std::num::{NonZeroU32, NonZeroU64};

use fsm_core::Wake;

use super::bitmap::{bit, ones};
use super::wheel::Wheel;

/// The slots that are served together. Their machines fit in the fastest cache.
pub(crate) const BLOCK: u32 = 1024;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    awake: Awake,
    wheel: Wheel,
    spare: Vec<u32>,
    /// Set if the machines do not all step on every tick.
    turns: Option<Turns>,
}

clone_in_place!(Schedule { awake, wheel, spare, turns });

/// A slot has its turn on the ticks that are equal to it modulo the period.
#[derive(Clone, Debug)]
struct Turns {
    period: NonZeroU64,
    every_nth: u64,
}

impl Turns {
    /// Which of the 64 slots from `first` on have their turn.
    fn among(&self, first: u32, now: u64) -> u64 {
        let offset =
            (now % self.period + self.period.get() - u64::from(first) % self.period) % self.period;
        if offset < 64 { self.every_nth << offset } else { 0 }
    }
}

#[derive(Debug, Default)]
struct Awake {
    words: Vec<u64>,
    /// For each block, the words that are not zero.
    summaries: Vec<u16>,
}

clone_in_place!(Awake { words, summaries });

impl Awake {
    #[inline]
    fn insert(&mut self, slot: u32) {
        self.words[slot as usize / 64] |= bit(slot);
        self.summaries[(slot / BLOCK) as usize] |= 1 << (slot % BLOCK / 64);
    }

    #[inline]
    fn remove(&mut self, slot: u32) {
        let word = &mut self.words[slot as usize / 64];
        *word &= !bit(slot);
        self.summaries[(slot / BLOCK) as usize] &= !(u16::from(*word == 0) << (slot % BLOCK / 64));
    }
}

impl Schedule {
    pub(crate) fn make_room(&mut self, slot: u32) {
        let Awake { words, summaries } = &mut self.awake;
        words.resize(words.len().max(slot as usize / 64 + 1), 0);
        summaries.resize(words.len().div_ceil(BLOCK as usize / 64), 0);
    }

    /// The first block from the slot `from` on in which a machine is awake, by its first slot.
    #[inline]
    pub(crate) fn next_block(&self, from: u32) -> Option<u32> {
        let summaries = self.awake.summaries.get((from / BLOCK) as usize..)?;
        (from..)
            .step_by(BLOCK as usize)
            .zip(summaries)
            .find(|&(_, &words)| words != 0)
            .map(|(block, _)| block)
    }

    pub(crate) fn set_period(&mut self, period: NonZeroU32) {
        let every_nth =
            (0..64).step_by(period.get() as usize).fold(0, |word, place| word | bit(place));
        self.turns = (period.get() > 1).then_some(Turns { period: period.into(), every_nth });
    }

    /// The machines of a block that are awake and whose turn it is, 64 at a time: the index of the
    /// word, and the word.
    #[inline]
    pub(crate) fn due_in(&self, block: u32, now: u64) -> impl Iterator<Item = (u32, u64)> {
        ones(self.awake.summaries[(block / BLOCK) as usize].into()).map(move |word| {
            let (first, turns) = (block + 64 * word, self.turns.as_ref());
            (
                word,
                self.awake.words[first as usize / 64]
                    & turns.map_or(u64::MAX, |turns| turns.among(first, now)),
            )
        })
    }

    /// A tick before which there is nothing to do.
    #[inline]
    pub(crate) fn idle_until(&self) -> u64 {
        if self.next_block(0).is_some() { 0 } else { self.wheel.idle_until() }
    }

    /// Whether unwanted timers outnumber the slots.
    #[inline]
    pub(crate) fn is_cluttered(&self, slots: usize) -> bool {
        self.wheel.len() > 2 * slots + 64
    }

    pub(crate) fn forget_timers(&mut self) {
        self.wheel.clear();
    }

    /// The slots that have a timer for this tick, whether or not they still want it.
    #[inline]
    pub(crate) fn expire(&mut self, now: u64) -> Vec<u32> {
        let mut expired = std::mem::take(&mut self.spare);
        self.wheel.expire(now, &mut expired);
        expired
    }

    /// Takes back what [`Self::expire`] gave.
    #[inline]
    pub(crate) fn recycle(&mut self, expired: Vec<u32>) {
        self.spare = expired;
        self.spare.clear();
    }

    #[inline]
    pub(crate) fn wake(&mut self, slot: u32) {
        self.awake.insert(slot);
    }

    #[inline]
    pub(crate) fn has_turns(&self) -> bool {
        self.turns.is_some()
    }

    /// Records what a machine waits for, now that it has changed.
    #[inline]
    pub(crate) fn plan(&mut self, slot: u32, now: u64, wake: Wake) {
        match wake.ticks() {
            Some(1) => self.awake.insert(slot),
            ticks => self.sleep(slot, now, ticks),
        }
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        self.awake.remove(slot);
    }

    /// Lets a machine sleep for some ticks, or until a signal comes.
    #[inline]
    pub(crate) fn sleep(&mut self, slot: u32, now: u64, ticks: Option<u64>) {
        self.awake.remove(slot);
        if let Some(ticks) = ticks {
            self.wheel.insert(slot, now, ticks);
        }
    }
}
