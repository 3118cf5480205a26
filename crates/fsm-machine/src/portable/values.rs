//! The variables and the kept signals of a machine, by name.

use std::fmt;

use fsm_core::{CellKind, Cells, CellsMut, Fields, Kept, Number, SignalId, Stamp, StateId};

use crate::chart::labels::Labels;

/// What a machine holds besides its states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values<'a> {
    /// Those of the template, and of the active and paused states.
    pub(crate) variables: Vec<NamedVariable<'a>>,
    /// Oldest first.
    pub(crate) kept: Vec<KeptSignal<'a>>,
    /// Whether the host has set a variable since `always` was last tried.
    pub(crate) is_unsettled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedVariable<'a> {
    /// The state that declared it, unless that is gone.
    pub(crate) owner: Option<StateId>,
    pub(crate) name: &'a str,
    pub(crate) value: Number,
}

#[derive(Clone, Debug)]
pub(crate) struct KeptSignal<'a> {
    pub(crate) name: &'a str,
    pub(crate) fields: Vec<(&'a str, Number)>,
    /// The ticks since it was kept.
    pub(crate) ticks: u64,
    /// As [`Kept::expiry`].
    pub(crate) expiry: u32,
}

/// Something that a chart has no place for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Loss<'a> {
    /// With the state that declared it, unless that is gone.
    Variable(&'a str, #[cfg_attr(not(feature = "save"), expect(dead_code))] Option<StateId>),
    /// Renaming has given two variables of one state this name.
    Twice(&'a str),
    /// The variable now has a type that its value cannot take.
    Type(&'a str),
    NotDeferred(&'a str),
    NoRoom(&'a str),
    /// The signal now has this field, for which there is no value of the right type.
    MissingField(&'a str, &'a str),
    /// The signal no longer has this field.
    SurplusField(&'a str, &'a str),
}

impl fmt::Display for Loss<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name, _) => write!(f, "the variable `{name}` is gone"),
            Self::Twice(name) => {
                write!(f, "renaming leaves two variables that are called `{name}`")
            }
            Self::Type(name) => write!(f, "the variable `{name}` has another type now"),
            Self::NotDeferred(name) => write!(f, "the kept signal `{name}` is no longer deferred"),
            Self::NoRoom(name) => write!(f, "there is no `room` for a kept signal `{name}`"),
            Self::MissingField(name, field) => {
                write!(f, "the kept signal `{name}` has no value that fits the field `{field}`")
            }
            Self::SurplusField(name, field) => {
                write!(f, "the field `{field}` of the kept signal `{name}` is gone")
            }
        }
    }
}

impl<'a> Values<'a> {
    pub(crate) fn export(labels: &'a dyn Labels, cells: &dyn Cells, now: u64) -> Self {
        let shape = labels.shape();
        let variables = living(labels, cells).map(|index| NamedVariable {
            owner: Some(shape.variables[index].owner),
            name: labels.variable_name(index),
            value: shape.variables[index].get(cells),
        });
        let kept = shape.kept.all(cells).map(|Kept { signal, expiry, since, fields }| {
            let fields = labels.fields(signal).zip(fields);
            KeptSignal {
                name: labels.signal_name(signal),
                fields: fields.map(|((name, ty), it)| (name, Number::from_bits(ty, it))).collect(),
                ticks: since.elapsed(now),
                expiry,
            }
        });
        Self {
            variables: variables.collect(),
            kept: kept.collect(),
            is_unsettled: shape.is_unsettled(cells),
        }
    }

    /// What a machine keeps when it enters its states afresh.
    pub(crate) fn without_states(mut self) -> Self {
        self.variables.retain(|it| it.owner == Some(StateId::ROOT));
        self
    }

