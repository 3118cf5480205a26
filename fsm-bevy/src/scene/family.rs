//! A machine's family, as a scene holds it.

use bevy_ecs::prelude::*;
use fsm_runtime::drive::ChildGroup;
use serde::{Deserialize, Serialize};

use crate::family::{Family, MachineId};

/// Each is a signal to send, so a scene cannot ask for more.
const MOST_UNTOLD: u32 = 1 << 20;

/// The bits of an entity, and the name of a chart.
type SavedId = (u64, String);

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedFamily {
    name: Option<String>,
    owner: Option<SavedId>,
    host: Option<u64>,
    is_guest: bool,
    children: Vec<SavedGroup>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGroup {
    state: String,
    running: Vec<SavedId>,
    untold: u32,
}

impl From<&Family> for SavedFamily {
    fn from(family: &Family) -> Self {
        let id = |it: &MachineId| (it.entity.to_bits(), it.chart.to_string());
        let group = |it: &ChildGroup<_>| SavedGroup {
            state: it.state.clone(),
            running: it.running.iter().map(id).collect(),
            untold: it.untold,
        };
        Self {
            name: family.name.clone(),
            owner: family.owner.as_ref().map(id),
            host: family.host.map(Entity::to_bits),
            is_guest: family.is_guest,
            children: family.children.groups().iter().map(group).collect(),
        }
    }
}

impl TryFrom<SavedFamily> for Family {
    type Error = String;

    fn try_from(saved: SavedFamily) -> Result<Self, String> {
        let entity = |bits| Entity::try_from_bits(bits).ok_or(format!("{bits} is no entity"));
        let id = |(bits, chart): SavedId| {
            entity(bits).map(|entity| MachineId { entity, chart: chart.into() })
        };
        let group = |SavedGroup { state, running, untold }| {
            if untold >= MOST_UNTOLD {
                return Err("`untold` must be less than 2^20".to_owned());
            }
            Ok(ChildGroup {
                state,
                running: running.into_iter().map(id).collect::<Result<_, _>>()?,
                untold,
            })
        };
        Ok(Self {
            holder: None,
            name: saved.name,
            owner: saved.owner.map(id).transpose()?,
            host: saved.host.map(entity).transpose()?,
            is_guest: saved.is_guest,
            shares_host: false,
            has_children: !saved.children.is_empty(),
            children: saved.children.into_iter().map(group).collect::<Result<_, _>>()?,
            chain: None,
            due: None,
        })
    }
}
