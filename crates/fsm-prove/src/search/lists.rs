//! Many short lists in one allocation.

use std::ops::Index;

pub(crate) struct Lists<T>(Vec<T>);

/// Where one of them is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List {
    start: usize,
    end: usize,
}

impl<T: Copy> Lists<T> {
    pub(crate) fn add(&mut self, items: &[T]) -> List {
        if items.is_empty() {
            return List { start: 0, end: 0 };
        }
        let start = self.0.len();
        self.0.extend_from_slice(items);
        List { start, end: start + items.len() }
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<List> for Lists<T> {
    type Output = [T];

    fn index(&self, List { start, end }: List) -> &[T] {
        &self.0[start..end]
    }
}
