//! What systems know of the inspector.

use bevy_ecs::prelude::*;
use fsm_inspector::{Attachment, Key, Recorder};
use fsm_runtime::__private::{Input, Seen, Shape};
use fsm_runtime::embedded::Embedded;

use super::Catalog;
use super::pace::Pace;
use crate::Chart;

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

    /// Takes notes of the call that is about to be made.
    pub(crate) fn listener<'a, C: Chart>(
        &'a self,
        entity: Entity,
        machine: &Embedded<C::Guest>,
        input: &Input<'_, C::Signal>,
    ) -> impl FnMut(u64, Shape<'_>, Seen<'_>) + use<'a, C> {
        let key = Key { template: C::Catalog::id(machine), machine: entity.to_bits() };
        if matches!(input, Input::Start | Input::Placed(_)) {
            self.recorder.note_start(key);
        }
        move |now, shape, seen| self.recorder.note(key, (self.pace.now, now), shape, seen)
    }
}

/// A run condition, so that your systems can wait with the machines:
/// `.run_if(not(inspector_is_paused))`. It is false if there is no inspector.
#[must_use]
pub fn inspector_is_paused(inspection: Option<Res<'_, Inspection>>) -> bool {
    inspection.is_some_and(|it| it.is_paused())
}
