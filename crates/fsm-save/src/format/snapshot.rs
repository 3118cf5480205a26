//! The format of snapshots.

use std::num::NonZeroU32;

use fsm_core::{Identity, Number};
use fsm_template::{Value, snbt};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::number::{KeptNumber, SavedNumber};
use super::old_templates;
use super::versioned::{Field, records};
use crate::datum::Datum;
use crate::error::SaveError;

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u32 = 2;

records! {
    /// One machine, without its name and its entity.
    ///
    /// ```
    /// # use fsm_runtime::{Runtime, fsm};
    /// # fsm! { Door for () { initial: Shut, endless: true, states: [
    /// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
    /// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
    /// # ] } }
    /// use fsm_runtime::save::Save;
    ///
    /// let snapshot = Door::start(&mut ()).snapshot()?;
    ///
    /// let mut runtime = Runtime::<()>::new();
    /// runtime.register(Door::TEMPLATE);
    /// runtime.restore_machine("gate", &snapshot)?;
    /// assert_eq!(runtime.machine("gate")?.state(), "Shut");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct MachineSnapshot {
        version: Version,
        template: String,
        machine: SavedMachine;
        source: Source,
        attachment @ 2: Option<Datum>,
    }

    /// The machines of one entity, with their names but without the entity.
    ///
    /// ```
    /// # use fsm_runtime::{Runtime, fsm};
    /// # fsm! { Door for () { initial: Shut, endless: true, states: [
    /// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
    /// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
    /// # ] } }
    /// let mut runtime = Runtime::<(), u32>::new();
    /// runtime.init_as(7, "door", Door::TEMPLATE, &mut ())?;
    /// let snapshot = runtime.snapshot_entity(&7)?;
    /// runtime.remove_entity(&7);
    ///
    /// runtime.restore_entity(8, &snapshot)?;
    /// assert!(runtime.contains((8, "door")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct EntitySnapshot {
        version: Version,
        machines: Vec<NamedMachine>;
    }

    /// A whole runtime's machines and time.
    ///
    /// It goes through any serde format. It holds no bindings and no stored templates, so set a runtime
    /// up before restoring into it.
    ///
    /// ```
    /// # use fsm_runtime::{Runtime, fsm};
    /// # fsm! { Door for () { initial: Shut, endless: true, states: [
    /// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
    /// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
    /// # ] } }
    /// let mut runtime = Runtime::<()>::new();
    /// runtime.init("door", Door::TEMPLATE, &mut ())?;
    /// runtime.emit("door", DoorSignal::Push, &mut ())?;
    /// let snapshot = runtime.snapshot()?;
    ///
    /// let mut later = Runtime::<()>::new();
    /// later.register(Door::TEMPLATE);
    /// later.restore(&snapshot)?;
    /// assert_eq!(later.machine("door")?.state(), "Open");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct Snapshot {
        version: Version,
        tick: u64,
        seed: i64,
        /// How many machines have been started.
        started: u64,
        /// How many pools there have been.
        generation: u32,
        pools: Vec<SavedPool>;
        /// The places that no pool has.
        vacant: Vec<u32>,
        periods: Vec<SavedPeriod>,
    }

    #[doc(hidden)]
    pub struct NamedMachine {
        name: String,
        template: String,
        machine: SavedMachine;
        source: Source,
        /// Whether it is the child of a machine on the same entity.
        owned @ 2: bool,
    }

    #[doc(hidden)]
    pub struct SavedPool {
        template: String,
        place: u32,
        generation: u32,
        machines: Vec<PooledMachine>;
        /// The last is used first. One of generation 0 is worn out.
        free: Vec<FreeSlot>,
        /// How many slots it has given up. The others keep their numbers.
        dropped @ 2: u32,
        retired: bool,
        source: Source,
        /// Every state of its template, so that a migration can be told that it names none.
        state_names @ 2: Vec<String>,
    }

    #[doc(hidden)]
    pub struct PooledMachine {
        name: String,
        slot: u32,
        generation: u32,
        machine: SavedMachine;
        entity: Option<Datum>,
        /// Whether it is a child. One that no state lists is cancelled.
        owned @ 2: bool,
    }

    #[doc(hidden)]
    pub struct FreeSlot {
        slot: u32,
        generation: u32;
    }

    #[doc(hidden)]
    pub struct SavedPeriod {
        template: String,
        period: NonZeroU32;
    }

    /// It has the same fields in every version, because a recorded call reads one without knowing which that is.
    #[derive(Default)]
    #[doc(hidden)]
    pub struct SavedMachine {
        states: Vec<SavedState>;
        /// The paused states, oldest first.
        stack: Vec<Vec<SavedState>>,
        history: Vec<SavedHistory>,
        samples: Vec<SavedSamples>,
        random: Option<i64>,
        behaviors: Vec<SavedTree>,
        data: Option<Datum>,
        state_data: Vec<SavedData>,
        suspended: bool,
        stopped: Option<Stop>,
    }

    /// One without a name is the template itself.
    #[derive(Default)]
    #[doc(hidden)]
    pub struct SavedState {
        ;
        name: Option<String>,
        leaf: bool,
        ticks: u64,
        spent: Vec<bool>,
        repeats: Vec<u64>,
        delays: Vec<u64>,
        /// One for each value of those three lists, in turn.
        ids @ 2: Vec<Id>,
        done @ 2: Done,
        ending @ 2: Option<Ending>,
        vars @ 2: Vec<SavedValue>,
        /// Only the template has these: the signals that `defer` keeps, oldest first.
        kept @ 2: Vec<SavedSignal>,
        /// Likewise, whether the host has set a variable since `always` was last tried.
        unsettled @ 2: bool,
        children @ 2: Option<SavedChildren>,
    }

    /// The machines that a state owns. One that the save lacks has ended.
    #[doc(hidden)]
    pub struct SavedChildren {
        ;
        running: Vec<SavedChild>,
        /// How many have ended without the state being told.
        untold: u32,
    }

    #[doc(hidden)]
    pub struct SavedChild {
        name: String;
        /// Unless it is that of its owner.
        entity: Option<Datum>,
    }

    /// A variable, or a field of a signal that is sent.
    #[doc(hidden)]
    pub struct SavedValue {
        name: String,
        value: SavedNumber;
    }

    #[doc(hidden)]
    pub struct KeptField {
        name: String,
        value: KeptNumber;
    }

    #[doc(hidden)]
    pub struct SavedSignal {
        name: String;
        fields: Vec<KeptField>,
        /// The ticks since it was kept.
        ticks: u64,
        /// The ticks for which it is kept in all.
        expiry: Option<NonZeroU32>,
    }

    #[doc(hidden)]
    pub struct SavedHistory {
        state: String;
        remembers: Vec<String>,
    }

    #[doc(hidden)]
    pub struct SavedSamples {
        values: Vec<bool>;
        state: Option<String>,
        ids @ 2: Vec<Id>,
    }

    #[doc(hidden)]
    pub struct SavedTree {
        state: String,
        outline: u32,
        nodes: Vec<SavedNode>;
    }

    #[doc(hidden)]
    pub struct SavedNode {
        place: u32;
        running: bool,
        ticks: Option<u64>,
        words: Vec<i64>,
        id @ 2: Id,
        kind @ 2: u32,
        depth @ 2: u32,
        told @ 2: bool,
    }

    #[doc(hidden)]
    pub struct SavedData {
        state: String,
        data: Datum;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Stop {
    Ended,
    Cancelled,
    QueueOverflow,
    StepLimit,
    NoRuntime,
    InvariantViolated,
    NoRoom,
}

impl Field for Stop {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Ending {
    Success,
    Failure,
}

impl Field for Ending {}

/// An [`Identity`], in hexadecimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[doc(hidden)]
pub struct Id(pub Identity);

impl Field for Id {}

impl From<Id> for String {
    fn from(Id(Identity(hashes)): Id) -> Self {
        format!("{hashes:x}")
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let hashes =
            u128::from_str_radix(&text, 16).map_err(|_| "an id is at most 32 hexadecimal digits");
        hashes.map(|hashes| Self(Identity(hashes)))
    }
}

/// The `done` transitions that a complete state has already tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct Done(pub Option<Id>);

/// Version 1 does not say, so any state may have tried some.
impl Field for Done {
    fn upgrade(&mut self) {
        self.0.get_or_insert_default();
    }
}

/// It comes first, so that a newer save is refused for being that, and an older one is read as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct Version(u32);

impl Version {
    pub const CURRENT: Self = Self(VERSION);
}

impl Field for Version {
    fn version(&self) -> Option<u32> {
        Some(self.0)
    }

    fn upgrade(&mut self) {
        *self = Self::CURRENT;
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match u32::deserialize(input)? {
            version @ 1..=VERSION => Ok(Self(version)),
            other => Err(de::Error::custom(format!(
                "the save has version {other} of the format, and this build reads versions 1 to {VERSION}"
            ))),
        }
    }
}

/// A value as SNBT, in pieces that each fit a string of binary NBT. It may be absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct Source(Vec<String>);

/// One that cannot be parsed is left for restoring to refuse.
impl Field for Source {
    fn upgrade(&mut self) {
        let Ok(old) = self.parse() else { return };
        let mut new = old.clone();
        old_templates::upgrade(&mut new);
        if new != old {
            *self = Self::of(&new);
        }
    }
}

impl Source {
    pub fn of(value: &Value) -> Self {
        let text: Vec<_> = value.to_string().chars().collect();
        Self(text.chunks(10_000).map(String::from_iter).collect())
    }

    #[must_use]
    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    #[doc(hidden)]
    pub fn parse(&self) -> Result<Value, SaveError> {
        snbt::parse("the saved template", self.0.concat()).map_err(SaveError::invalid)
    }
}

impl MachineSnapshot {
    /// That of a machine on its own, or the error placed in its template.
    #[doc(hidden)]
    pub fn of(template: &str, machine: Result<SavedMachine, SaveError>) -> Result<Self, SaveError> {
        Ok(Self::new(template, machine.map_err(|error| error.in_template(template))?))
    }

    fn new(template: &str, machine: SavedMachine) -> Self {
        Self {
            version: Version::CURRENT,
            template: template.to_owned(),
            machine,
            source: Source::default(),
            attachment: None,
        }
    }

    /// That of a machine which is yet to start. It is in no state, and has only start values for the template's variables.
    #[doc(hidden)]
    pub fn unstarted<'a>(template: &str, values: impl Iterator<Item = (&'a str, Number)>) -> Self {
        let saved = |(name, value): (&str, _)| SavedValue {
            name: name.to_owned(),
            value: SavedNumber(value),
        };
        let root = SavedState { vars: values.map(saved).collect(), ..SavedState::default() };
        Self::new(template, SavedMachine { states: vec![root], ..SavedMachine::default() })
    }

    /// Those that it was made [`unstarted`](Self::unstarted) with.
    #[doc(hidden)]
    pub fn start_values(&self) -> impl Iterator<Item = (&str, Number)> {
        self.machine.states.iter().flat_map(|it| &it.vars).map(|it| (&*it.name, it.value.0))
    }

    /// Adds what an owner of your own keeps about the machine, such as its children. Restoring ignores it.
    ///
    /// # Errors
    ///
    /// If it cannot be serialized.
    pub fn attach(&mut self, attachment: &impl Serialize) -> Result<(), SaveError> {
        Datum::of(attachment).map(|datum| self.attachment = Some(datum))
    }

    /// What has been [attached](Self::attach).
    ///
    /// # Errors
    ///
    /// If it is no `T`.
    pub fn attached<T: de::DeserializeOwned>(&self) -> Result<Option<T>, SaveError> {
        self.attachment.as_ref().map(Datum::read).transpose()
    }

    /// Its template's address, or the name of its type.
    #[must_use]
    pub fn template(&self) -> &str {
        &self.template
    }
}

impl EntitySnapshot {
    /// The names of the machines.
    #[must_use]
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.machines.iter().map(|machine| machine.name.as_str())
    }
}

impl Snapshot {
    /// The tick at which it was taken.
    #[must_use]
    pub fn now(&self) -> u64 {
        self.tick
    }
}
