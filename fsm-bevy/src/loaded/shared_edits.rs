//! Holding back the new version of a template until all that share the edited file have one.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;

use super::asset::SourceFile;
use crate::MachineTemplate;

/// A vocabulary, and a template that is bound to it.
pub(super) type User = (TypeId, AssetId<MachineTemplate>);

/// What each template could run next. All vocabularies share this.
#[derive(Resource, Default)]
pub(super) struct SharedEdits(HashMap<User, Offer>);

struct Offer {
    /// What its newest good version was read from.
    sources: Vec<SourceFile>,
    /// Those of them that the version which runs has otherwise.
    edited: Vec<SourceFile>,
}

impl SharedEdits {
    pub(super) fn offer(&mut self, user: User, sources: &[SourceFile], running: &[SourceFile]) {
        let edited = sources.iter().filter(|it| !running.contains(it)).cloned().collect();
        self.0.insert(user, Offer { sources: sources.to_vec(), edited });
    }

    pub(super) fn withdraw(&mut self, user: User) {
        self.0.remove(&user);
    }

    /// The others that read a file whose edit a template offers, or that share an edit with one of those. Each comes with
    /// whether it has yet to offer that edit.
    pub(super) fn sharers(&self, user: User) -> Vec<(User, bool)> {
        let mut edited: Vec<_> = self.0.get(&user).into_iter().flat_map(|it| &it.edited).collect();
        let (mut seen, mut sharers) = (HashSet::new(), Vec::new());
        while let Some(edit) = edited.pop() {
            if !seen.insert(edit) {
                continue;
            }
            for (&other, offer) in self.0.iter().filter(|&(&other, _)| other != user) {
                if let Some((_, hash)) = offer.sources.iter().find(|(path, _)| *path == edit.0) {
                    sharers.push((other, *hash != edit.1));
                    edited.extend(&offer.edited);
                }
            }
        }
        sharers
    }
}
