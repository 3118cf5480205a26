//! Machines that own others.
//!
//! Each machine keeps its own [`Family`], so clones and scenes have that too. Its requests are carried out in order, after
//! the commands of its hooks. The signals that it is owed wait for the end of the tick.

pub(crate) mod chain;
pub(crate) mod due;
pub(crate) mod endings;
pub(crate) mod guests;
pub(crate) mod moves;
pub(crate) mod relink;
pub(crate) mod review;
pub(crate) mod start;

use std::any::type_name;
use std::borrow::Cow;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use fsm_runtime::drive::{ChildGroup, Children};

use self::chain::Chain;
use self::due::Due;

/// The machine of one chart that an entity holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MachineId {
    pub(crate) entity: Entity,
    /// The name of its type.
    pub(crate) chart: Cow<'static, str>,
}

impl MachineId {
    pub(crate) fn of<C>(entity: Entity) -> Self {
        Self { entity, chart: type_name::<C>().into() }
    }
}

/// A machine's owner and its children.
#[derive(Default)]
pub(crate) struct Family {
    /// The name that it was given.
    pub(crate) name: Option<String>,
    pub(crate) owner: Option<MachineId>,
    /// The entity that it acts for, if that is not the one that holds it.
    pub(crate) host: Option<Entity>,
    /// The entity by which the others know it. A rollback may put it on a new one.
    pub(crate) holder: Option<Entity>,
    /// Whether the entity that holds it was spawned for that.
    pub(crate) is_guest: bool,
    /// Whether it is a guest for the entity that its owner acts for, and so follows that owner.
    pub(crate) shares_host: bool,
    pub(crate) children: Children<MachineId>,
    /// Whether it has ever asked for one.
    pub(crate) has_children: bool,
    /// What has led to it, until it has started.
    pub(crate) chain: Option<Chain>,
    /// Who is told if it is dropped without stopping, as when another is assigned over it.
    pub(crate) due: Option<Due>,
}

impl Clone for Family {
    fn clone(&self) -> Self {
        let (name, owner, children) =
            (self.name.clone(), self.owner.clone(), self.children.clone());
        Self { name, owner, children, chain: None, due: None, ..*self }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.leave_world();
    }
}

impl MapEntities for Family {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.map_relatives(|id| MachineId { entity: mapper.get_mapped(id.entity), ..id.clone() });
        self.host.map_entities(mapper);
    }
}

impl Family {
    /// Notes the entity that holds it, and the world that it is in.
    pub(crate) fn settle_on(&mut self, holder: Entity, due: &Due) {
        if self.due.as_ref() != Some(due) {
            self.leave_world();
            self.due = Some(due.clone());
        }
        // The owner of a clone's original is not known to be its own.
        self.shares_host &= self.holder.replace(holder) == Some(holder);
    }

    fn leave_world(&mut self) {
        if let Some(due) = self.due.take() {
            due.doubt_children(self.children.running().cloned());
            self.owner.iter().for_each(|owner| due.doubt_owner(owner.clone()));
            due.lists().moves.retain(|reader, _| Some(reader.entity) != self.holder);
            due.lists().kept.retain(|owner, _| Some(owner.entity) != self.holder);
        }
    }

    /// Its holder, unless it is a clone's that has not been placed yet, and so names that of the original.
    pub(crate) fn original_holder(&self) -> Option<Entity> {
        self.holder.filter(|_| self.due.is_some())
    }

    fn relatives(&self) -> impl Iterator<Item = &MachineId> {
        self.owner.iter().chain(self.children.running())
    }

    fn map_relatives(&mut self, mut map: impl FnMut(&MachineId) -> MachineId) {
        let groups = self.children.groups().iter();
        self.children = groups
            .map(|it| ChildGroup {
                running: it.running.iter().map(&mut map).collect(),
                ..it.clone()
            })
            .collect();
        self.owner = self.owner.as_ref().map(map);
    }
}
