//! Which of two pools' records are sure to be equal, so that a checkpoint can pass over them.
//!
//! Each change to a page of records gives it a version that no other change in the process has, and
//! a copy of the page takes its version along. Versions only ever save work: no result depends on them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

const PAGE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PageVersion {
    /// Numbering each pool's changes apart keeps threads from fighting over one counter.
    author: u64,
    number: u64,
}

#[derive(Debug)]
pub(crate) struct DirtyPages {
    pages: Vec<PageVersion>,
    /// That of the records that have not changed since the pool was made or restored.
    original: PageVersion,
    latest: PageVersion,
}

impl Default for DirtyPages {
    fn default() -> Self {
        static AUTHORS: AtomicU64 = AtomicU64::new(0);
        let original = PageVersion { author: AUTHORS.fetch_add(1, Ordering::Relaxed), number: 0 };
        Self { pages: Vec::new(), original, latest: original }
    }
}

impl DirtyPages {
    /// Notes that a slot's record has changed.
    #[inline]
    pub(crate) fn revise(&mut self, slot: u32) {
        let page = slot as usize / PAGE;
        if page >= self.pages.len() {
            self.pages.resize(page + 1, self.original);
        }
        self.latest.number += 1;
        self.pages[page] = self.latest;
    }

    /// The slots below `end` whose records may differ.
    #[inline]
    pub(crate) fn differing(&self, other: &Self, end: usize) -> impl Iterator<Item = Range<usize>> {
        (0..end.div_ceil(PAGE))
            .filter(|&page| self.of(page) != other.of(page))
            .map(move |page| page * PAGE..end.min((page + 1) * PAGE))
    }

    /// The copy remains an author of its own.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
        self.original = source.original;
    }

    #[inline]
    fn of(&self, page: usize) -> &PageVersion {
        self.pages.get(page).unwrap_or(&self.original)
    }
}
