//! Which of a pool's machines a tick has to look at.
//!
//! Each slot holds the tick from which its machine is due, in 16 bits. Each page of 64 slots, and each section of 64
//! pages, holds a tick before which none of its slots is due. So setting a timer is one store, and a tick passes over
//! sleepers a section or a page at a time, and finds the others in the order of their slots.
//!
//! A machine that needs every tick has the sign bit set, so it is always due. The other bits still tell when its first
//! delay is, and until then its step looks at no clock.
//!
//! The schedule has no say in the order of service, so it can be rebuilt from the machines at any time. It has to be
//! once in 32,767 ticks, when its 16 bits run out.

use std::hint::black_box;
use std::num::{NonZeroU32, NonZeroU64};

use fsm_core::Wake;

use super::bitmap::{bit, bits, ones};
use super::column::push;
use super::slot_numbers::SlotNumbers;

/// The slots that are served together. Their machines fit in the fastest cache.
pub(crate) const BLOCK: u32 = 1024;
const PAGE: usize = 64;
const PAGES_IN_BLOCK: usize = BLOCK as usize / PAGE;

/// Ticks since the schedule was built. It is signed because more processors can compare many of those at once.
type Tick = i16;

/// Not before the schedule is next rebuilt.
const LATER: Tick = Tick::MAX;

/// The bit that a machine has if it needs every tick.
const POLLS: Tick = Tick::MIN;

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// The tick at which it was built.
    epoch: u64,
    /// By slot, the tick from which its machine is due.
    pages: Vec<Page>,
    /// By page, the earliest of those, or an earlier tick.
    sections: Vec<Page>,
    /// The same by section.
    earliest: Vec<Tick>,
    /// Set if the machines do not all step on every tick.
    turns: Option<Turns>,
}

clone_in_place!(Schedule { epoch, pages, sections, earliest, turns });

/// It fills two lines of the cache, and touches no third.
#[derive(Clone, Copy, Debug)]
#[repr(align(128))]
struct Page([Tick; PAGE]);

impl Page {
    const LATER: Self = Self([LATER; PAGE]);

    /// A bit for each time that is not after `limit`.
    #[inline]
    fn up_to(&self, limit: Tick) -> u64 {
        bits(self.0.map(|time| time <= limit))
    }
}

/// A slot has its turn on the ticks that are equal to its number modulo the period.
#[derive(Clone, Copy, Debug)]
struct Turns {
    period: NonZeroU64,
    every_nth: u64,
}

impl Turns {
    /// Which of the 64 slots from `first` on have their turn.
    fn among(self, first: u32, numbers: &SlotNumbers, now: u64) -> u64 {
        if numbers.dropped() > 0 {
            let has_turn =
                |&slot: &u32| u64::from(numbers.of(slot)) % self.period == now % self.period;
            return (first..=first + 63).filter(has_turn).fold(0, |word, slot| word | bit(slot));
        }
        let offset =
            (now % self.period + self.period.get() - u64::from(first) % self.period) % self.period;
        if offset < 64 { self.every_nth << offset } else { 0 }
    }
}

impl Schedule {
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn make_room(&mut self, slot: u32) {
        while self.pages.len() <= slot as usize / PAGE {
            if (push(&mut self.pages, Page::LATER) as usize).is_multiple_of(PAGE) {
                self.sections.push(Page::LATER);
                self.earliest.push(LATER);
            }
        }
    }

    /// One with the same period, and no slots.
    #[cfg(feature = "load")]
    pub(crate) fn emptied(&self) -> Self {
        Self { turns: self.turns, ..Self::default() }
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
        self.pages[page].0[slot as usize % PAGE] = due;
        if due != LATER {
            let of_page = &mut self.sections[page / PAGE].0[page % PAGE];
            let of_section = &mut self.earliest[page / PAGE];
            (*of_page, *of_section) = (due.min(*of_page), due.min(*of_section));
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
        self.sections.fill(Page::LATER);
        self.earliest.fill(LATER);
    }

    /// A tick before which there is nothing to do.
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn idle_until(&self) -> u64 {
        self.epoch.saturating_add_signed(earliest(&self.earliest).into())
    }

    /// Lists the pages in which a machine may be due. No branch depends on what a page holds, so memory fetches many at once.
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn find_due(&self, numbers: &SlotNumbers, now: u64, DuePages(due): &mut DuePages) {
        let time = self.time(now);
        due.clear();
        due.reserve_exact(self.pages.len());
        for ((first, section), &earliest) in
            (0..).step_by(PAGE * PAGE).zip(&self.sections).zip(&self.earliest)
        {
            if earliest <= time {
                due.extend(ones(section.up_to(time)).map(|page| DuePage {
                    first: first + 64 * page,
                    polls: section.0[page as usize % PAGE] < 0,
                    slots: 0,
                }));
            }
        }
        // In a loop this short, memory fetches several times as many at once as in the next.
        for page in &*due {
            let Page(times) = &self.pages[page.first as usize / PAGE];
            black_box(times[0] | times[PAGE / 2]);
        }
        for DuePage { first, slots, .. } in due {
            let turns = self.turns.map_or(u64::MAX, |turns| turns.among(*first, numbers, now));
            *slots = self.pages[*first as usize / PAGE].up_to(time) & turns;
        }
    }

    /// Notes when those pages are next due, once their machines have been planned.
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn finish_tick(&mut self, DuePages(due): &DuePages, now: u64) {
        for page in due.iter().map(|it| it.first as usize / PAGE) {
            self.sections[page / PAGE].0[page % PAGE] = earliest(&self.pages[page].0);
        }
        let time = self.time(now);
        for (of_section, section) in self.earliest.iter_mut().zip(&self.sections) {
            if *of_section <= time {
                *of_section = earliest(&section.0);
            }
        }
    }

    /// The part for a batch of pages. There is at least one.
    #[inline]
    pub(crate) fn batch<'a>(&'a mut self, due: &'a [DuePage], now: u64) -> BatchSchedule<'a> {
        let (block, time) = (due[0].block(), self.time(now));
        let pages = &mut self.pages[block as usize * PAGES_IN_BLOCK..];
        BatchSchedule { due, time, pages }
    }

    /// The part for each block.
    #[cfg(feature = "parallel")]
    pub(crate) fn par_blocks<'a>(
        &'a mut self,
        DuePages(all): &'a DuePages,
        now: u64,
    ) -> impl rayon::iter::IndexedParallelIterator<Item = BatchSchedule<'a>> {
        use rayon::prelude::*;

