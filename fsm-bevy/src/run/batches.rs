//! Serving machines that are in the same state in a row, so that their branches predict well.

use arrayvec::ArrayVec;

/// States share a batch when there are more of them than this.
const BATCHES: usize = 16;
/// Smaller batches mispredict more, and larger ones measure slower while the cache is cold.
const BATCH_SIZE: usize = 32;

/// Items that wait for others with the same key.
pub(crate) struct Batches<T>([ArrayVec<T, BATCH_SIZE>; BATCHES]);

impl<T> Batches<T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self([const { ArrayVec::new_const() }; BATCHES])
    }

    /// Adds an item, and serves its batch if that is now full.
    #[inline]
    pub(crate) fn push(&mut self, key: usize, item: T, serve: impl FnOnce(&[T])) {
        let batch = &mut self.0[key % BATCHES];
        batch.push(item);
        if batch.is_full() {
            serve(batch);
            batch.clear();
        }
    }

    /// Serves all that still wait.
    #[inline]
    pub(crate) fn flush(&mut self, mut serve: impl FnMut(&[T])) {
        for batch in self.0.iter_mut().filter(|batch| !batch.is_empty()) {
            serve(batch);
            batch.clear();
        }
    }
}
