//! What scenes need of a chart.

use fsm_runtime::TemplateOf;
use fsm_runtime::drive::Driver;
use fsm_runtime::save::{MachineSnapshot, Save};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Chart;

/// A chart whose machines can be in a scene: a loaded one, or one whose data is `Clone`, `Serialize`
/// and `DeserializeOwned`.
pub trait Reflected: Chart<Body: Clone> {
    #[doc(hidden)]
    type Saved: Serialize + DeserializeOwned;

    /// What scenes call the chart.
    #[doc(hidden)]
    fn type_path() -> &'static str;

    #[doc(hidden)]
    fn save(body: &Self::Body, has_started: bool) -> Result<Self::Saved, String>;

    #[doc(hidden)]
    fn restore(saved: Self::Saved) -> Result<Self::Body, String>;
}

impl<M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>> Reflected for M {
    type Saved = MachineSnapshot;

    fn type_path() -> &'static str {
        std::any::type_name::<M>()
    }

    fn save(machine: &M::Body, has_started: bool) -> Result<MachineSnapshot, String> {
        if !has_started {
            return Err("a machine cannot be saved before it is inserted".into());
        }
        machine.snapshot().map_err(|error| error.to_string())
    }

    fn restore(saved: MachineSnapshot) -> Result<M::Body, String> {
        <M as Save>::restore(&saved).map(Driver::from_compiled).map_err(|error| error.to_string())
    }
}
