//! What the inspector needs of whoever owns machines.

use fsm_core::Number;
use fsm_machine::{NamedSignal, Reload};
use fsm_template::Value;
use serde::{Deserialize, Serialize};

use super::id::as_text;
use crate::Machine;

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

    /// A machine's owner and its children.
    fn family(&mut self, key: Key) -> Family;

    /// Changes a machine, and tells whether that was taken. A signal may not be.
    fn change(&mut self, key: Key, change: Change) -> Result<bool, String>;

    /// Moves the machines of a template onto a version that has just been saved.
    fn reload(&mut self, saved: &Saved) -> Result<(), String>;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    /// Its [`Template::id`].
    #[serde(with = "as_text")]
    pub template: u64,
    /// Its [`Machine::id`].
    #[serde(with = "as_text")]
    pub machine: u128,
}

/// The machine that owns one, and those that it owns.
#[derive(Debug, Default)]
#[expect(missing_docs, reason = "the type says it all")]
pub struct Family {
    pub owner: Option<Key>,
    pub children: Vec<Key>,
}

/// What the page does to one machine.
#[derive(Clone, Debug)]
pub enum Change {
    /// Sends a signal.
    Emit(NamedSignal),
    /// Sets one of the template's variables.
    Set(String, Number),
    /// Cancels it.
    Cancel,
}
