//! The states to stop at. The game keeps them, so all pages share them.

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::StateId;
use serde::Serialize;

use super::versions::Versions;
use super::{Game, Saved};

/// The names of states by that of their template, so that they outlast a reload.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Breakpoints(BTreeMap<String, BTreeSet<String>>);

impl Breakpoints {
    pub(super) fn set(&mut self, template: String, state: String, is_set: bool) {
        let states = self.0.entry(template).or_default();
        _ = if is_set { states.insert(state) } else { states.remove(&state) };
        self.0.retain(|_, states| !states.is_empty());
    }

    pub(super) fn rename(&mut self, template: &str, Saved { renames, .. }: &Saved) {
        let renamed = |name: &String| {
            renames.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new).clone()
        };
        self.0.entry(template.to_owned()).and_modify(|it| *it = it.iter().map(renamed).collect());
    }

    /// Each as a template's id and a state's.
    pub(super) fn resolve(
        &self,
        game: &mut dyn Game,
        versions: &mut Versions,
    ) -> Vec<(u64, StateId)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        versions.learn(game, |it| self.0.contains_key(&it.name));
        let versions = versions.iter().filter_map(|it| Some((it, self.0.get(&it.name)?)));
        let each = versions.flat_map(|(version, names)| {
            let states = version.template.state_ids().skip(1);
            states
                .filter(|&it| names.contains(version.template.name(it)))
                .map(|it| (version.id, it))
        });
        each.collect()
    }
}
