//! Machines in scenes. To reflection a machine is opaque, and its serialized form is a snapshot.

use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use fsm_runtime::TemplateOf;
use fsm_runtime::drive::Driver;
use fsm_runtime::save::{MachineSnapshot, Save, SaveError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::component::Phase;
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
    /// A loaded machine starts once its template is there.
    fn restored(body: C::Body) -> Self {
        let phase = if C::machine(&body).is_some() { Phase::Started } else { Phase::Unseeded };
        Self::with_body(body, phase)
    }
}

macro_rules! saved {
    ($($owner:ident: $wrap:expr),*) => {$(
        impl<C: Reflected> Serialize for $owner<C> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let saved = C::save(&self.body, self.phase == Phase::Started, self.family().map(Into::into));
                saved.map_err(ser::Error::custom)?.serialize(out)
            }
        }

        impl<'de, C: Reflected> Deserialize<'de> for $owner<C> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let (body, family) = C::restore(C::Saved::deserialize(input)?).map_err(de::Error::custom)?;
                let family = family.map(TryInto::try_into).transpose().map_err(de::Error::custom)?;
                Ok($wrap(StateMachine::restored(body).with_family(family)))
            }
        }

        impl<C: Reflected> TypePath for $owner<C> {
            fn type_path() -> &'static str {
                static PATHS: GenericTypePathCell = GenericTypePathCell::new();
                let path = || format!("fsm_bevy::{}<{}>", stringify!($owner), C::type_path());
                PATHS.get_or_insert::<Self, _>(path)
            }

            fn short_type_path() -> &'static str {
                Self::type_path().trim_start_matches("fsm_bevy::")
            }
        }
    )*};
}

saved!(StateMachine: std::convert::identity, GlobalMachine: GlobalMachine);
