//! Evaluating expressions during a call, when they may read inputs and fields, and draw.

use std::cell::Cell;

use fsm_core::{Number, StateId, random};
use fsm_expression::{Source, Sources};
use fsm_template::ast::HookId;

use super::frameless::Frameless;
use crate::code::Linked;
use crate::hooks::Hooks;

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

impl<H: Hooks> Frameless<'_, H> {
    #[inline]
    pub(super) fn evaluate(&mut self, formula: u32) -> u64 {
        let Linked { expression, clock } = &self.interpreter.code.formulas[formula as usize];
        expression.evaluate(&mut Open { frameless: self, clock: *clock })
    }

    pub(super) fn evaluate_telling(
        &mut self,
        expression: &fsm_expression::Expression,
        clock: u32,
        tell: impl FnMut(Source, u64),
    ) -> u64 {
        expression.evaluate(&mut Telling { sources: Open { frameless: self, clock }, tell })
    }

    pub(super) fn assign(&mut self, variable: u32, formula: u32) {
        let variable = &self.interpreter.chart.shape().variables[variable as usize];
        let value = Number::from_bits(variable.ty(), self.evaluate(formula));
        variable.set(&mut self.cells(), value);
    }

    pub(super) fn measure(&mut self, cell: u32, formula: u32, is_in_seconds: bool) {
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
