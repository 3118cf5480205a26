//! From the arguments in a text to the values that a term's function takes.

use core::slice;

use fsm_core::{Argument, FromArgument};

const FITTED: &str = "the arguments were read by the term's own parameters";

/// Those of a term's arguments that have yet to be taken.
#[derive(Debug)]
#[doc(hidden)]
pub struct Arguments<'a>(slice::Iter<'a, Argument<'a>>);

#[doc(hidden)]
impl<'a> Arguments<'a> {
    #[inline]
    pub(super) fn new(all: &'a [Argument<'a>]) -> Self {
        Self(all.iter())
    }

    #[inline]
    pub fn take<T: FromArgument<'a>>(&mut self) -> T {
        self.0.next().copied().and_then(T::from_argument).expect(FITTED)
    }

    /// The place of a word among those of its type.
    #[inline]
    pub fn take_word(&mut self) -> usize {
        let Some(&Argument::Word(place)) = self.0.next() else { unreachable!("{FITTED}") };
        place
    }

    /// Makes values until no argument is left.
    pub fn take_all<T, All: FromIterator<T>>(&mut self, make: impl Fn(&mut Self) -> T) -> All {
        core::iter::from_fn(|| (self.0.len() > 0).then(|| make(self))).collect()
    }
}
