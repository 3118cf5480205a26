//! Which of a pool's machines a tick has to look at.
//!
//! Each slot holds the tick from which its machine is due, in 16 bits. Each page of 64 slots, and each block of 16
//! pages, holds a tick before which none of its slots is due. So setting a timer is one store, and a tick passes over
//! sleepers a block or a page at a time, and finds the others in the order of their slots.
//!
//! The schedule has no say in the order of service, so it can be rebuilt from the machines at any time. It has to be
//! once in 32,767 ticks, when its 16 bits run out.

use std::num::{NonZeroU32, NonZeroU64};

use fsm_core::Wake;

use super::bitmap::{bit, ones};
use super::column::push;

/// The slots that are served together. Their machines fit in the fastest cache.
pub(crate) const BLOCK: u32 = 1024;
const PAGE: usize = 64;
const PAGES: usize = BLOCK as usize / PAGE;

/// The blocks that a tick looks ahead by.
pub(crate) const LOOKAHEAD: u32 = 32;
/// With more of a block's pages due, the processor fetches them ahead by itself.
const FEW_PAGES: usize = 4;

/// Room for what [`Schedule::scattered`] finds.
pub(crate) type Scattered = [u32; LOOKAHEAD as usize * FEW_PAGES];

/// Ticks since the schedule was built. It is signed because more processors can compare many of those at once.
type Time = i16;

/// Not before the schedule is next rebuilt.
const LATER: Time = Time::MAX;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// The tick at which it was built.
    epoch: u64,
    pages: Vec<[Time; PAGE]>,
    blocks: Vec<Earliest>,
    /// Set if the machines do not all step on every tick.
    turns: Option<Turns>,
}

clone_in_place!(Schedule { epoch, pages, blocks, turns });

/// When a block, and each of its pages, may first have a slot that is due.
#[derive(Clone, Copy, Debug)]
struct Earliest {
    block: Time,
    pages: [Time; PAGES],
}

impl Earliest {
    const LATER: Self = Self { block: LATER, pages: [LATER; PAGES] };
}

/// A slot has its turn on the ticks that are equal to it modulo the period.
#[derive(Clone, Copy, Debug)]
struct Turns {
    period: NonZeroU64,
    every_nth: u64,
}

impl Turns {
    /// Which of the 64 slots from `first` on have their turn.
    fn among(self, first: u32, now: u64) -> u64 {
        let offset =
            (now % self.period + self.period.get() - u64::from(first) % self.period) % self.period;
        if offset < 64 { self.every_nth << offset } else { 0 }
    }
}

impl Schedule {
    #[inline]
    pub(crate) fn make_room(&mut self, slot: u32) {
        while self.pages.len() <= slot as usize / PAGE {
            if (push(&mut self.pages, [LATER; PAGE]) as usize).is_multiple_of(PAGES) {
                self.blocks.push(Earliest::LATER);
            }
        }
    }

    pub(crate) fn set_period(&mut self, period: NonZeroU32) {
        let every_nth =
            (0..64).step_by(period.get() as usize).fold(0, |word, place| word | bit(place));
        self.turns = (period.get() > 1).then_some(Turns { period: period.into(), every_nth });
    }

    #[inline]
    pub(crate) fn has_turns(&self) -> bool {
        self.turns.is_some()
    }

