//! Showing a machine's states in the ECS: as components, and as Bevy's `States`.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::prelude::*;

pub(crate) type Change = Arc<dyn Fn(&mut World, Entity) + Send + Sync>;

/// Something that holds while a state is active, or while it is not.
#[derive(Clone)]
pub(crate) struct Mirror {
    state: String,
    while_active: bool,
    /// What it writes. Of the mirrors with one target, the last that applies wins.
    target: TypeId,
    show: Change,
    hide: Change,
}

impl Mirror {
    pub(crate) fn component<B: Bundle + Clone>(state: &str, while_active: bool, bundle: B) -> Self {
        Self {
            state: state.to_owned(),
            while_active,
            target: TypeId::of::<B>(),
            show: Arc::new(move |world, entity| {
                _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(bundle.clone()));
            }),
            hide: Arc::new(|world, entity| {
                _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<B>());
            }),
        }
    }

    #[cfg(feature = "state")]
    pub(crate) fn state<S: bevy_state::state::FreelyMutableState>(state: &str, next: S) -> Self {
        use bevy_state::state::NextState;
        let show = move |world: &mut World, _| match world.get_resource_mut::<NextState<S>>() {
            Some(mut pending) => (*pending).set_if_different(next.clone()),
            None => log::error!("a machine cannot drive {next:?}: call `init_state` for it"),
        };
        let (state, target) = (state.to_owned(), TypeId::of::<S>());
        Self { state, while_active: true, target, show: Arc::new(show), hide: Arc::new(|_, _| ()) }
    }
}

/// A plugin's mirrors, with those of one target together.
#[derive(Clone, Default)]
pub(crate) struct Mirrors(Vec<Mirror>);

impl Mirrors {
    pub(crate) fn add(&mut self, mirror: Mirror) {
        let last = self.0.iter().rposition(|other| other.target == mirror.target);
        self.0.insert(last.map_or(self.0.len(), |last| last + 1), mirror);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes the changes from what `shown` says was last done, which may be unknown.
    pub(crate) fn update(
        &self,
        shown: &mut Box<[bool]>,
        is_active: impl Fn(&str) -> bool,
        mut make: impl FnMut(&Change),
    ) {
        let is_known = shown.len() == self.0.len();
        if !is_known {
            *shown = vec![false; self.0.len()].into();
        }
        let mut rest = &mut **shown;
        for rivals in self.0.chunk_by(|a, b| a.target == b.target) {
            let shown;
            (shown, rest) = rest.split_at_mut(rivals.len());
            let winner = rivals.iter().rposition(|it| is_active(&it.state) == it.while_active);
            if is_known && winner == shown.iter().position(|&it| it) {
                continue;
            }
            shown.iter_mut().enumerate().for_each(|(place, it)| *it = Some(place) == winner);
            make(winner.map_or(&rivals[0].hide, |winner| &rivals[winner].show));
        }
    }

    /// Undoes all that may be shown, for a machine that is being removed.
    pub(crate) fn clear(&self, shown: &[bool], mut make: impl FnMut(&Change)) {
        for (place, mirror) in self.0.iter().enumerate() {
            if shown.get(place) != Some(&false) {
                make(&mirror.hide);
            }
        }
    }
}
