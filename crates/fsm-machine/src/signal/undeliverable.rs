//! Signals that a template can never take.

use std::fmt;

use fsm_core::{Fields, SignalId};

use super::Signal;
use crate::chart::labels::Labels;

/// A signal that its machine could not take in any state, because of how it was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undeliverable(Box<str>);

impl Undeliverable {
    pub(crate) fn new(reason: impl Into<Box<str>>) -> Self {
        Self(reason.into())
    }
}

/// Checks a signal from outside, and gives the values of the fields that the template declares for it.
pub(crate) fn admit(
    signal: &dyn Signal,
    id: SignalId,
    labels: &dyn Labels,
) -> Result<Option<Fields>, Undeliverable> {
    if labels.shape().is_private(id) {
        return Err(private(signal.name()));
    }
    let mut fields = None;
    for (place, (name, ty)) in labels.fields(id).enumerate() {
        let mut value = None;
        signal.each_field(&mut |given, number| value = value.or((given == name).then_some(number)));
        let problem = || {
            let given = value.map(|it| format!(", and not {it}")).unwrap_or_default();
            Undeliverable::new(format!(
                "`{}` needs the field `{name}`, which is {}{given}",
                signal.name(),
                ty.with_article()
            ))
        };
        fields.get_or_insert_with(Fields::default)[place] =
            value.and_then(|it| it.to_type(ty)).ok_or_else(problem)?.bits();
    }
    Ok(fields)
}

/// Refuses what a signal carries if a template could neither read nor keep it.
pub(crate) fn refuse_surplus(
    signal: &dyn Signal,
    id: SignalId,
    labels: &dyn Labels,
) -> Result<(), Undeliverable> {
    let is_deferred = labels.shape().deferrals.iter().any(|it| it.signal == id);
    if is_deferred && signal.is_opaque() {
        return Err(Undeliverable::new(format!(
            "`{}` is deferred, and only the fields that `signals` declares can be kept of a payload",
            signal.name()
        )));
    }
    // Bound functions can read all of an enum, unless it has been kept.
    if !is_deferred && signal.enum_name().is_some() {
        return Ok(());
    }
    let mut surplus = None;
    signal.each_field(&mut |given, _| {
        if surplus.is_none() && labels.fields(id).all(|(name, _)| name != given) {
            surplus = Some(given.to_owned());
        }
    });
    let Some(given) = surplus else { return Ok(()) };
    let names: Vec<_> = labels.fields(id).map(|(name, _)| format!("`{name}`")).collect();
    let (name, has) =
        (signal.name(), if names.is_empty() { "none".into() } else { names.join(", ") });
    Err(Undeliverable::new(format!("`{name}` has no field `{given}`; `signals` declares {has}")))
}

#[cold]
pub(crate) fn private(name: &str) -> Undeliverable {
    Undeliverable::new(format!("`{name}` is private, so only the machine itself may raise it"))
}

impl fmt::Display for Undeliverable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the signal cannot be delivered: {}", self.0)
    }
}

impl std::error::Error for Undeliverable {}
