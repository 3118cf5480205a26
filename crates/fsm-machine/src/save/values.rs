//! Variables and kept signals, to and from the save format.

use std::num::NonZeroU32;

use fsm_core::{Cells, Number, Stamp, StateId};
use fsm_save::{SaveError, SavedMachine, SavedNumber, SavedSignal, SavedValue};

use super::states::StateIndex;
use crate::compiled::traits::Compiled;
use crate::portable::values::{KeptSignal, Loss, NamedVariable, Values};
use crate::variant::Variant;

fn save_value(name: &str, value: Number) -> SavedValue {
    SavedValue { name: name.to_owned(), value: SavedNumber(value) }
}

pub(super) fn save_variables(values: &Values<'_>, owner: StateId) -> Vec<SavedValue> {
    let own = values.variables.iter().filter(|it| it.owner == Some(owner));
    own.map(|it| save_value(it.name, it.value)).collect()
}

pub(super) fn save_signal(kept: &KeptSignal<'_>) -> SavedSignal {
    SavedSignal {
        name: kept.name.to_owned(),
        fields: kept.fields.iter().map(|&(name, value)| save_value(name, value)).collect(),
        ticks: kept.ticks,
        expiry: NonZeroU32::new(kept.expiry),
    }
}

pub(super) fn read<'a>(
    saved: &'a SavedMachine,
    states: &StateIndex<'_>,
) -> Result<Values<'a>, SaveError> {
    let mut values = Values::default();
    for state in saved.states.iter().chain(saved.stack.iter().flatten()) {
        for &SavedValue { ref name, value: SavedNumber(value) } in &state.vars {
            if value.as_float().is_some_and(f64::is_nan) {
                return Err(SaveError::invalid(format!("the variable `{name}` cannot be NaN")));
            }
            let owner = Some(states.find_or_root(state.name.as_deref())?);
            values.variables.push(NamedVariable { owner, name, value });
        }
        for signal in &state.kept {
            values.kept.push(read_signal(signal)?);
        }
        values.is_unsettled |= state.unsettled;
    }
    Ok(values)
}

fn read_signal(saved: &SavedSignal) -> Result<KeptSignal<'_>, SaveError> {
    let &SavedSignal { ref name, ref fields, ticks, expiry } = saved;
    if ticks > Stamp::MAX_ELAPSED / 2 {
        return Err(SaveError::invalid(format!("`{name}` cannot have been kept {ticks} ticks")));
    }
    let fields = fields.iter().map(|it| (it.name.as_str(), it.value.0)).collect();
    Ok(KeptSignal { name, fields, ticks, expiry: expiry.map_or(0, NonZeroU32::get) })
}

pub(super) fn refusal(loss: Loss<'_>) -> SaveError {
    let fix = match loss {
        Loss::Variable(_) | Loss::NotDeferred(_) => "rename or drop it",
        Loss::Type(_) => "drop it",
        Loss::NoRoom(_) | Loss::MissingField(..) | Loss::SurplusField(..) => "drop the signal",
    };
    SaveError::invalid(format!("{loss}; {fix} in a `Migration`"))
}

/// Refuses a kept int that is too wide for its field in Rust, which would cut it short.
pub(super) fn check_widths<M: Compiled>(cells: &impl Cells) -> Result<(), SaveError> {
    for kept in M::SHAPE.kept.all(cells) {
        let (mut narrowed, signal) = (None, kept.signal.index());
        if let Some(revived) = M::Signal::from_fields(kept.signal, &kept.fields) {
            revived.each_field(&mut |place, value, bits| {
                if value.as_int().is_some() && bits != kept.fields[place] {
                    narrowed = Some(place);
                }
            });
        }
        if let Some(place) = narrowed {
            let (field, _) = M::Signal::FIELDS[signal][place];
            return Err(refusal(Loss::MissingField(M::Signal::NAMES[signal], field)));
        }
    }
    Ok(())
}
