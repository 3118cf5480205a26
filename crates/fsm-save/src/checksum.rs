//! A hash that is the same on every platform and in every run.

use std::hash::Hasher;

use ciborium::Value as Tree;
use fsm_core::{CellKind, Cells, mix};

use crate::datum::to_cbor;

/// Each number is mixed in as 64 bits, whatever its width and the machine's byte order.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Checksum(u64);

impl Checksum {
    /// The order of a map's entries does not count.
    pub fn write_tree(&mut self, tree: &Tree) {
        let of_entry = |(key, value): &(Tree, Tree)| {
            let mut entry = Self::default();
            entry.write_tree(key);
            entry.write_tree(value);
            entry.0
        };
        match tree {
            Tree::Array(items) => {
                self.write_usize(items.len());
                for item in items {
                    self.write_tree(item);
                }
            }
            Tree::Map(entries) => {
                self.write_u64(entries.iter().map(of_entry).fold(u64::MAX, u64::wrapping_add));
            }
            _ => self.write(&to_cbor(tree)),
        }
    }

    pub fn write_cells(&mut self, cells: &impl Cells, counts: [u32; 5]) {
        use CellKind::{Clock, Flag, Lane, Memo, Word};
        for (kind, count) in [Lane, Memo, Clock, Word, Flag].into_iter().zip(counts) {
            (0..count).for_each(|index| self.write_u64(cells.get(kind, index)));
        }
    }
}

macro_rules! widen {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $type) {
            self.write_u64(number.into());
        }
    )*};
}

impl Hasher for Checksum {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(7) {
            self.write_u64(chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.0 = mix(self.0 ^ number, 1);
    }

    widen!(write_u8: u8, write_u16: u16, write_u32: u32);

    fn write_u128(&mut self, number: u128) {
        self.write(&number.to_le_bytes());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }
}
