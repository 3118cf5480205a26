//! What went wrong besides the error of a call.

use std::fmt;
use std::fmt::{Debug, Display};

use super::Error;
use super::name::MachineName;

/// Something that went wrong in a machine, or with a request that one of its hooks made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure<E = ()> {
    /// The machine.
    pub machine: MachineName<E>,
    /// The runtime's tick.
    pub tick: u64,
    /// What went wrong.
    pub error: Error<E>,
}

impl<E: Debug> Display for Failure<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, {}: {}", self.tick, self.machine, self.error)
    }
}

impl<E: Debug> std::error::Error for Failure<E> {}

/// Failures in the order they happened. It dereferences to a slice of the first 1,024.
///
/// ```
/// use fsm_runtime::{Error, Runtime, fsm};
///
/// fsm! {
///     Alarm for () {
///         initial: Rung,
///         states: [{ name: Rung, on_enter: |cx| cx.fsm.emit("nobody", "wake"), final: true }],
///     }
/// }
///
/// let mut runtime = Runtime::<()>::new();
/// runtime.init("alarm", Alarm::TEMPLATE, &mut ())?;
/// assert!(matches!(runtime.take_failures()[0].error, Error::NoSuchMachine(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Failures<E = ()> {
    list: Vec<Failure<E>>,
    omitted: usize,
}

impl<E> Failures<E> {
    const KEPT: usize = 1024;

    /// How many more there were.
    #[must_use]
    pub fn omitted(&self) -> usize {
        self.omitted
    }

    pub(crate) fn push(&mut self, failure: Failure<E>)
    where
        E: Debug,
    {
        #[cfg(feature = "tracing")]
        tracing::warn!(target: "fsm", "{failure}");
        if self.list.len() < Self::KEPT {
            self.list.push(failure);
        } else {
            self.omitted += 1;
        }
    }
}

impl<E> Default for Failures<E> {
    fn default() -> Self {
        Self { list: Vec::new(), omitted: 0 }
    }
}

impl<E> std::ops::Deref for Failures<E> {
    type Target = [Failure<E>];

    fn deref(&self) -> &[Failure<E>] {
        &self.list
    }
}

impl<E> IntoIterator for Failures<E> {
    type Item = Failure<E>;
    type IntoIter = std::vec::IntoIter<Failure<E>>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl<'a, E> IntoIterator for &'a Failures<E> {
    type Item = &'a Failure<E>;
    type IntoIter = std::slice::Iter<'a, Failure<E>>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl<E: Debug> Display for Failures<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, failure) in self.iter().enumerate() {
            write!(f, "{}{failure}", if index == 0 { "" } else { "\n" })?;
        }
        if self.omitted > 0 { write!(f, "\nand {} more", self.omitted) } else { Ok(()) }
    }
}

impl<E: Debug> std::error::Error for Failures<E> {}