    /// Writes these to a new configuration whose states are in place, and tells what did not fit. A variable that gets no
    /// value has its start value.
    pub(crate) fn import(
        &self,
        labels: &'a dyn Labels,
        cells: &mut dyn CellsMut,
        now: u64,
    ) -> Vec<Loss<'a>> {
        let mut losses = self.import_variables(labels, cells);
        for signal in &self.kept {
            losses.extend(signal.import(labels, cells, now).err());
        }
        if let Some(flag) = labels.shape().unsettled {
            cells.set(CellKind::Flag, flag, self.is_unsettled.into());
        }
        losses
    }

    fn import_variables(&self, labels: &dyn Labels, cells: &mut dyn CellsMut) -> Vec<Loss<'a>> {
        let (shape, mut losses) = (labels.shape(), Vec::new());
        shape.start_variables(StateId::ROOT, cells);
        let mut vacant: Vec<_> = living(labels, cells).collect();
        let mut left = self.variables.clone();
        // One that has moved to an outer or an inner state comes second, so that it takes no other's place.
        for may_have_moved in [false, true] {
            left.retain(|&NamedVariable { owner, name, value }| {
                let is_near = |new| {
                    let is_nested = |old| shape.covers(old, new) || shape.covers(new, old);
                    owner == Some(new) || may_have_moved && owner.is_some_and(is_nested)
                };
                let is_meant = |&index: &usize| {
                    labels.variable_name(index) == name && is_near(shape.variables[index].owner)
                };
                let Some(place) = vacant.iter().position(is_meant) else { return true };
                let index = vacant.remove(place);
                if !shape.variables[index].set(cells, value) {
                    losses.push(Loss::Type(name));
                }
                false
            });
        }
        losses.extend(left.iter().map(|&NamedVariable { owner, name, .. }| {
            let alike = self.variables.iter().filter(|it| (it.owner, it.name) == (owner, name));
            let is_twice = owner.is_some() && alike.count() > 1;
            if is_twice { Loss::Twice(name) } else { Loss::Variable(name, owner) }
        }));
        losses
    }
}

impl<'a> KeptSignal<'a> {
    /// It stays on the terms on which it was kept, and is still kept if it only loses a field.
    fn import(
        &self,
        labels: &'a dyn Labels,
        cells: &mut dyn CellsMut,
        now: u64,
    ) -> Result<(), Loss<'a>> {
        let shape = labels.shape();
        let terms = shape.deferrals.iter().filter(|it| labels.signal_name(it.signal) == self.name);
        let terms = terms.max_by_key(|it| it.room).ok_or(Loss::NotDeferred(self.name))?;
        let (signal, since) = (terms.signal, Stamp::at(now).aged(self.ticks));
        let kept = Kept { signal, expiry: self.expiry, since, fields: self.bits(labels, signal)? };
        let alike = shape.kept.all(cells).filter(|it| it.signal == signal).count();
        if !shape.kept.keep(cells, &kept, terms.room) || alike >= terms.room as usize {
            return Err(Loss::NoRoom(self.name));
        }
        let surplus =
            self.fields.iter().find(|&&(name, _)| labels.fields(signal).all(|it| it.0 != name));
        surplus.map_or(Ok(()), |&(field, _)| Err(Loss::SurplusField(self.name, field)))
    }

    fn bits(&self, labels: &'a dyn Labels, signal: SignalId) -> Result<Fields, Loss<'a>> {
        let mut fields = Fields::default();
        for (bits, (name, ty)) in fields.iter_mut().zip(labels.fields(signal)) {
            let value = self.fields.iter().find(|it| it.0 == name).and_then(|it| it.1.to_type(ty));
            *bits = value.ok_or(Loss::MissingField(self.name, name))?.bits();
        }
        Ok(fields)
    }
}

/// The indexes of the variables that have a value. The others' cells are shared, and may be in other use.
fn living<'a>(labels: &'a dyn Labels, cells: &'a dyn Cells) -> impl Iterator<Item = usize> {
    let view = labels.view(cells);
    let all = view.shape.variables.iter().enumerate();
    all.filter(move |(_, it)| view.is_active_or_paused(it.owner)).map(|(index, _)| index)
}
