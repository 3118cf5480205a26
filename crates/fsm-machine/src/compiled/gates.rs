//! How generated code, which cannot see this crate's features, leaves out what needs them.

macro_rules! gate {
    ($name:ident, $feature:literal, $dollar:tt) => {
        #[cfg(feature = $feature)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
                                    ($dollar($dollar items:tt)*) => { $dollar($dollar items)* };
                                }

        #[cfg(not(feature = $feature))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            ($dollar($dollar items:tt)*) => {};
        }
    };
}

gate!(__if_registry, "std", $);
gate!(__if_load, "load", $);
gate!(__if_save, "save", $);
