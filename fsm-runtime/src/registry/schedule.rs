//! Which of a pool's machines a tick has to look at.
//!
//! A machine is awake if the next tick can do something for it. The others wait for a signal or a
//! timer, and cost nothing. The schedule has no say in the order of service, so it can be rebuilt
//! from the machines at any time.

use fsm_core::Wake;

use super::bitmap::bit;
use super::wheel::Wheel;

/// The slots whose words one word of the summary covers.
pub(super) const BLOCK: u32 = 64 * 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    awake: Awake,
    wheel: Wheel,
}

#[derive(Clone, Debug, Default)]
struct Awake {
    words: Vec<u64>,
    /// For each block, the words that are not zero.
    summaries: Vec<u64>,
}

impl Awake {
    #[inline]
    fn insert(&mut self, slot: u32) {
        let word = &mut self.words[slot as usize / 64];
        if *word & bit(slot) == 0 {
            *word |= bit(slot);
            self.summaries[(slot / BLOCK) as usize] |= bit(slot / 64);
        }
    }

    #[inline]
    fn remove(&mut self, slot: u32) {
        let word = &mut self.words[slot as usize / 64];
        *word &= !bit(slot);
        self.summaries[(slot / BLOCK) as usize] &= !(u64::from(*word == 0) << (slot / 64 % 64));
    }
}

impl Schedule {
    pub(super) fn make_room(&mut self, slot: u32) {
        let Awake { words, summaries } = &mut self.awake;
        words.resize(words.len().max(slot as usize / 64 + 1), 0);
        summaries.resize(words.len().div_ceil(64), 0);
    }

    /// The first slot of each block.
    pub(super) fn blocks(&self) -> impl Iterator<Item = u32> + use<> {
        (0..).step_by(BLOCK as usize).take(self.awake.summaries.len())
    }

    /// The first slot of each word of a block in which a machine is awake.
    #[inline]
    pub(super) fn words(&self, block: u32) -> impl Iterator<Item = u32> + use<> {
        super::bitmap::ones(self.awake.summaries[(block / BLOCK) as usize])
            .map(move |word| block + 64 * word)
    }

    /// Which of the 64 slots from `first` on are awake.
    #[inline]
    pub(super) fn awake(&self, first: u32) -> u64 {
        self.awake.words[first as usize / 64]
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

    /// Wakes the machines that have a timer for this tick, and that `is_due` says still want it.
    #[inline]
    pub(super) fn advance(&mut self, now: u64, is_due: impl Fn(u32) -> bool) {
        self.wheel.expire(split(now).1, |slot| {
            if is_due(slot) {
                self.awake.insert(slot);
            }
        });
    }

    /// Records what a machine waits for, now that it has changed.
    #[inline]
    pub(super) fn plan(&mut self, slot: u32, now: u64, wake: Wake) {
        match wake.ticks() {
            Some(1) => self.awake.insert(slot),
            ticks => self.sleep(slot, now, ticks),
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.awake.remove(slot);
    }

    /// A deadline in a later span than the coming tick is set by the rebuild before that span.
    #[inline(never)]
    fn sleep(&mut self, slot: u32, now: u64, ticks: Option<u64>) {
        self.awake.remove(slot);
        let Some(ticks) = ticks else { return };
        let ((span, coming), (deadline_span, deadline)) =
            (split(now + 1), split(now.saturating_add(ticks)));
        if span == deadline_span {
            self.wheel.insert(slot, coming, deadline);
        }
    }
}

/// The span of 2^32 ticks that a tick lies in, and its place there.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "the halves are taken apart")]
fn split(tick: u64) -> (u32, u32) {
    ((tick >> 32) as u32, tick as u32)
}
