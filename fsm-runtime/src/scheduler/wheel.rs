//! A timing wheel for the next 4,096 ticks, and a heap for later ones. Timers are never removed.
//!
//! A timer that is no longer wanted is ignored when it expires, and the schedule rebuilds the wheel
//! before such timers can pile up. All buckets draw their chunks from one free list, so memory
//! follows the number of timers and not the size of the fullest bucket.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 4096;
/// With its two other fields, a chunk fills a cache line.
const CHUNK: usize = 14;
/// Up to this many timers all go in the heap, so that a small pool needs no buckets.
const FEW: usize = 32;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Chunk {
    slots: [u32; CHUNK],
    len: u32,
    next: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Wheel {
    /// Each bucket's newest chunk. It is empty until the first timer.
    buckets: Vec<u32>,
    chunks: Vec<Chunk>,
    free: Option<u32>,
    near: usize,
    far: BinaryHeap<Reverse<(u64, u32)>>,
}

clone_in_place!(Wheel { buckets, chunks, free, near, far });

impl Wheel {
    pub(crate) fn len(&self) -> usize {
        self.near + self.far.len()
    }

    /// A tick before which no timer expires.
    #[inline]
    pub(crate) fn idle_until(&self) -> u64 {
        match self.far.peek() {
            _ if self.near > 0 => 0,
            Some(&Reverse((deadline, _))) => deadline,
            None => u64::MAX,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill(NONE);
        self.chunks.clear();
        self.far.clear();
        (self.free, self.near) = (None, 0);
    }

    /// Sets a timer for `ticks` after `now`, which has expired already.
    #[inline]
    pub(crate) fn insert(&mut self, slot: u32, now: u64, ticks: u64) {
        if ticks >= BUCKETS as u64 || self.buckets.is_empty() && self.far.len() < FEW {
            return self.far.push(Reverse((now.saturating_add(ticks), slot)));
        }
        let bucket = bucket(now + ticks);
        let newest =
            self.buckets.get(bucket).and_then(|&chunk| self.chunks.get_mut(chunk as usize));
        let chunk = match newest {
            Some(chunk) if (chunk.len as usize) < CHUNK => chunk,
            _ => self.extend(bucket),
        };
        chunk.slots[chunk.len as usize] = slot;
        chunk.len += 1;
        self.near += 1;
    }

    /// Adds the slots whose deadline is `now` to `expired`. It must be called for every tick from
    /// [`Self::idle_until`] on.
    #[inline]
    pub(crate) fn expire(&mut self, now: u64, expired: &mut Vec<u32>) {
        let mut index = self
            .buckets
            .get_mut(bucket(now))
            .map_or(NONE, |newest| std::mem::replace(newest, NONE));
        while let Some(chunk) = self.chunks.get_mut(index as usize) {
            expired.extend_from_slice(&chunk.slots[..chunk.len as usize]);
            self.near -= chunk.len as usize;
            index = std::mem::replace(&mut chunk.next, self.free.replace(index).unwrap_or(NONE));
        }
        while let Some(&Reverse((deadline, slot))) = self.far.peek()
            && deadline <= now
        {
            expired.push(slot);
            self.far.pop();
        }
    }

    #[inline(never)]
    fn extend(&mut self, bucket: usize) -> &mut Chunk {
        self.buckets.resize(BUCKETS, NONE);
        let new = || {
            super::column::push(&mut self.chunks, Chunk { slots: [0; CHUNK], len: 0, next: NONE })
        };
        let index = self.free.unwrap_or_else(new);
        let chunk = &mut self.chunks[index as usize];
        self.free = Some(chunk.next).filter(|&next| next != NONE);
        (chunk.len, chunk.next) = (0, std::mem::replace(&mut self.buckets[bucket], index));
        chunk
    }
}

#[expect(clippy::cast_possible_truncation, reason = "only the low bits count")]
fn bucket(tick: u64) -> usize {
    tick as usize % BUCKETS
}

#[cfg(test)]
mod tests {
    use super::Wheel;

    #[test]
    fn timers_expire_on_their_tick_however_far_and_across_2_to_the_32() {
        let start = (1 << 32) - 3000;
        let delays = [1, 2, 2999, 3000, 3001, 4095, 4096, 4097, 9000];
        let (mut wheel, mut woken) = (Wheel::default(), Vec::new());
        for delay in delays {
            (0..40).for_each(|_| wheel.insert(delay, start, delay.into()));
        }
        for elapsed in 1..=9000 {
            let mut expired = Vec::new();
            wheel.expire(start + u64::from(elapsed), &mut expired);
            woken.extend(expired.into_iter().map(|slot| (slot, elapsed)));
        }
        assert_eq!(woken, delays.map(|delay| [(delay, delay); 40]).concat());
        assert_eq!(wheel.len(), 0);
    }
}
