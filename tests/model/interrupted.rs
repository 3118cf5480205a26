//! A player that something is done to between its calls.

use fsm_runtime::Status;

use crate::chart::Value;
use crate::play::{Player, Position};
use crate::recorder::Recorder;
use crate::script::Sent;

/// A player, and what is done to it before each call.
pub(crate) struct Interrupted<P, F: FnMut(&mut P, &mut Recorder)>(pub(crate) P, pub(crate) F);

impl<P, F: FnMut(&mut P, &mut Recorder)> Interrupted<P, F> {
    fn interrupted(&mut self, host: &mut Recorder) -> &mut P {
        (self.1)(&mut self.0, host);
        &mut self.0
    }
}

impl<P: Player, F: FnMut(&mut P, &mut Recorder)> Player for Interrupted<P, F> {
    fn tick(&mut self, host: &mut Recorder) {
        self.interrupted(host).tick(host);
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        self.interrupted(host).advance(ticks, host);
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        self.interrupted(host).go_to(state, host);
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.interrupted(host).emit(signal, host)
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.interrupted(host).can(signal, host)
    }

    fn set(&mut self, name: &str, value: Value, host: &mut Recorder) {
        self.interrupted(host).set(name, value, host);
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        self.interrupted(host).cancel(host)
    }

    fn status(&self) -> Status {
        self.0.status()
    }

    fn position(&self) -> Option<Position> {
        self.0.position()
    }
}
