//! Letting the one machine that gets a signal take its payload.

use std::any::Any;
use std::cell::{Cell, OnceCell};

use fsm_core::Number;

use super::{PayloadPlace, Queued, Signal};

/// Lends a signal to a call that delivers it to one machine, which may then take its payload.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn hand_over<T>(signal: impl Signal, deliver: impl FnOnce(&dyn Signal) -> T) -> T {
    signal.hand_over(deliver)
}

/// The same, for a type of which some signals are `is_movable`: a machine may want to own their payload.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn hand_over_if<T>(
    is_movable: bool,
    signal: impl Signal,
    deliver: impl FnOnce(&dyn Signal) -> T,
) -> T {
    let (lent, handed);
    deliver(if is_movable {
        handed = Handed { untouched: Cell::new(Some(signal)), lent: OnceCell::new() };
        &handed
    } else {
        lent = signal;
        &lent
    })
}

/// A signal whose payload can be taken until anything else has been asked of it.
struct Handed<S> {
    untouched: Cell<Option<S>>,
    lent: OnceCell<S>,
}

impl<S> Handed<S> {
    fn lend(&self) -> &S {
        self.lent.get_or_init(|| {
            self.untouched.take().expect("nothing asks after a payload that it took")
        })
    }
}

impl<S: Signal> Signal for Handed<S> {
    fn name(&self) -> &str {
        self.lend().name()
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.lend().payload()
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        self.lend().each_field(tell);
    }

    fn bare_name(&self) -> Option<&str> {
        self.lend().bare_name()
    }

    fn is_opaque(&self) -> bool {
        self.lend().is_opaque()
    }

    fn enum_name(&self) -> Option<&'static str> {
        self.lend().enum_name()
    }

    fn try_clone(&self) -> Option<Queued> {
        self.lend().try_clone()
    }

    fn give_payload(&self, place: &mut dyn PayloadPlace) {
        self.untouched.set(self.untouched.take().and_then(|it| it.move_payload(place)));
    }

    fn into_queued(self) -> Queued {
        unreachable!("it is only ever lent")
    }
}
