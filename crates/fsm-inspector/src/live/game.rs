//! What the inspector needs of whoever owns machines.

use std::fmt::{self, Debug};

use fsm_core::{Cells, Status, View};
use fsm_machine::{Labels, Reload};
use fsm_template::Value;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The answer to an order for a machine that no longer runs.
pub const STOPPED: &str = "that machine has stopped";

/// A runtime, or a Bevy world. No call here runs a hook, but for those that change a machine.
#[expect(clippy::missing_errors_doc, reason = "an error is a sentence for the page")]
pub trait Game {
    /// The ticks so far.
    fn now(&self) -> u64;

    /// The number of machines. It is asked on every tick.
    fn count(&mut self) -> usize;

    /// Every version of a template that has machines.
    fn templates(&mut self) -> Vec<Template>;

    /// A template, with any Rust in it as text.
    fn source(&mut self, template: u64) -> Option<Value>;

    /// Shows each machine of a template, always in the same order.
    fn each(&mut self, template: u64, visit: &mut dyn FnMut(Machine<'_>));

    /// Shows one machine, if it is there.
    fn one(&mut self, key: Key, visit: &mut dyn FnMut(Machine<'_>));

    /// Sends a signal and tells whether a transition took it, or cancels the machine if there is no signal.
    fn send(&mut self, key: Key, signal: Option<&str>) -> Result<bool, String>;

    /// Moves the machines of a template onto a version that has just been saved.
    fn reload(&mut self, saved: Saved) -> Result<(), String>;
}

/// A template that the page has saved.
#[derive(Debug)]
pub struct Saved {
    /// Its [`Template::name`].
    pub name: String,
    /// The new version.
    pub template: Value,
    /// The old and the new name of each state that was renamed.
    pub(crate) renames: Vec<(String, String)>,
}

impl Saved {
    /// The game's way to reload, with the states that the page has renamed.
    pub fn with_renames(&self, reload: Reload) -> Reload {
        self.renames.iter().fold(reload, |reload, (old, new)| reload.rename_state(old, new))
    }
}

/// One version of a template.
#[derive(Debug)]
pub struct Template {
    /// Another version has another.
    pub id: u64,
    /// Its address, or the name of its type.
    pub name: String,
    /// The number of its machines.
    pub machines: usize,
}

/// Which machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// Its [`Template::id`].
    pub template: u64,
    /// Its [`Machine::id`].
    pub machine: u64,
}

/// A machine, for the length of a look.
pub struct Machine<'a> {
    /// It stays the same through a reload, and is only used again by one that replaces it.
    pub id: u64,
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
    pub fn new(view: &'a fsm_machine::drive::StateView<'_>) -> Self {
        use fsm_machine::drive::Readable;
        let View { shape, cells, now } = view.by_id();
        let (status, labels) = (view.status(), view.engine().labels());
        let view = View { shape, cells: cells as _, now };
        Self { id: 0, name: "", entity: None, view, status, is_suspended: false, labels }
    }

    pub(super) fn title(&self) -> String {
        match self.entity {
            Some(entity) if self.name.is_empty() => format!("{entity:?}"),
            Some(entity) => format!("{} of {entity:?}", self.name),
            None => self.name.to_owned(),
        }
    }
}

impl Debug for Machine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Machine").field(&self.title()).finish()
    }
}

/// An id, which goes to the page as text because its numbers have only 53 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Id(pub(crate) u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map(Self).map_err(de::Error::custom)
    }
}
