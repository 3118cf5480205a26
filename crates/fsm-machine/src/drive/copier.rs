//! Copying machines whose type has been erased.

/// Makes one pool's machines a copy of another's, which has as many slots.
pub type Copier<M> = fn(&mut [Option<M>], &[Option<M>]);

pub(crate) fn copy<M: Clone>(machines: &mut [Option<M>], source: &[Option<M>]) {
    machines.clone_from_slice(source);
}
