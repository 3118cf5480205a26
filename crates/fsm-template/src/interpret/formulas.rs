//! Evaluating expressions on a machine's words.

use std::cell::Cell;

use fsm_core::{Number, Stamp, StateId, random};
use fsm_expression::{Source, Sources};

use super::Hooks;
use super::code::{Code, Linked, Slot};
use super::memory::Word;
use super::plain::Plain;
use crate::ast::HookId;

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
            Source::Variable(variable) => {
                self.words[self.code.variables[variable].word as usize].get()
            }
            _ => Stamp::at(self.words[self.clock as usize].get()).elapsed(self.now),
        }
    }

    fn random(&mut self, low: i64, _: i64) -> i64 {
        low
    }
}

/// What any other reads.
struct Open<'p, 'a, H> {
    plain: &'p mut Plain<'a, H>,
    clock: u32,
}

impl<H: Hooks> Sources for Open<'_, '_, H> {
    #[inline]
    fn read(&mut self, source: Source) -> u64 {
        let Self { plain, clock } = self;
        match source {
            Source::Field(place) => plain.hooks.fields().map_or(0, |fields| fields[place]),
            Source::Input(hook) => plain.input(HookId(hook)).to_bits(),
            _ => Closed {
                code: &plain.interpreter.code,
                words: plain.words,
                now: plain.now,
                clock: *clock,
            }
            .read(source),
        }
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        let word: &Cell<u64> = &self.plain.words[self.plain.interpreter.code.random as usize];
        let mut generator = word.get();
        let value = random(&mut generator, low, high);
        word.set(generator);
        value
    }
}

impl Code {
    /// The value of one that is closed.
    pub(super) fn evaluate(&self, formula: u32, words: &[impl Word], now: u64) -> u64 {
        let Linked { expression, clock } = &self.formulas[formula as usize];
        expression.evaluate(&mut Closed { code: self, words, now, clock: *clock })
    }
}

impl<H: Hooks> Plain<'_, H> {
    #[inline]
    pub(super) fn evaluate(&mut self, formula: u32) -> u64 {
        let Linked { expression, clock } = &self.interpreter.code.formulas[formula as usize];
        expression.evaluate(&mut Open { plain: self, clock: *clock })
    }

    #[cfg(feature = "behavior")]
    pub(super) fn evaluate_in(
        &mut self,
        expression: &fsm_expression::Expression,
        state: StateId,
    ) -> u64 {
        let clock = self.interpreter.code.clock_of(self.interpreter.chart.shape(), state);
        expression.evaluate(&mut Open { plain: self, clock })
    }

    pub(super) fn assign(&mut self, variable: u32, formula: u32) {
        let variable = &self.interpreter.chart.shape().variables[variable as usize];
        let value = Number::from_bits(variable.ty(), self.evaluate(formula));
        variable.set(&mut self.cells(), value);
    }

    #[inline]
    pub(super) fn add(&mut self, variable: u32, amount: u32, is_subtracted: bool) {
        let amount = self.evaluate(amount).cast_signed();
        let Slot { word, low, high } = self.interpreter.code.variables[variable as usize];
        let word = &self.words[word as usize];
        let old = word.get().cast_signed();
        let new = if is_subtracted { old.saturating_sub(amount) } else { old.saturating_add(amount) };
        word.set(new.max(low).min(high).cast_unsigned());
    }

    pub(super) fn measure(&mut self, cell: u32, formula: u32, is_in_seconds: bool) {
        let (value, rate) = (self.evaluate(formula), self.interpreter.chart.template().tick_rate);
        self.words[cell as usize].set(match rate.filter(|_| is_in_seconds) {
            Some(rate) => fsm_core::seconds_to_ticks(f64::from_bits(value), rate),
            None => value.cast_signed().max(1).cast_unsigned(),
        });
    }

    fn input(&mut self, hook: HookId) -> f64 {
        let (chart, code) = (&self.interpreter.chart, &self.interpreter.code);
        let state = chart.template().hooks[hook.0].state;
        let ticks = self.ticks(if state == StateId::ROOT {
            u32::MAX
        } else {
            code.clock_of(chart.shape(), state)
        });
        self.hooks.input(hook, ticks)
    }
}
