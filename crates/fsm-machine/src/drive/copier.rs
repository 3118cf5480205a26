//! Copying machines whose type has been erased.

/// Makes one pool's machines a copy of another's.
pub type Copier<M> = fn(&mut Vec<Option<M>>, &Vec<Option<M>>);
