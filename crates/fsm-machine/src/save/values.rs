//! Variables and kept signals, to and from the save format.

use std::num::NonZeroU32;

use fsm_core::{Cells, Kept, Number, Stamp, StateId, Type};
use fsm_save::{
    KeptField, KeptNumber, SaveError, SavedMachine, SavedNumber, SavedSignal, SavedValue,
};

use super::index::StateIndex;
use crate::chart::labels::Labels;
use crate::portable::values::{KeptSignal, Loss, NamedVariable, Values};

pub(super) fn save_variables(values: &Values<'_>, owner: StateId) -> Vec<SavedValue> {
    let own = values.variables.iter().filter(|it| it.owner == Some(owner));
    own.map(|it| SavedValue { name: it.name.to_owned(), value: SavedNumber(it.value) }).collect()
}

pub(super) fn save_signal(kept: &KeptSignal<'_>) -> SavedSignal {
    let field = |&(name, value): &(&str, Number)| KeptField {
        name: name.to_owned(),
        value: KeptNumber::Plain(SavedNumber(value)),
    };
    SavedSignal {
        name: kept.name.to_owned(),
        fields: kept.fields.iter().map(field).collect(),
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
    let number = |value| match value {
        KeptNumber::Plain(SavedNumber(number)) => number,
        KeptNumber::Large(bits) => Number::from_bits(Type::Int, bits),
    };
    let fields = fields.iter().map(|it| (it.name.as_str(), number(it.value))).collect();
    Ok(KeptSignal { name, fields, ticks, expiry: expiry.map_or(0, NonZeroU32::get) })
}

pub(super) fn refusal(loss: Loss<'_>, labels: &dyn Labels) -> SaveError {
    let fix = match loss {
        Loss::Variable(_, Some(owner)) if owner != StateId::ROOT => &format!(
            "it is one of `{}`, so use `rename_state_var` or `drop_state_var`",
            labels.state_name(owner)
        ),
        Loss::Variable(..) => "use `rename_var` or `drop_var`",
        Loss::NotDeferred(_) => "rename or drop it",
        Loss::Twice(_) => "drop one",
        Loss::Type(_) => "drop it",
        Loss::NoRoom(_) | Loss::MissingField(..) | Loss::SurplusField(..) => "drop the signal",
    };
    SaveError::invalid(format!("{loss}; {fix} in a `Migration`"))
}

/// Refuses a kept int that its field has cut short or given another sign. `int` gives what a restored signal has in a
/// field, if that is an int with a type in Rust.
pub(super) fn check_ints(
    saved: &SavedMachine,
    labels: &dyn Labels,
    cells: &impl Cells,
    int: fn(&Kept, &str) -> Option<KeptNumber>,
) -> Result<(), SaveError> {
    let states = saved.states.iter().chain(saved.stack.iter().flatten());
    for (signal, kept) in states.flat_map(|it| &it.kept).zip(labels.shape().kept.all(cells)) {
        let is_misread = |field: &&KeptField| match int(&kept, &field.name) {
            Some(held) => held != field.value,
            None => matches!(field.value, KeptNumber::Large(_)),
        };
        if let Some(field) = signal.fields.iter().find(is_misread) {
            return Err(refusal(Loss::MissingField(&signal.name, &field.name), labels));
        }
    }
    Ok(())
}
