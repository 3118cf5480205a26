//! The signals that `defer` keeps, oldest first, in a machine's own cells.
//!
//! Each place has a clock for when its signal was kept, a word for the signal and its expiry, and words for its fields.

use crate::{CellKind, Cells, CellsMut, SignalId, Stamp, StateId};

/// The most fields of one signal that expressions can read, and that can be kept.
pub const MAX_FIELDS: usize = 16;

/// The [bits](crate::Number::bits) of a signal's fields, in the order they are declared.
pub type Fields = [u64; MAX_FIELDS];

/// The terms on which a state keeps a signal.
#[derive(Clone, Copy, Debug)]
pub struct Deferral {
    /// The state.
    pub state: StateId,
    /// The signal.
    pub signal: SignalId,
    /// The ticks for which it is kept, or 0 for no limit.
    pub expiry: u32,
    /// How many can be kept.
    pub room: u32,
}

/// A signal that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept {
    /// The signal.
    pub signal: SignalId,
    /// As [`Deferral::expiry`].
    pub expiry: u32,
    /// When it was kept.
    pub since: Stamp,
    /// Its payload.
    pub fields: Fields,
}

/// Where a chart keeps signals.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeptCells {
    /// How many places there are, which is enough for all that its states can keep together.
    pub places: u32,
    /// The most fields of any signal that is deferred.
    pub fields: u32,
    /// The first place's word.
    pub word: u32,
    /// The first place's clock.
    pub clock: u32,
}

impl KeptCells {
    /// Those of a chart that defers nothing.
    pub const NONE: Self = Self { places: 0, fields: 0, word: 0, clock: 0 };

    /// The word of a place's signal, which is 0 while that is empty. The words of its fields follow.
    #[inline]
    #[must_use]
    pub const fn word_at(self, place: u32) -> u32 {
        self.word + place * (1 + self.fields)
    }

    /// Whether any signal is kept.
    #[inline]
    pub fn is_used(self, cells: &(impl Cells + ?Sized)) -> bool {
        self.places > 0 && cells.get(CellKind::Word, self.word) != 0
    }

    /// The signal at a place.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the casts take a word apart")]
    pub fn get(self, cells: &(impl Cells + ?Sized), place: u32) -> Option<Kept> {
        let word = (place < self.places).then(|| self.word_at(place))?;
        let (head, mut fields) = (cells.get(CellKind::Word, word), [0; MAX_FIELDS]);
        let signal = SignalId((head as u32).checked_sub(1)?);
        for field in 0..self.fields {
            fields[field as usize] = cells.get(CellKind::Word, word + 1 + field);
        }
        Some(Kept {
            signal,
            expiry: (head >> 32) as u32,
            since: cells.clock(self.clock + place),
            fields,
        })
    }

    /// All that are kept, oldest first.
    pub fn all(self, cells: &(impl Cells + ?Sized)) -> impl Iterator<Item = Kept> + Clone {
        (0..).map_while(move |place| self.get(cells, place))
    }

    /// Keeps a signal, of which there may be `room`. If there are, the oldest gives way to one that expires, and any other is
    /// refused. Tells whether it is kept.
    pub fn keep(self, cells: &mut (impl CellsMut + ?Sized), kept: &Kept, room: u32) -> bool {
        loop {
            let (mut len, mut alike, mut oldest) = (0, 0, 0);
            for other in self.all(cells) {
                if other.signal == kept.signal {
                    (alike, oldest) = (alike + 1, if alike == 0 { len } else { oldest });
                }
                len += 1;
            }
            if alike < room && len < self.places {
                self.put(cells, len, Some(kept));
                return true;
            }
            if kept.expiry == 0 || alike == 0 {
                return false;
            }
            self.remove(cells, oldest);
        }
    }

    /// Drops the signal at a place. The later ones move up.
    pub fn remove(self, cells: &mut (impl CellsMut + ?Sized), place: u32) {
        for place in place..self.places {
            let next = self.get(cells, place + 1);
            self.put(cells, place, next.as_ref());
            if next.is_none() {
                return;
            }
        }
    }

    fn put(self, cells: &mut (impl CellsMut + ?Sized), place: u32, kept: Option<&Kept>) {
        let word = self.word_at(place);
        let head = kept.map_or(0, |it| u64::from(it.expiry) << 32 | u64::from(it.signal.0 + 1));
        cells.set(CellKind::Word, word, head);
        cells.set(CellKind::Clock, self.clock + place, kept.map_or(0, |it| it.since.tick()));
        for field in 0..self.fields {
            cells.set(
                CellKind::Word,
                word + 1 + field,
                kept.map_or(0, |it| it.fields[field as usize]),
            );
        }
    }
}
