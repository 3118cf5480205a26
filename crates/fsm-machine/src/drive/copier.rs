//! Copying machines whose type has been erased.

use std::mem::needs_drop;

/// Makes one pool's machines a copy of another's, which has as many slots.
pub type Copier<M> = fn(&mut [Option<M>], &[Option<M>]);

/// The standard library's way would be several more functions for each type of machine.
pub(crate) fn copy<M: Clone>(machines: &mut [Option<M>], source: &[Option<M>]) {
    assert!(machines.len() == source.len());
    for slot in 0..source.len() {
        match (&mut machines[slot], &source[slot]) {
            // Only a machine that owns memory has any to reuse.
            (Some(machine), Some(source)) if const { needs_drop::<M>() } => {
                machine.clone_from(source);
            }
            (machine, Some(source)) => *machine = Some(source.clone()),
            (machine, None) => *machine = None,
        }
    }
}
