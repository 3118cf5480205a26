//! A context whose answers depend only on a seed and the time, and which writes down what it is asked.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use fsm_runtime::behavior::NodeEvent;
use fsm_runtime::{Bindings, EntityKey, Progress};

#[derive(Default)]
pub(crate) struct Script {
    pub(crate) seed: u64,
    pub(crate) time: u64,
    log: Arc<Mutex<Vec<String>>>,
}

impl Script {
    pub(crate) fn bindings<E: EntityKey>() -> Bindings<Self, E> {
        let mut bindings = Bindings::<Self, E>::new();
        bindings
            .command_with("act", |cx, number: &u32| cx.act(*number))
            .command_with("note", |cx, text: &String| cx.note(text))
            .predicate_with("is", |cx, number: &u32| cx.is(*number))
            .input_with("read", |cx, number: &u32| cx.read(*number));
        bindings
    }

    pub(crate) fn note(&self, text: &str) {
        self.log.lock().unwrap().push(text.into());
    }

    pub(crate) fn act(&self, number: u32) -> Progress {
        match self.ask("act", number, 1).u8(..10) {
            0 => Progress::Failure,
            1..=3 => Progress::Success,
            _ => Progress::Running,
        }
    }

    pub(crate) fn is(&self, number: u32) -> bool {
        self.ask("is", number, 7).bool()
    }

    pub(crate) fn read(&self, number: u32) -> f32 {
        f32::from(self.ask("read", number, 3).u8(..=4)) / 4.0
    }

    pub(crate) fn observer(&self) -> impl FnMut(NodeEvent<'_>) + Send + Sync + use<> {
        let log = Arc::clone(&self.log);
        move |event| log.lock().unwrap().push(event.to_string())
    }

    pub(crate) fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    /// An answer stays the same for `lasts` lines of a play.
    fn ask(&self, verb: &str, number: u32, lasts: u64) -> Rng {
        self.note(&format!("{verb} {number}"));
        let spell = (self.time + u64::from(number)) / lasts;
        Rng::with_seed(self.seed << 40 ^ u64::from(number) << 20 ^ spell).fork()
    }
}
