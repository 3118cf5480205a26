//! What a timer, a sample or a node is known by once its template has been edited.

/// Four hashes of 32 bits, by [`Likeness`]. Saves hold them, so they must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity(pub u128);

/// A way in which two things can be the same, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They have one name, which nothing else in their state has.
    Name,
    /// They are written alike.
    Exact,
    /// They differ only in their numbers.
    WithoutNumbers,
    /// They wait for the same, or are the same action, whatever else they do.
    Core,
}

impl Likeness {
    /// In order.
    pub const ALL: [Self; 4] = [Self::Name, Self::Exact, Self::WithoutNumbers, Self::Core];
}

impl Identity {
    /// That of something from a save of version 1, which has only its place.
    pub const UNKNOWN: Self = Self(0);

    /// The hash of a name is 0 where there is none.
    #[must_use]
    pub fn new(hashes: [u32; 4]) -> Self {
        Self(hashes.into_iter().fold(0, |all, hash| all << 32 | u128::from(hash)))
    }

    /// Whether two are the same in this way.
    #[must_use]
    pub fn is_like(self, other: Self, likeness: Likeness) -> bool {
        let is_equal = self.hash(likeness) != 0 && self.hash(likeness) == other.hash(likeness);
        is_equal && (likeness == Likeness::Exact || !self.is_named_apart(other))
    }

    /// Whether both have names, and those differ.
    #[must_use]
    pub fn is_named_apart(self, other: Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.hash(Likeness::Name));
        ours != 0 && theirs != 0 && ours != theirs
    }

    fn hash(self, likeness: Likeness) -> u128 {
        self.0 >> (96 - 32 * likeness as u32) & u128::from(u32::MAX)
    }
}
