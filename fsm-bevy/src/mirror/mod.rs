//! Showing a machine's states in the ECS: as components, and as Bevy's `States`.

pub(crate) mod show;
#[cfg(feature = "state")]
mod states;
pub(crate) mod upkeep;

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::bundle::InsertMode;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;

/// Something that holds while a state is active, or while it is not.
#[derive(Clone)]
pub(crate) struct Mirror {
    pub(crate) state: String,
    while_active: bool,
    /// What it writes. Of the mirrors that have a target, the last that applies wins it.
    targets: Vec<Target>,
    write: Write,
}

type Write = Arc<dyn Fn(&mut World, Entity, InsertMode) + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Component(ComponentId),
    #[cfg_attr(not(feature = "state"), expect(dead_code))]
    State(TypeId),
}

impl Mirror {
    pub(crate) fn components<B: Bundle + Clone>(
        world: &mut World,
        state: &str,
        while_active: bool,
        bundle: B,
    ) -> Self {
        let write = move |world: &mut World, entity: Entity, mode| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            match mode {
                InsertMode::Replace => entity.insert(bundle.clone()),
                InsertMode::Keep => entity.insert_if_new(bundle.clone()),
            };
        };
        let targets = world
            .register_bundle::<B>()
            .iter_explicit_components()
            .map(Target::Component)
            .collect();
        Self { state: state.to_owned(), while_active, targets, write: Arc::new(write) }
    }
}

/// For each of a plugin's mirrors, whether it applies.
pub(crate) type Applying = Arc<[bool]>;

/// What has come of a machine, which decides the values that are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// It has started, so all are.
    Start,
    /// It has moved, so those are that another state now gives.
    Move,
    /// It was put there at this tick, having run elsewhere. Values stay, but for those that are left from another state and
    /// were not put there with it.
    Restore(Tick),
}

/// A plugin's mirrors, in the order they were listed.
#[derive(Clone)]
pub(crate) struct Mirrors(pub(crate) Arc<[Mirror]>);

impl Mirrors {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Which apply, unless that is `known` already. None does without `is_active`.
    pub(crate) fn applying(
        &self,
        known: Option<&Applying>,
        is_active: Option<&impl Fn(&str) -> bool>,
    ) -> Option<Applying> {
        let each = || {
            self.0.iter().map(|it| {
                is_active.is_some_and(|is_active| is_active(&it.state) == it.while_active)
            })
        };
        known.is_none_or(|known| !each().eq(known.iter().copied())).then(|| each().collect())
    }

    fn winner(&self, applying: &[bool], target: Target) -> Option<usize> {
        self.0
            .iter()
            .zip(applying)
            .rposition(|(mirror, &applies)| applies && mirror.targets.contains(&target))
    }

    fn write(
        &self,
        world: &mut World,
        entity: Entity,
        (before, after): (&[bool], &[bool]),
        occasion: Occasion,
    ) {
        for &target in self.0.iter().flat_map(|it| &it.targets) {
            if self.winner(after, target).is_none()
                && (occasion != Occasion::Move || self.winner(before, target).is_some())
            {
                remove(world, entity, target);
            }
        }
        // The later ones go first, so that an earlier bundle can fill in just what they have left.
        for (place, mirror) in self.0.iter().enumerate().rev().filter(|&(place, _)| after[place]) {
            let is_stale = |&target: &Target| {
                let former = self.winner(before, target);
                self.winner(after, target) == Some(place)
                    && match (occasion, target) {
                        (Occasion::Start, _) | (Occasion::Restore(_), Target::State(_)) => true,
                        (Occasion::Move, _) => former != Some(place),
                        (Occasion::Restore(tick), Target::Component(id)) => {
                            former.is_some_and(|it| it != place)
                                && !is_written_since(world, entity, id, tick)
                        }
                    }
            };
            let stale: Vec<_> = mirror.targets.iter().copied().filter(is_stale).collect();
            if stale.len() == mirror.targets.len() {
                (mirror.write)(world, entity, InsertMode::Replace);
            } else if matches!(mirror.targets[0], Target::Component(_))
                && (occasion != Occasion::Move || !stale.is_empty())
            {
                for target in stale {
                    remove(world, entity, target);
                }
                (mirror.write)(world, entity, InsertMode::Keep);
            }
        }
    }
}

fn remove(world: &mut World, entity: Entity, target: Target) {
    if let (Ok(mut entity), Target::Component(id)) = (world.get_entity_mut(entity), target) {
        entity.remove_by_id(id);
    }
}

fn is_written_since(world: &World, entity: Entity, id: ComponentId, tick: Tick) -> bool {
    let ticks = world.get_entity(entity).ok().and_then(|it| it.get_change_ticks_by_id(id));
    ticks.is_some_and(|it| !tick.is_newer_than(it.changed, world.read_change_tick()))
}
