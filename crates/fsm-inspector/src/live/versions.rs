//! The templates that the page has looked at, checked once each.

use std::collections::VecDeque;

use fsm_template::ast::Template;
use fsm_template::{Diagnostics, Dialect, check};

use super::Game;

/// Those that no machine runs any more are kept for their transitions in logs, up to this many in all.
const KEPT: usize = 64;

#[derive(Debug)]
pub(super) struct Version {
    pub(super) id: u64,
    pub(super) name: String,
    pub(super) template: Template,
}

/// The oldest comes first.
#[derive(Debug, Default)]
pub(super) struct Versions(VecDeque<Version>);

impl Versions {
    /// Takes in each of the game's templates that `is_wanted` picks.
    pub(super) fn learn(
        &mut self,
        game: &mut dyn Game,
        is_wanted: impl Fn(&super::Template) -> bool,
    ) {
        let listed = game.templates();
        for it in listed.iter().filter(|it| is_wanted(it)) {
            if self.get(it.id).is_none()
                && let Some(source) = game.source(it.id)
            {
                let template = check(&source, Dialect::default(), &mut Diagnostics::default());
                self.0.push_back(Version { id: it.id, name: it.name.clone(), template });
            }
        }
        let unused = self.0.iter().position(|version| listed.iter().all(|it| it.id != version.id));
        unused.filter(|_| self.0.len() > KEPT).map(|oldest| self.0.remove(oldest));
    }

    pub(super) fn get(&self, id: u64) -> Option<&Version> {
        self.iter().find(|it| it.id == id)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Version> {
        self.0.iter()
    }
}
