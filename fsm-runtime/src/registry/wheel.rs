//! A hierarchical timing wheel, whose timers are never removed.
//!
//! A timer that is no longer wanted wakes its slot for nothing, which is harmless. The schedule
//! rebuilds the wheel before such timers can pile up. All buckets draw their chunks from one free
//! list, so memory follows the number of timers and not the size of the fullest bucket.

const LEVELS: usize = 4;
const BUCKETS: usize = 256;
const CHUNK: usize = 15;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Timer {
    slot: u32,
    deadline: u32,
}

#[derive(Clone, Debug)]
struct Chunk {
    timers: [Timer; CHUNK],
    len: u32,
    next: u32,
}

/// Timers within the current span of 2^32 ticks.
#[derive(Clone, Debug, Default)]
pub(super) struct Wheel {
    /// Each bucket's newest chunk, level by level. It is empty until the first timer.
    buckets: Vec<u32>,
    chunks: Vec<Chunk>,
    free: Option<u32>,
    len: usize,
}

impl Wheel {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn clear(&mut self) {
        self.buckets.fill(NONE);
        self.chunks.clear();
        (self.free, self.len) = (None, 0);
    }

    /// Sets a timer for a `deadline` after `now`, which may be a tick that is yet to expire. O(1).
    #[inline]
    pub(super) fn insert(&mut self, slot: u32, now: u32, deadline: u32) {
        let level = ((now ^ deadline) | 1).ilog2() as usize / 8;
        let bucket = bucket(level, deadline);
        let newest =
            self.buckets.get(bucket).and_then(|&chunk| self.chunks.get_mut(chunk as usize));
        let chunk = match newest {
            Some(chunk) if (chunk.len as usize) < CHUNK => chunk,
            _ => self.extend(bucket),
        };
        chunk.timers[chunk.len as usize] = Timer { slot, deadline };
        chunk.len += 1;
        self.len += 1;
    }

    /// Hands over the slots whose deadline is `now`. It must be called for every tick in turn.
    #[inline]
    pub(super) fn expire(&mut self, now: u32, mut wake: impl FnMut(u32)) {
        if self.len == 0 {
            return;
        }
        let highest = (now.trailing_zeros() as usize / 8).min(LEVELS - 1);
        for level in (0..=highest).rev() {
            let mut next = std::mem::replace(&mut self.buckets[bucket(level, now)], NONE);
            while let Some(chunk) = self.release(next) {
                next = chunk.next;
                for &Timer { slot, deadline } in &chunk.timers[..chunk.len as usize] {
                    if deadline == now { wake(slot) } else { self.insert(slot, now, deadline) }
                }
            }
        }
    }

    fn release(&mut self, index: u32) -> Option<Chunk> {
        let chunk = self.chunks.get_mut(index as usize)?;
        let contents = chunk.clone();
        chunk.next = self.free.replace(index).unwrap_or(NONE);
        self.len -= contents.len as usize;
        Some(contents)
    }

    fn extend(&mut self, bucket: usize) -> &mut Chunk {
        self.buckets.resize(LEVELS * BUCKETS, NONE);
        let index = self.free.unwrap_or_else(|| {
            super::slots::push(
                &mut self.chunks,
                Chunk { timers: Default::default(), len: 0, next: NONE },
            )
        });
        let chunk = &mut self.chunks[index as usize];
        self.free = Some(chunk.next).filter(|&next| next != NONE);
        (chunk.len, chunk.next) = (0, std::mem::replace(&mut self.buckets[bucket], index));
        chunk
    }
}

fn bucket(level: usize, tick: u32) -> usize {
    level * BUCKETS + usize::from(tick.to_le_bytes()[level])
}

#[cfg(test)]
mod tests {
    use super::Wheel;

    #[test]
    fn timers_expire_on_their_tick_from_every_level() {
        let start = (1 << 24) - 70_000;
        let delays = [1, 2, 255, 256, 257, 65_535, 65_536, 69_999, 70_000, 70_001, 140_000];
        let (mut wheel, mut woken) = (Wheel::default(), Vec::new());
        for delay in delays {
            (0..40).for_each(|_| wheel.insert(delay, start, start + delay));
        }
        for elapsed in 1..=140_000 {
            wheel.expire(start + elapsed, |slot| woken.push((slot, elapsed)));
        }
        assert_eq!(woken, delays.map(|delay| [(delay, delay); 40]).concat());
        assert_eq!(wheel.len(), 0);
    }
}
