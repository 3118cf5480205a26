//! How generated code, which cannot see this crate's features, leaves out what needs them.

#[rustfmt::skip]
macro_rules! gate {
    ($name:ident, $condition:meta, $dollar:tt) => {
        #[cfg($condition)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            ($dollar($dollar items:tt)*) => { $dollar($dollar items)* };
        }

        #[cfg(not($condition))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            ($dollar($dollar items:tt)*) => {};
        }
    };
}

gate!(__if_registry, feature = "std", $);
gate!(__unless_registry, not(feature = "std"), $);
gate!(__if_load, feature = "load", $);
gate!(__if_save, feature = "save", $);
gate!(__unless_save, not(feature = "save"), $);

/// The bound of a method that is only there to say which feature it needs.
#[diagnostic::on_unimplemented(
    message = "saving needs the feature `save`",
    label = "this needs `save`",
    note = "in `Cargo.toml`, give `fsm-runtime` `features = [\"save\"]`"
)]
#[doc(hidden)]
pub trait SaveFeature {}