        let (time, start) = (self.time(now), |block| all.partition_point(|it| it.block() < block));
        let blocks = self.pages.par_chunks_mut(PAGES_IN_BLOCK).zip(0..u32::MAX / BLOCK);
        blocks.map(move |(pages, block)| {
            let due = &all[start(block)..start(block + 1)];
            BatchSchedule { due, time, pages }
        })
    }

    #[inline]
    fn time(&self, now: u64) -> Tick {
        now.wrapping_sub(self.epoch).try_into().unwrap_or(LATER)
    }
}

/// A page in which a machine may be due.
#[derive(Clone, Copy)]
pub(crate) struct DuePage {
    first: u32,
    /// Whether any of its machines may need every tick.
    polls: bool,
    /// A bit for each slot that is due, and whose turn it is.
    pub(crate) slots: u64,
}

impl DuePage {
    #[inline]
    fn block(self) -> u32 {
        self.first / BLOCK
    }

    #[inline]
    pub(crate) fn first_of_block(self) -> u32 {
        self.block() * BLOCK
    }
}

/// Those of one pool, in order.
#[derive(Default)]
pub(crate) struct DuePages(Vec<DuePage>);

impl DuePages {
    #[cfg(feature = "parallel")]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Splits them into batches of whole blocks. Each spans no more than that many, and has no more pages than one full
    /// block. So in a crowd that mostly sleeps, what a batch costs is spread over several blocks' machines.
    #[inline]
    pub(crate) fn batches(&self, blocks: u32) -> impl Iterator<Item = &[DuePage]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let too_many = rest.get(PAGES_IN_BLOCK).map_or(u32::MAX, |page| page.block());
            let end = too_many.min(rest.first()?.block() + blocks);
            let len = rest.iter().take(PAGES_IN_BLOCK).filter(|page| page.block() < end).count();
            rest.split_off(..len)
        })
    }

    /// A slot of each: the first that is due, if any is.
    #[inline]
    pub(crate) fn first_slots(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|page| page.first + page.slots.trailing_zeros() % 64)
    }
}

/// A batch's part of a schedule, during a tick. Places count from the first slot of its first block.
pub(crate) struct BatchSchedule<'a> {
    pub(crate) due: &'a [DuePage],
    time: Tick,
    pages: &'a mut [Page],
}

impl BatchSchedule<'_> {
    /// That of a page's first slot.
    #[inline]
    pub(crate) fn place_of(&self, page: DuePage) -> u32 {
        page.first - self.due[0].first_of_block()
    }

    /// Notes for each machine in one of its pages whether one of its delays may be due.
    #[cfg_attr(not(debug_assertions), inline)]
    pub(crate) fn find_delays(&self, due: DuePage, may_be_due: &mut [bool]) {
        let page = self.place_of(due) as usize / PAGE;
        let flags = &mut may_be_due.as_chunks_mut::<PAGE>().0[page];
        if due.polls {
            *flags = self.pages[page].0.map(|tick| tick & !POLLS <= self.time);
        } else {
            flags.fill(true);
        }
    }

    /// Records what a machine that was due waits for now.
    #[inline]
    pub(crate) fn plan(&mut self, place: u32, wake: Wake) {
        self.pages[place as usize / PAGE].0[place as usize % PAGE] = due(self.time, wake);
    }
}

#[inline]
fn due(now: Tick, wake: Wake) -> Tick {
    let after = |ticks: u64| Tick::try_from(ticks).map_or(LATER, |ticks| now.saturating_add(ticks));
    Wake { polls: false, ..wake }.ticks().map_or(LATER, after) | if wake.polls { POLLS } else { 0 }
}

#[inline]
fn earliest(times: &[Tick]) -> Tick {
    times.iter().fold(LATER, |earliest, &time| earliest.min(time))
}
