//! What a reload does with a machine's children.

use fsm_core::StateId;

use super::options::Reload;
use crate::drive::children::{ChildGroup, Children, is_alive};
use crate::drive::readable::Readable;
use crate::drive::view::StateView;

impl<K: Ord> Children<K> {
    /// Follows the owner onto a new version, in which it is newly in the states `entered`. Gives back the children of
    /// the states that it has not stayed in.
    pub fn reload(&mut self, reload: &Reload, entered: &[StateId], owner: StateView<'_>) -> Vec<K> {
        let find = |name: &str| owner.engine.labels().find_state(name);
        let mut dismissed = Vec::new();
        for group in std::mem::take(&mut self.groups) {
            let root = group.state.is_empty().then_some(StateId::ROOT);
            match root.or_else(|| reload.find_renamed(&group.state, find)) {
                Some(state) if is_alive(state, owner) && !entered.contains(&state) => {
                    self.merge(ChildGroup { state: owner.state_by_id(state).to_owned(), ..group });
                }
                _ => dismissed.extend(group.running),
            }
        }
        dismissed
    }
}
