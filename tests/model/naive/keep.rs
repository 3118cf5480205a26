//! Signals that wait.

use fsm_runtime::{Fault, STEP_LIMIT};

use super::Model;
use crate::chart::{Deferral, Id};
use crate::recorder::Recorder;
use crate::script::Sent;

pub(super) struct Kept<'a> {
    pub(super) signal: Sent<'a>,
    /// The tick after whose offers it is dropped.
    pub(super) last_tick: Option<u64>,
}

impl<'a> Model<'a> {
    pub(super) fn deferral(&self, id: Id, signal: &str) -> Option<&'a Deferral> {
        self.chart[id].deferrals.iter().find(|it| it.signal == signal)
    }

    /// Tells whether there was room.
    pub(super) fn keep(&mut self, signal: Sent<'_>, terms: &Deferral) -> bool {
        let is_same = |it: &Kept<'_>| it.signal.name == signal.name;
        while self.kept.iter().filter(|it| is_same(it)).count() >= terms.room.unwrap_or(1) {
            if terms.expiry.is_none() {
                return false;
            }
            self.kept.remove(self.kept.iter().position(is_same).unwrap());
        }
        let last_tick = terms.expiry.map(|ticks| self.now + ticks);
        self.kept
            .push(Kept { signal: Sent { name: terms.signal, damage: signal.damage }, last_tick });
        true
    }

    pub(super) fn offer_kept(&mut self, host: &Recorder) {
        let (mut place, mut taken) = (0, 0);
        while let Some(signal) =
            self.kept.get(place).map(|it| it.signal).filter(|_| self.status.is_running())
        {
            let (chosen, stop) = self.select_for_signal(signal, host);
            let mut paused = self.stack.iter().flatten();
            if !chosen.is_empty() {
                self.kept.remove(place);
                self.step(&chosen, host);
                self.settle(host);
                (place, taken) = (0, taken + 1);
                if taken > STEP_LIMIT {
                    self.fail(Fault::StepLimit);
                }
            } else if stop.is_some() || paused.any(|&id| self.deferral(id, signal.name).is_some()) {
                place += 1;
            } else {
                self.kept.remove(place);
            }
        }
    }
}