    /// Records what a machine waits for, now that it has changed.
    #[inline]
    pub(crate) fn plan(&mut self, slot: u32, now: u64, wake: Wake) {
        let (due, page) = (due(self.time(now), wake), slot as usize / PAGE);
        self.pages[page][slot as usize % PAGE] = due;
        if due != LATER {
            let Earliest { block, pages } = &mut self.blocks[page / PAGES];
            (*block, pages[page % PAGES]) = (due.min(*block), due.min(pages[page % PAGES]));
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) {
        self.plan(slot, self.epoch, Wake::NEVER);
    }

    /// Whether it has to be rebuilt before this tick.
    #[inline]
    pub(crate) fn has_run_out(&self, now: u64) -> bool {
        self.time(now) == LATER
    }

    /// Begins to rebuild it. Every machine that is in it has to be planned again.
    pub(crate) fn restart(&mut self, now: u64) {
        self.epoch = now;
        self.blocks.fill(Earliest::LATER);
    }

    /// A tick before which there is nothing to do.
    #[inline]
    pub(crate) fn idle_until(&self) -> u64 {
        let earliest = self.blocks.iter().fold(LATER, |earliest, it| earliest.min(it.block));
        self.epoch.saturating_add_signed(earliest.into())
    }

    /// The first block from the slot `from` on in which a machine may be due, by its first slot.
    #[inline]
    pub(crate) fn next_block(&self, from: u32, now: u64) -> Option<u32> {
        let (blocks, time) = (self.blocks.get((from / BLOCK) as usize..)?, self.time(now));
        let mut firsts = (from / BLOCK..).zip(blocks);
        firsts.find(|(_, earliest)| earliest.block <= time).map(|(block, _)| block * BLOCK)
    }

    /// Finds a slot that is due in each page of the next [`LOOKAHEAD`] blocks, where such pages are few. No branch depends on
    /// a page, so memory fetches many at once, as it can then their machines. Serving them would wait for each in turn.
    #[inline]
    pub(crate) fn scattered<'a>(
        &self,
        first: u32,
        now: u64,
        slots: &'a mut Scattered,
    ) -> &'a [u32] {
        let (time, mut count) = (self.time(now), 0);
        let blocks = (first / BLOCK..).zip(&self.blocks[(first / BLOCK) as usize..]);
        for (block, earliest) in blocks.take(LOOKAHEAD as usize) {
            let mut pages = up_to(time, &earliest.pages);
            let due = pages.count_ones() as usize;
            for slot in &mut slots[count..][..FEW_PAGES] {
                *slot = block * BLOCK + 64 * pages.trailing_zeros();
                pages &= pages.wrapping_sub(1);
            }
            count += if due <= FEW_PAGES { due } else { 0 };
        }
        for slot in &mut slots[..count] {
            *slot += up_to(time, &self.pages[*slot as usize / PAGE]).trailing_zeros();
        }
        &slots[..count]
    }

    /// The part for the block that begins at a slot.
    #[inline]
    pub(crate) fn block(&mut self, first: u32, now: u64) -> BlockSchedule<'_> {
        let (time, turns) = (self.time(now), self.turns);
        let (pages, earliest) =
            (&mut self.pages[first as usize / PAGE..], &mut self.blocks[(first / BLOCK) as usize]);
        BlockSchedule { first, now, time, turns, pages, earliest }
    }

    /// The part for each block.
    #[cfg(feature = "parallel")]
    pub(crate) fn par_blocks(
        &mut self,
        now: u64,
    ) -> impl rayon::iter::IndexedParallelIterator<Item = BlockSchedule<'_>> {
        use rayon::prelude::*;

        let (time, turns) = (self.time(now), self.turns);
        let blocks = self.pages.par_chunks_mut(PAGES).zip(&mut self.blocks);
        blocks.zip(0..u32::MAX / BLOCK).map(move |((pages, earliest), block)| BlockSchedule {
            first: block * BLOCK,
            now,
            time,
            turns,
            pages,
            earliest,
        })
    }

    #[inline]
    fn time(&self, now: u64) -> Time {
        now.wrapping_sub(self.epoch).try_into().unwrap_or(LATER)
    }
}

/// One block's part of a schedule, during a tick. A place is a slot's index in its block.
pub(crate) struct BlockSchedule<'a> {
    pub(crate) first: u32,
    pub(crate) now: u64,
    time: Time,
    turns: Option<Turns>,
    pages: &'a mut [[Time; PAGE]],
    earliest: &'a mut Earliest,
}

impl BlockSchedule<'_> {
    /// The places of a page that are due, and whose turn it is.
    #[inline]
    pub(crate) fn due_in(&self, page: u32) -> impl Iterator<Item = u32> + use<> {
        let due = up_to(self.time, &self.pages[page as usize]);
        let turns = self.turns.map(|turns| turns.among(self.first + 64 * page, self.now));
        ones(due & turns.unwrap_or(u64::MAX)).map(move |place| 64 * page + place)
    }

    /// Records what a machine that was due waits for now.
    #[inline]
    pub(crate) fn plan(&mut self, place: u32, wake: Wake) {
        self.pages.as_flattened_mut()[place as usize] = due(self.time, wake);
    }

    /// Notes when the block is next due, once its machines have been planned.
    #[inline]
    pub(crate) fn finish(self) {
        for page in self.due_pages() {
            self.earliest.pages[page as usize] = earliest(&self.pages[page as usize]);
        }
        self.earliest.block = earliest(&self.earliest.pages);
    }

    /// The pages in which a machine may be due.
    #[inline]
    pub(crate) fn due_pages(&self) -> impl Iterator<Item = u32> + use<> {
        ones(up_to(self.time, &self.earliest.pages))
    }
}

#[inline]
fn due(now: Time, wake: Wake) -> Time {
    now.saturating_add(wake.ticks().and_then(|ticks| ticks.try_into().ok()).unwrap_or(LATER))
}

/// A bit for each time that is not after `limit`. In this form the comparisons are vectorized.
#[inline]
fn up_to<const N: usize>(limit: Time, times: &[Time; N]) -> u64 {
    /// Multiplying by this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags = times.map(|time| u8::from(time <= limit));
    let bytes =
        flags.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it).wrapping_mul(GATHER) >> 56);
    bytes.rfold(0, |bits, byte| bits << 8 | byte)
}

#[inline]
fn earliest<const N: usize>(times: &[Time; N]) -> Time {
    times.iter().fold(LATER, |earliest, &time| earliest.min(time))
}
