//! Serializing the component and the resource.

use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use fsm_runtime::TemplateOf;
use fsm_runtime::drive::Driver;
use fsm_runtime::save::{MachineSnapshot, Save, SaveError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::reflected::{SavedNotes, Unstarted, invalid};
use crate::component::Phase;
use crate::run::dropped::Uncancelled;
use crate::{Chart, GlobalMachine, Reflected, StateMachine};

impl<M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>> StateMachine<M> {
    /// All that the machine remembers, once it has started. [`Save::restore`] and
    /// [`from_started`](Self::from_started) bring it back.
    #[must_use]
    pub fn snapshot(&self) -> Option<Result<MachineSnapshot, SaveError>> {
        self.status().map(|_| self.body.snapshot())
    }
}

impl<C: Reflected> StateMachine<C> {
    /// A scene that is never serialized holds such clones.
    pub(crate) fn clone_for_scene(&self) -> Self {
        let mut clone = self.clone();
        clone.notes_mut().is_from_scene = true;
        clone
    }

    fn saved(&self) -> Result<C::Saved, SaveError> {
        let inbox = self.notes.as_ref().map(|it| it.inbox.signals());
        let waiting = inbox.iter().flat_map(|it| it.iter()).map(C::save_signal);
        let has_started = self.phase == Phase::Started || C::is_being_restored(&self.body);
        let notes = SavedNotes {
            number: self.number,
            unstarted: (!has_started)
                .then_some(Unstarted { has_seed: self.phase == Phase::Seeded }),
            family: self.family().map(Into::into),
            waiting: waiting.collect::<Result<_, _>>()?,
        };
        C::save(&self.body, &notes)
    }

    /// A loaded machine carries on once its template is there.
    fn restored(saved: C::Saved) -> Result<Self, SaveError> {
        let (body, SavedNotes { number, unstarted, family, waiting }) = C::restore(saved)?;
        let phase = match unstarted {
            None if C::machine(&body).is_some() => Phase::Started,
            Some(Unstarted { has_seed: true }) => Phase::Seeded,
            _ => Phase::Unseeded,
        };
        let mut machine = Self::with_body(body, phase);
        machine.number = number;
        let notes = machine.notes_mut();
        notes.is_from_scene = true;
        notes.family = family.map(TryInto::try_into).transpose().map_err(invalid)?;
        *notes.inbox.signals() = waiting.iter().map(C::restore_signal).collect::<Result<_, _>>()?;
        Ok(machine)
    }
}

impl<C: Reflected> GlobalMachine<C> {
    pub(crate) fn clone_for_scene(&self) -> Self {
        Self(self.0.clone_for_scene())
    }
}

macro_rules! saved {
    ($($component:ident: $wrap:expr),*) => {$(
        impl<C: Reflected> Serialize for $component<C> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.saved().map_err(ser::Error::custom)?.serialize(out)
            }
        }

        impl<'de, C: Reflected> Deserialize<'de> for $component<C> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                StateMachine::restored(C::Saved::deserialize(input)?).map($wrap).map_err(de::Error::custom)
            }
        }
    )*};
}

macro_rules! named {
    ($($component:ident),*) => {$(
        impl<C: Reflected> TypePath for $component<C> {
            fn type_path() -> &'static str {
                static PATHS: GenericTypePathCell = GenericTypePathCell::new();
                let path = || format!("fsm_bevy::{}<{}>", stringify!($component), C::type_path());
                PATHS.get_or_insert::<Self, _>(path)
            }

            fn short_type_path() -> &'static str {
                Self::type_path().trim_start_matches("fsm_bevy::")
            }
        }
    )*};
}

saved!(StateMachine: std::convert::identity, GlobalMachine: GlobalMachine);
named!(StateMachine, GlobalMachine, Uncancelled);
