//! Machines in scenes. To reflection a machine is opaque, and its serialized form is a snapshot.

use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use fsm_runtime::TemplateOf;
use fsm_runtime::drive::Driver;
use fsm_runtime::save::{MachineSnapshot, Save, SaveError};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Chart, GlobalMachine, StateMachine};

/// A chart whose machines can be in a scene: a loaded one, or one whose data is `Clone`, `Serialize`
/// and `DeserializeOwned`.
pub trait Reflected: Chart<Body: Clone> {
    #[doc(hidden)]
    type Saved: Serialize + de::DeserializeOwned;

    /// What scenes call the chart.
    #[doc(hidden)]
    fn type_path() -> &'static str;

    #[doc(hidden)]
    fn save(machine: &StateMachine<Self>) -> Result<Self::Saved, String>;

    #[doc(hidden)]
    fn restore(saved: Self::Saved) -> Result<StateMachine<Self>, String>;
}

impl<M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>> Reflected for M {
    type Saved = MachineSnapshot;

    fn type_path() -> &'static str {
        std::any::type_name::<M>()
    }

    fn save(machine: &StateMachine<M>) -> Result<MachineSnapshot, String> {
        let snapshot =
            machine.snapshot().ok_or("a machine cannot be saved before it is inserted")?;
        snapshot.map_err(|error| error.to_string())
    }

    fn restore(saved: MachineSnapshot) -> Result<StateMachine<M>, String> {
        <M as Save>::restore(&saved)
            .map(StateMachine::from_started)
            .map_err(|error| error.to_string())
    }
}

impl<M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>> StateMachine<M> {
    /// All that the machine remembers, once it has started. [`Save::restore`] and
    /// [`from_started`](Self::from_started) bring it back.
    #[must_use]
    pub fn snapshot(&self) -> Option<Result<MachineSnapshot, SaveError>> {
        self.status().map(|_| self.body.snapshot())
    }
}

#[cfg(feature = "asset")]
mod loaded {
    use bevy_asset::AssetPath;
    use fsm_runtime::save::MachineSnapshot;
    use serde::{Deserialize, Serialize};

    use super::Reflected;
    use crate::component::Phase;
    use crate::loaded::{Body, Source};
    use crate::{Loaded, StateMachine, Vocabulary};

    /// A machine that was still waiting for its template has no snapshot.
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Saved {
        asset: AssetPath<'static>,
        seed: Option<u64>,
        snapshot: Option<MachineSnapshot>,
    }

    impl<V: Vocabulary> Reflected for Loaded<V> {
        type Saved = Saved;

        fn type_path() -> &'static str {
            std::any::type_name::<V>()
        }

        fn save(StateMachine { body, .. }: &StateMachine<Self>) -> Result<Saved, String> {
            let asset = match &body.template {
                Source::Handle(handle) => {
                    handle.path().ok_or("this machine's template has no path")?
                }
                Source::Path(path) => path,
            };
            let running = body.machine.as_ref().map(|machine| machine.snapshot(&asset.to_string()));
            let running = running.transpose().map_err(|error| error.to_string())?;
            let snapshot = running.or_else(|| body.saved.as_deref().cloned());
            Ok(Saved { asset: asset.clone(), seed: body.seed, snapshot })
        }

        fn restore(Saved { asset, seed, snapshot }: Saved) -> Result<StateMachine<Self>, String> {
            let mut body = Body::new(Source::Path(Box::new(asset)));
            (body.seed, body.saved) = (seed, snapshot.map(Box::new));
            Ok(StateMachine::with_body(body, Phase::Unseeded))
        }
    }
}

macro_rules! saved {
    ($($owner:ident: $wrap:expr),*) => {$(
        impl<C: Reflected> Serialize for $owner<C> {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                C::save(self).map_err(ser::Error::custom)?.serialize(out)
            }
        }

        impl<'de, C: Reflected> Deserialize<'de> for $owner<C> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                C::restore(C::Saved::deserialize(input)?).map($wrap).map_err(de::Error::custom)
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
