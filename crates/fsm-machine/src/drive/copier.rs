//! Copying machines whose type has been erased.

/// Makes one pool's machines a copy of another's, which has as many slots.
pub type Copier<M> = fn(&mut [Option<M>], &[Option<M>]);

pub(crate) fn copy<M: Clone>(machines: &mut [Option<M>], source: &[Option<M>]) {
    for slot in 0..machines.len().min(source.len()) {
        if std::mem::needs_drop::<M>() {
            machines[slot].clone_from(&source[slot]);
        } else {
            machines[slot] = source[slot].clone();
        }
    }
}
