//! What `fsm!` implements for a machine's signals.

/// The enum of a generated machine's signals.
#[doc(hidden)]
pub trait Variant: Sized {
    /// Every signal's name, by its id.
    const NAMES: &'static [&'static str];

    fn name(&self) -> &'static str;

    fn has_payload(&self) -> bool;

    /// The signal with this name, unless it has a payload.
    fn from_name(name: &str) -> Option<Self>;
}
