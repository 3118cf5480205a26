//! A region as hand-written characters keep it.

/// A region's state, and the ticks that it has left.
#[derive(Clone, Copy)]
pub(super) struct Region<S> {
    pub(super) state: S,
    pub(super) left: u16,
}

impl<S> Region<S> {
    #[inline]
    pub(super) fn count_down(&mut self) -> bool {
        self.left = self.left.saturating_sub(1);
        self.left == 0
    }
}

/// Puts a region in a state, for some ticks or for good.
macro_rules! enter {
    ($entries:ident, $region:expr, $state:expr) => {
        enter!($entries, $region, $state, 0)
    };
    ($entries:ident, $region:expr, $state:expr, $ticks:expr) => {{
        $entries[$state as usize] += 1;
        $region = Region { state: $state, left: $ticks };
    }};
}

/// Does that when a region's ticks are up.
macro_rules! then {
    ($entries:ident, $region:expr, $($next:expr),+) => {
        if $region.count_down() {
            enter!($entries, $region, $($next),+);
        }
    };
}

pub(super) use {enter, then};
