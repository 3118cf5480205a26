//! What scenes need of a chart.

use fsm_runtime::TemplateOf;
use fsm_runtime::drive::Driver;
use fsm_runtime::save::{MachineSnapshot, Save};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Chart;
use crate::family::saved::SavedFamily;

/// A chart whose machines can be in a scene: a loaded one, or one whose data is `Clone`, `Serialize`
/// and `DeserializeOwned`.
pub trait Reflected: Chart<Body: Clone> {
    #[doc(hidden)]
    type Saved: Serialize + DeserializeOwned;

    /// What scenes call the chart.
    #[doc(hidden)]
    fn type_path() -> &'static str;

    #[doc(hidden)]
    fn save(
        body: &Self::Body,
        has_started: bool,
        family: Option<SavedFamily>,
    ) -> Result<Self::Saved, String>;

    #[doc(hidden)]
    fn restore(saved: Self::Saved) -> Result<(Self::Body, Option<SavedFamily>), String>;
}

impl<M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>> Reflected for M {
    type Saved = MachineSnapshot;

    fn type_path() -> &'static str {
        std::any::type_name::<M>()
    }

    fn save(
        machine: &M::Body,
        has_started: bool,
        family: Option<SavedFamily>,
    ) -> Result<MachineSnapshot, String> {
        if !has_started {
            return Err("a machine cannot be saved before it is inserted".into());
        }
        let mut snapshot = machine.snapshot().map_err(|error| error.to_string())?;
        family.iter().try_for_each(|it| snapshot.attach(it)).map_err(|error| error.to_string())?;
        Ok(snapshot)
    }

    fn restore(saved: MachineSnapshot) -> Result<(M::Body, Option<SavedFamily>), String> {
        let machine = <M as Save>::restore(&saved).map_err(|error| error.to_string())?;
        Ok((Driver::from_compiled(machine), saved.attached().map_err(|error| error.to_string())?))
    }
}
