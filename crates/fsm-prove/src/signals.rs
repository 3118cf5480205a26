//! The signals that are worth sending.

use fsm_core::{SignalId, StateId};
use fsm_template::ast::{Template, Trigger};
use fsm_template::sort::Arrange;

use crate::fuel::{Fuel, price};

/// Those that some states take or defer, and `others`, without the private ones.
pub(super) fn heard(
    template: &Template,
    states: impl Iterator<Item = StateId>,
    mut others: Vec<SignalId>,
    fuel: &mut Fuel,
) -> Vec<SignalId> {
    fuel.spend(others.len() * price::INSTRUCTION);
    for state in states {
        let ids = &template.state(state).transitions[..];
        fuel.spend(2 * price::QUERY + ids.len() * price::INSTRUCTION);
        for &id in ids {
            if let Trigger::Signal(signal) = template.transition(id).trigger {
                others.push(signal);
            }
        }
        others.extend(template.deferrals_of(state).map(|(_, it)| it.signal));
    }
    others.retain(|signal| template.private.binary_search(signal).is_err());
    others.arrange();
    others.dedup();
    others
}
