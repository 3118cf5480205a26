//! Reading delays, in ticks or in seconds.

use fsm_core::{Number, Type, seconds_to_ticks};
use fsm_expression::Kind;
use fsm_value::{Diagnostic, Rule, Value};

use super::reader::{Reader, Site};
use super::values::{as_code, as_number, as_whole};
use crate::ast::{Delay, HookBody, HookKind};

impl Reader<'_> {
    pub(super) fn delay(&mut self, value: &Value, site: Site) -> Option<Delay> {
        if let Some((fields, seconds)) = value.as_compound().zip(value.get("seconds")) {
            self.check_keys(fields, "a delay", &[&["seconds"]]);
            return self.seconds(seconds, site);
        }
        if let Some(code) = as_code(value) {
            let mut hook = |kind| self.hook(kind, HookBody::Code(code.id), &value.span, site);
            return Some(if code.is_function {
                Delay::Computed(hook(HookKind::Delay))
            } else {
                Delay::Constant(hook(HookKind::Constant))
            });
        }
        if value.as_str().is_some() {
            let formula = self.expression(value, Type::Int, site)?;
            return Some(match formula.expression.kind {
                Kind::Constant(Number::Int(ticks)) => Delay::Fixed(ticks.max(1).cast_unsigned()),
                _ => Delay::Computed(self.add_formula(formula, HookKind::Delay, value, site)),
            });
        }
        let help = "a delay is a whole number of ticks, 0 or more, or `{ seconds: 1.5 }`";
        match as_whole(value).map(u64::try_from) {
            Some(Ok(ticks)) => Some(Delay::Fixed(ticks.max(1))),
            Some(Err(_)) => self.bad_condition(&value.span, "this delay is negative", help),
            None if value.as_float().is_some() => {
                self.bad_condition(&value.span, "this delay is not a whole number", help)
            }
            None => self.fail(
                Diagnostic::mismatch(Rule::InvalidCondition, value, "a delay", "a number")
                    .with_help(help),
            ),
        }
    }

    /// The ticks in a second, for a value that is in seconds.
    pub(super) fn rate(&mut self, value: &Value) -> Option<f64> {
        let help = "add `tick_rate` to the template: Minecraft has 20, and Bevy 64 by default";
        self.template.tick_rate.or_else(|| {
            self.bad_condition(&value.span, "nothing says how many ticks a second has", help)
        })
    }

    fn seconds(&mut self, value: &Value, site: Site) -> Option<Delay> {
        let rate = self.rate(value)?;
        if value.as_str().is_some() {
            let formula = self.expression(value, Type::Float, site)?;
            if let Kind::Constant(Number::Float(seconds)) = formula.expression.kind {
                return Some(Delay::Fixed(seconds_to_ticks(seconds, rate)));
            }
            let hook = self.add_formula(formula, HookKind::Delay, value, site);
            self.template.hooks[hook.0].in_seconds = true;
            return Some(Delay::Computed(hook));
        }
        if as_code(value).is_some() {
            let delay = self.delay(value, site);
            self.template.hooks.last_mut()?.in_seconds = true;
            return delay;
        }
        let ticks = as_number(value).filter(|&it| it >= 0.0).map(|it| seconds_to_ticks(it, rate));
        let (message, help) = ("`seconds` must be a number, 0 or more", "half a second is `0.5`");
        ticks.map(Delay::Fixed).or_else(|| self.bad_condition(&value.span, message, help))
    }

    /// A wrong one reads as 1, so that it is the only mistake.
    pub(super) fn tick_rate(&mut self, value: &Value) -> f64 {
        as_number(value).filter(|&rate| rate > 0.0).unwrap_or_else(|| {
            let message = "`tick_rate` must be a number above 0";
            let problem = Diagnostic::new(Rule::InvalidField, &value.span, message);
            self.report(problem.with_help("it is the number of ticks in a second"));
            1.0
        })
    }
}
