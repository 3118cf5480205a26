//! What is done to a real machine, in a form that can be played again.

use fsm_core::{Fields, Number, SignalId};
use fsm_template::{Caveat, Given, MAX_INPUT_BYTES, Step, Trace};

use crate::prover::Prover;

/// One thing to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// From now on a condition says this.
    Set(usize, bool),
    /// From now on the input at this place in `reads` has this value.
    Input(usize, f64),
    /// From now on, what no script has a say in is drawn from this seed. With 0, none of it happens.
    Luck(u64),
    Emit(SignalId, Fields),
    Tick(u64),
}

impl Prover<'_> {
    /// Nothing, if long texts would make the script too large to read back.
    pub(super) fn trace(&mut self, script: &[Action], caveat: Option<Caveat>) -> Option<Trace> {
        let (template, mut bytes, mut steps) = (self.template, 0, Vec::new());
        let mut copy = |text: &String| {
            self.reserve.spend(text.len() / 4);
            bytes += text.len();
            (bytes <= MAX_INPUT_BYTES).then(|| text.clone())
        };
        for &action in script {
            let step = match (action, steps.last_mut()) {
                (Action::Luck(_), _) => continue,
                (Action::Tick(count), Some(Step::Tick(earlier))) => {
                    *earlier += count;
                    continue;
                }
                (Action::Tick(count), _) => Step::Tick(count),
                (Action::Set(condition, true), _) => {
                    Step::Set(copy(&self.conditions.texts[condition])?)
                }
                (Action::Set(condition, false), _) => {
                    Step::Unset(copy(&self.conditions.texts[condition])?)
                }
                (Action::Input(input, value), _) => {
                    Step::Input(copy(&template.inputs[input].text)?, Given(value.into()))
                }
                (Action::Emit(signal, fields), _) => {
                    let name = copy(&template.signals[signal.index()].text)?;
                    let given = template.payload(signal).iter().zip(fields);
                    let given = given.map(|(it, bits)| {
                        (it.name.text.clone(), Given(Number::from_bits(it.ty, bits)))
                    });
                    if fields == Fields::default() {
                        Step::Emit(name)
                    } else {
                        Step::EmitWith(name, given.collect())
                    }
                }
            };
            steps.push(step);
        }
        let unwritable = (!steps.iter().all(Step::is_writable)).then_some(Caveat::Unwritable);
        let mut trace = Trace::new(steps, caveat.max(unwritable));
        for action in script {
            if let &Action::Emit(signal, _) = action {
                let fields: Vec<_> =
                    template.payload(signal).iter().map(|it| (&*it.name.text, it.ty)).collect();
                trace.declare(&template.signals[signal.index()].text, &fields);
            }
        }
        Some(trace)
    }
}
