//! Stands in for the game, and gives the answers that a script has set.

use fsm_core::{Fields, Queue, SignalId, mix};
use fsm_interpreter::Hooks;
use fsm_template::ast::{HookId, Template};
use fsm_template::{Caveat, UNCOUNTED};

use crate::conditions::Conditions;
use crate::expressions::Expressions;
use crate::fuel::price;
use crate::meter::{Meter, certain};

/// Something that a call has depended on, and that a script could change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lever {
    Condition(usize),
    Input(usize),
    Field(usize),
    Luck,
}

/// The hooks of one call.
pub(crate) struct World<'a> {
    pub(crate) template: &'a Template,
    pub(crate) conditions: &'a Conditions,
    pub(crate) expressions: &'a Expressions,
    pub(crate) passes: &'a [bool],
    pub(crate) inputs: &'a [f64],
    pub(crate) fields: Fields,
    /// How many of those the caller's signal has.
    pub(crate) payload: usize,
    pub(crate) luck: &'a mut u64,
    pub(crate) caveat: &'a mut Option<Caveat>,
    pub(crate) levers: &'a mut Vec<Lever>,
    pub(crate) meter: Meter,
}

impl World<'_> {
    fn note(&mut self, lever: Lever) {
        self.meter.work += price::INSTRUCTION + self.levers.len();
        if !self.levers.contains(&lever) {
            self.levers.push(lever);
        }
    }

    pub(crate) fn toss(&mut self, caveat: Caveat) -> bool {
        self.note(Lever::Luck);
        *self.caveat = (*self.caveat).max(Some(caveat));
        if *self.luck != 0 {
            *self.luck = mix(*self.luck, 1) | 2;
        }
        *self.luck % 2 == 1
    }
}

impl Hooks for World<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        self.meter.work += price::INSTRUCTION;
        self.conditions.of(hook).is_none_or(|condition| {
            self.note(Lever::Condition(condition));
            self.passes[condition]
        })
    }

    fn input(&mut self, hook: HookId, _: u64) -> f64 {
        let input = self.template.input_of(hook);
        self.meter.work += input;
        self.note(Lever::Input(input));
        self.inputs[input]
    }

    fn fields(&mut self) -> Option<&mut Fields> {
        (0..self.payload).for_each(|place| self.note(Lever::Field(place)));
        Some(&mut self.fields)
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.meter.stop_if_spent();
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        self.meter.raised()
    }

    /// Every expression is worked out here, so a delay that is not is Rust's.
    fn is_due(&mut self, elapsed: u64, wait: u64) -> bool {
        self.meter.work += price::INSTRUCTION;
        if wait >= UNCOUNTED { self.toss(Caveat::UnknownDelay) } else { elapsed >= wait }
    }

    fn chance(&mut self, _: &mut u64, threshold: u64) -> bool {
        certain(threshold).unwrap_or_else(|| self.toss(Caveat::Chance))
    }

    fn either(&mut self) -> bool {
        self.toss(self.expressions.caveat_of_behavior())
    }
}
