//! The numbers that stand for the parts of a chart.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index`. Limits on templates keep indexes within 32 bits.
            #[inline]
            #[must_use]
            #[expect(clippy::cast_possible_truncation)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's place in its table.
            #[inline]
            #[must_use]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state, numbered in document order, so that its descendants follow it without a gap.
    StateId,
    /// A transition of one template.
    TransitionId,
    /// A signal of one template.
    SignalId,
    /// A node of any of one template's behaviors.
    NodeId
}

impl StateId {
    /// The template itself: the outermost state, which is never exited.
    pub const ROOT: Self = Self(0);

    /// What a lane holds while its region is not in use. It is top-level, so it is in no region.
    pub const UNUSED: Self = Self(1);

    /// The state after this one in document order, or the end of the template.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
