//! Whose machine a slot holds.

use std::num::NonZeroU32;

use fsm_machine::Fits;

use super::names::NameId;

/// A slot's entity, name and generation. The generation is odd while the slot is in use.
///
/// An `Option` of an entity would need room for its tag, and this does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Record<E> {
    WithEntity { entity: E, name: NameId, generation: NonZeroU32 },
    Without { name: NameId, generation: u32 },
}

impl<E> Record<E> {
    #[inline]
    pub(crate) fn new(entity: Option<E>, name: NameId, generation: u32) -> Self {
        match entity.zip(NonZeroU32::new(generation)) {
            Some((entity, generation)) => Self::WithEntity { entity, name, generation },
            None => Self::Without { name, generation },
        }
    }

    #[inline]
    pub(crate) fn vacant(generation: u32) -> Self {
        Self::Without { name: NameId::default(), generation }
    }

    #[inline]
    pub(crate) fn entity(&self) -> Option<&E> {
        match self {
            Self::WithEntity { entity, .. } => Some(entity),
            Self::Without { .. } => None,
        }
    }

    /// Its entity, as a machine's hooks are given it.
    #[inline]
    pub(crate) fn entity_as<X: Fits<E>>(&self) -> Option<&X> {
        self.entity().and_then(Fits::from_owner)
    }

    #[inline]
    pub(crate) fn name(&self) -> NameId {
        let (Self::WithEntity { name, .. } | Self::Without { name, .. }) = *self;
        name
    }

    #[inline]
    pub(crate) fn generation(&self) -> u32 {
        match *self {
            Self::WithEntity { generation, .. } => generation.get(),
            Self::Without { generation, .. } => generation,
        }
    }

    #[inline]
    pub(crate) fn is_in_use(&self) -> bool {
        self.generation() % 2 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::Record;

    #[test]
    fn a_record_is_no_larger_than_its_fields() {
        assert_eq!([size_of::<Record<u32>>(), size_of::<Record<u64>>()], [12, 16]);
    }
}
