//! Finding where two traces part.

use std::fmt;
use std::fmt::{Debug, Display};

use fsm_machine::EntityKey;

use super::name::MachineName;

/// A machine, and something that it did.
pub(crate) type MachineEvent<'a, E> = (MachineName<E>, &'a str);

/// The first place at which a replay differs from its recording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence<E = ()> {
    /// The runtime's tick.
    pub tick: u64,
    /// The first machine that did something else.
    pub machine: MachineName<E>,
    /// What it did at that point in the recording, if anything.
    pub recorded: Option<String>,
    /// What it did now, if anything.
    pub replayed: Option<String>,
}

impl<E: EntityKey> Divergence<E> {
    pub(crate) fn between(
        recorded: &[MachineEvent<'_, E>],
        replayed: &[MachineEvent<'_, E>],
        tick: u64,
    ) -> Option<Self> {
        let same = recorded.iter().zip(replayed).take_while(|(a, b)| a == b).count();
        let (recorded, replayed) = (&recorded[same..], &replayed[same..]);
        let next_of = |events_of: &[MachineEvent<'_, E>], machine: &MachineName<E>| {
            events_of.iter().find(|(doer, _)| doer == machine).map(|&(_, event)| event.to_owned())
        };
        let firsts = recorded.first().into_iter().chain(replayed.first());
        let suspects = firsts.map(|(machine, _)| Self {
            tick,
            machine: machine.clone(),
            recorded: next_of(recorded, machine),
            replayed: next_of(replayed, machine),
        });
        // Where one machine has an event more or less, the next in the other trace is innocent.
        suspects.min_by_key(|it| it.recorded == it.replayed)
    }
}

impl<E: Debug> Display for Divergence<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, machine, recorded, replayed } = self;
        write!(f, "the replay diverges at tick {tick}, in the {machine}: ")?;
        let quoted = |event: &Option<String>| {
            event.as_ref().map_or("nothing".to_owned(), |it| format!("`{it}`"))
        };
        if recorded == replayed {
            return write!(f, "{} comes in another order", quoted(recorded));
        }
        write!(f, "{} was recorded, and {} happened", quoted(recorded), quoted(replayed))
    }
}
