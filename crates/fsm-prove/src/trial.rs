//! Trying the steps of a guess on the interpreter that a game runs, which works out every expression.

use fsm_core::{CellKind, Cells, Input, Life, Listeners, NodeKind, Queue, SignalId, View};
use fsm_interpreter::{Hooks, Interpreter};
use fsm_template::ast::{HookId, HookKind, Template};
use fsm_template::{Caveat, Step, Trace};

use crate::conditions::Conditions;
use crate::fuel::{Fuel, price};
use crate::oracle::Meter;
use crate::prover::Prover;

/// Whether a machine needs no more than a script says: no tree to be run for it, and no delay from Rust.
pub(super) fn can_try(template: &Template) -> bool {
    let mut others = template.hooks.iter().filter(|it| template.formula_of(it).is_none());
    template.behaviors.nodes.is_empty()
        && template.behaviors.choices.is_empty()
        && !others.any(|it| matches!(it.kind, HookKind::Constant | HookKind::Delay))
}

impl Prover<'_> {
    /// The steps of a guess, as far as the first rest at which `is_broken`, and the states there. Nothing, if they lead to
    /// none, or the fuel runs out.
    pub(super) fn confirm(
        &self,
        interpreter: &Interpreter,
        guess: &Trace,
        fuel: &mut Fuel,
        is_broken: impl Fn(&dyn Cells) -> bool,
    ) -> Option<(Trace, String)> {
        let (mut words, mut life) = (interpreter.unstarted(), Life::Checked);
        let (mut scratch, mut now) = (interpreter.scratch(), 0);
        let (conditions, mut trace) = (&self.conditions, guess.clone());
        let passes = vec![false; conditions.texts.len()];
        let mut script = Script { conditions, passes, meter: Meter::new(*fuel) };
        let mut call = |script: &mut Script<'_>, input: Input<'_, SignalId>| {
            now += u64::from(matches!(input, Input::Tick));
            script.meter = Meter::new(*fuel);
            let machine = (&mut *words, &mut life);
            interpreter.run(machine, &mut scratch, input, now, script, Listeners::default());
            let work = price::CALL + script.meter.work + words.len() + script.passes.len();
            (fuel.spend(work) && life.status().fault().is_none())
                .then(|| is_broken(&interpreter.read(&*words)))
        };
        let (mut steps, mut is_found) = (guess.steps.iter(), call(&mut script, Input::Start)?);
        trace.steps.clear();
        while !is_found {
            let mut step = steps.next()?.clone();
            match &mut step {
                Step::Set(text) => script.set(text, true),
                Step::Unset(text) => script.set(text, false),
                Step::Emit(name) => {
                    is_found = call(&mut script, Input::Signal(&interpreter.signal(name)?))?;
                }
                Step::Tick(count) => {
                    for done in 1..=*count {
                        (is_found, *count) = (call(&mut script, Input::Tick)?, done);
                        if is_found {
                            break;
                        }
                    }
                }
                _ => return None,
            }
            trace.steps.push(step);
        }
        let (chart, cells) = (interpreter.chart(), &interpreter.read(&*words));
        // The generator began at 0, and another seed may draw otherwise.
        let has_drawn = chart.sizes().random.is_some_and(|it| cells.get(CellKind::Word, it) != 0);
        let unwritable = (!trace.steps.iter().all(Step::is_writable)).then_some(Caveat::Unwritable);
        trace.caveat = has_drawn.then_some(Caveat::Chance).or(unwritable);
        let active = View { shape: chart.shape(), cells, now }.active();
        let leaves: Vec<_> =
            active.filter(|&it| self.template.kind(it) == NodeKind::Leaf).collect();
        Some((trace, self.listing(&leaves)))
    }
}

/// Answers conditions as the steps have set them. Inputs and fields are 0.
struct Script<'a> {
    conditions: &'a Conditions,
    passes: Vec<bool>,
    meter: Meter,
}

impl Script<'_> {
    fn set(&mut self, text: &str, answer: bool) {
        let all = self.conditions.texts.iter().zip(&mut self.passes);
        all.filter(|(it, _)| *it == text).for_each(|(_, passes)| *passes = answer);
    }
}

impl Hooks for Script<'_> {
    fn call(&mut self, hook: HookId, _: u64) -> bool {
        self.meter.work += price::INSTRUCTION;
        self.conditions.of(hook).is_some_and(|condition| self.passes[condition])
    }

    fn handle_raised(&mut self, _: Option<SignalId>) {
        self.meter.stop_if_spent();
    }

    fn raised(&mut self) -> &mut Queue<SignalId> {
        self.meter.raised()
    }
}
