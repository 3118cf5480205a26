//! Sharing generic code between machines in a debug build.

/// Gives a reference as that trait object in a debug build, and otherwise as it is.
///
/// A function that is generic over what it refers to is then compiled once for all of a game's machines, while an optimized
/// build has a copy for each, with nothing dynamic in it.
#[macro_export]
#[doc(hidden)]
macro_rules! erased_in_debug {
    ($reference:expr, $object:ty) => {{
        #[cfg(debug_assertions)]
        let reference: $object = $reference;
        #[cfg(not(debug_assertions))]
        let reference = $reference;
        reference
    }};
}
