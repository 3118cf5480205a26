//! What machines are bound to.

use core::fmt::Debug;
use core::hash::Hash;

/// What machines can be bound to: your own id type, such as `hecs::Entity` or `u32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity type",
    note = "to use a machine's entity in its hooks, add `entity: YourType` to its template",
    note = "an entity type is `Clone + Debug + Eq + Hash + Send + Sync + 'static`"
)]
pub trait EntityKey: Clone + Debug + Eq + Hash + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<E: Clone + Debug + Eq + Hash + Send + Sync + 'static> EntityKey for E {}

/// The entity type of a template that has no `entity` key. Such a machine runs in any runtime,
/// and its hooks cannot name an entity.
#[derive(Debug)]
pub enum UndeclaredEntity {}

/// The entity type of a template whose owner has the entities `E`.
#[diagnostic::on_unimplemented(
    message = "this template's entities are `{Self}`, but the runtime's are `{E}`",
    note = "write `entity: {E}` in the template"
)]
#[doc(hidden)]
pub trait Fits<E>: Sized + 'static {
    fn from_owner(entity: &E) -> Option<&Self>;

    fn into_owner(self) -> E;
}

impl<E: EntityKey> Fits<E> for E {
    #[inline]
    fn from_owner(entity: &E) -> Option<&E> {
        Some(entity)
    }

    fn into_owner(self) -> E {
        self
    }
}

impl<E> Fits<E> for UndeclaredEntity {
    #[inline]
    fn from_owner(_: &E) -> Option<&Self> {
        None
    }

    fn into_owner(self) -> E {
        match self {}
    }
}
