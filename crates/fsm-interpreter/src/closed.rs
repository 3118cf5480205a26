//! Evaluating the expressions that need no hooks.

use std::cell::Cell;

use fsm_core::Stamp;
use fsm_expression::{Source, Sources};

use crate::code::{Addition, Code, Linked};
use crate::memory::Word;

/// What an expression that [is closed](fsm_expression::Expression::is_closed) reads.
struct Closed<'a, W> {
    code: &'a Code,
    words: &'a [W],
    now: u64,
    clock: u32,
}

impl<W: Word> Sources for Closed<'_, W> {
    #[inline]
    fn read(&mut self, source: Source) -> u64 {
        match source {
            Source::Variable(variable) => self.words[self.code.variables[variable] as usize].get(),
            _ => Stamp::at(self.words[self.clock as usize].get()).elapsed(self.now),
        }
    }

    fn random(&mut self, low: i64, _: i64) -> i64 {
        low
    }
}

impl Addition {
    #[inline]
    pub(crate) fn run(&self, words: &[Cell<u64>]) {
        let (word, (low, high)) = (&words[self.cell as usize], self.range);
        let other = words.get(self.other as usize).map_or(0, |other| other.get().cast_signed());
        let amount = add(self.constant, self.is_other_subtracted, other);
        word.set(
            add(word.get().cast_signed(), self.is_subtracted, amount)
                .max(low)
                .min(high)
                .cast_unsigned(),
        );
    }
}

#[inline]
fn add(a: i64, is_subtracted: bool, b: i64) -> i64 {
    if is_subtracted { fsm_core::subtract(a, b) } else { fsm_core::add(a, b) }
}

impl Code {
    /// The value of one that is closed.
    pub(crate) fn evaluate(&self, formula: u32, words: &[impl Word], now: u64) -> u64 {
        let Linked { expression, clock } = &self.formulas[formula as usize];
        expression.evaluate(&mut Closed { code: self, words, now, clock: *clock })
    }
}
