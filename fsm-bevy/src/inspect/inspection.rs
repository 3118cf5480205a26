//! What systems know of the inspector.

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use fsm_inspector::{Attachment, Key, Recorder};
use fsm_runtime::HookError;
use fsm_runtime::drive::{Crossings, Driver, Input, Outcome};

use super::catalog::{Catalog, machine_id};
use super::pace::Pace;
use crate::Params;
use crate::chart::takes::Takes;

/// The resource of an [`InspectorPlugin`](crate::InspectorPlugin) that is listening.
#[derive(Resource, Debug)]
pub struct Inspection {
    url: String,
    recorder: Recorder,
    pub(super) pace: Pace,
}

impl Inspection {
    pub(super) fn new(attachment: &Attachment) -> Self {
        let (url, recorder) = (attachment.url().to_owned(), attachment.recorder().clone());
        Self { url, recorder, pace: Pace::default() }
    }

    /// The address of the page, with its token.
    #[must_use]
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether the page has paused the machines. It stays so through a step.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.pace.is_paused
    }

    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_on()
    }

    /// Makes a call, and takes notes of it.
    pub(crate) fn call<C: Takes<P>, P: SystemParam + 'static>(
        &self,
        machine: &mut Driver<C::Engine>,
        input: Input<'_, dyn fsm_runtime::Signal + '_>,
        context: &mut SystemParamItem<'_, '_, P>,
        (holder, entity): (Entity, Entity),
        requests: Option<fsm_runtime::drive::Requests<'_, Entity>>,
        crossings: &mut Crossings,
    ) -> Outcome<HookError> {
        let key = Key { template: C::Catalog::id(machine), machine: machine_id::<C>(holder) };
        if input.is_beginning() {
            self.recorder.note_start(key);
        }
        machine.call_observed::<Params<P>, _>(
            input,
            context,
            &entity,
            requests,
            crossings,
            |now, shape, seen| {
                self.recorder.note(key, (self.pace.now, now), shape, seen);
            },
        )
    }
}

/// A run condition, so that your systems can wait with the machines:
/// `.run_if(not(inspector_is_paused))`. It is false if there is no inspector.
#[must_use]
pub fn inspector_is_paused(inspection: Option<Res<'_, Inspection>>) -> bool {
    inspection.is_some_and(|it| it.is_paused())
}
