//! A machine of either engine, as the inspector reads it.

use std::fmt::{self, Debug};

use fsm_core::{Cells, Status, View};
use fsm_machine::Labels;
use fsm_machine::drive::{Readable, StateView};

/// A machine, for the length of a look.
pub struct Machine<'a> {
    /// No other machine of the game has it. It stays the same through a reload, and is only used again by one that replaces it.
    pub id: u128,
    /// Its name, which may be empty.
    pub name: &'a str,
    /// Its entity, unless it is global.
    pub entity: Option<&'a dyn Debug>,
    /// Its configuration.
    pub view: View<'a, dyn Cells + 'a>,
    /// Whether it runs.
    pub status: Status,
    /// Whether its time stands still.
    pub is_suspended: bool,
    /// The names of its variables and signals, and the delays that are Rust constants.
    pub labels: &'a dyn Labels,
}

impl<'a> Machine<'a> {
    /// Any machine of either engine, with no name and no entity.
    #[must_use]
    pub fn new(view: &'a StateView<'_>) -> Self {
        let View { shape, cells, now } = view.by_id();
        let (status, labels) = (view.status(), view.engine().labels());
        let view = View { shape, cells: cells as _, now };
        Self { id: 0, name: "", entity: None, view, status, is_suspended: false, labels }
    }

    pub(crate) fn title(&self) -> String {
        match self.entity {
            Some(entity) if self.name.is_empty() => format!("{entity:?}"),
            Some(entity) => format!("{} of {entity:?}", self.name),
            None => self.name.to_owned(),
        }
    }

    /// The names of its active leaves.
    pub(crate) fn leaf_names(&self) -> String {
        self.view.leaves().map(|it| self.labels.state_name(it)).collect::<Vec<_>>().join(", ")
    }
}

impl Debug for Machine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Machine").field(&self.title()).finish()
    }
}
