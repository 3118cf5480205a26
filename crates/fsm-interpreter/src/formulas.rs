//! Evaluating expressions on a machine's words.

use std::cell::Cell;

use fsm_core::{Number, Stamp, StateId, random};
use fsm_expression::{Source, Sources};
use fsm_template::ast::HookId;

use crate::Hooks;
use crate::code::{Addition, Code, Linked};
use crate::frameless::Frameless;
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

/// What any other reads.
struct Open<'p, 'a, H> {
    frameless: &'p mut Frameless<'a, H>,
    clock: u32,
}

impl<H: Hooks> Sources for Open<'_, '_, H> {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "reading a variable is less work than a call")]
    fn read(&mut self, source: Source) -> u64 {
        let Self { frameless, clock } = self;
        match source {
            Source::Field(place) => frameless.hooks.fields().map_or(0, |fields| fields[place]),
            Source::Input(hook) => frameless.input(HookId(hook)).to_bits(),
            Source::Variable(variable) => {
                frameless.words[frameless.interpreter.code.variables[variable] as usize].get()
            }
            Source::Ticks => frameless.ticks(*clock),
        }
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        let word: &Cell<u64> =
            &self.frameless.words[self.frameless.interpreter.code.random as usize];
        let mut generator = word.get();
        let value = random(&mut generator, low, high);
        word.set(generator);
        value
    }
}

/// Tells of each thing that is read.
struct Telling<S, F> {
    sources: S,
    tell: F,
}

impl<S: Sources, F: FnMut(Source, u64)> Sources for Telling<S, F> {
    fn read(&mut self, source: Source) -> u64 {
        let bits = self.sources.read(source);
        (self.tell)(source, bits);
        bits
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        self.sources.random(low, high)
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

impl<H: Hooks> Frameless<'_, H> {
    #[inline]
    pub(crate) fn evaluate(&mut self, formula: u32) -> u64 {
        let Linked { expression, clock } = &self.interpreter.code.formulas[formula as usize];
        expression.evaluate(&mut Open { frameless: self, clock: *clock })
    }

    pub(crate) fn evaluate_telling(
        &mut self,
        expression: &fsm_expression::Expression,
        clock: u32,
        tell: impl FnMut(Source, u64),
    ) -> u64 {
        expression.evaluate(&mut Telling { sources: Open { frameless: self, clock }, tell })
    }

    pub(crate) fn assign(&mut self, variable: u32, formula: u32) {
        let variable = &self.interpreter.chart.shape().variables[variable as usize];
        let value = Number::from_bits(variable.ty(), self.evaluate(formula));
        variable.set(&mut self.cells(), value);
    }

    pub(crate) fn measure(&mut self, cell: u32, formula: u32, is_in_seconds: bool) {
        let (value, rate) = (self.evaluate(formula), self.interpreter.chart.template().tick_rate);
        self.words[cell as usize].set(match rate.filter(|_| is_in_seconds) {
            Some(rate) => fsm_core::seconds_to_ticks(f64::from_bits(value), rate),
            None => value.cast_signed().max(1).cast_unsigned(),
        });
    }

    #[inline(never)]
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
