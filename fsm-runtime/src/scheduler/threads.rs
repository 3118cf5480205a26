//! Ticking one pool's blocks on several threads.

use std::marker::PhantomData;

use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, EntityKey, Lent};
use rayon::prelude::*;

use super::block::{Block, BlockOutput};
use super::groups::Groups;
use super::schedule::BLOCK;
use super::stepper::Stepper;

/// Calls its argument with a context of the calling thread's own.
pub(crate) type Lender<'x, 'r, 'a, 'b, F> =
    dyn Fn(&mut dyn FnMut(&mut Lent<'r, 'a, 'b, F>)) + Sync + 'x;

/// What each block of a pool keeps from one parallel tick to the next.
pub(crate) type Workers<E, S> = Vec<(BlockOutput<E>, S)>;

impl<F: Context + ?Sized, E: EntityKey, G: RunsWith<F, E>> Stepper<'_, F, E, G> {
    pub(crate) fn par_tick(
        mut self,
        workers: &mut Workers<E, G::Scratch>,
        lend: &Lender<'_, '_, '_, '_, F>,
    ) {
        self.wake_sleepers();
        let (engine, slots) = (self.engine, &*self.call.slots);
        if slots.schedule.next_block(0).is_none() {
            return;
        }
        let (names, now) = (&self.call.tick_state.names, self.call.tick_state.now);
        workers.resize_with(self.machines.len().div_ceil(BLOCK as usize), || {
            (BlockOutput::default(), engine.scratch())
        });
        let firsts = (0..u32::MAX / BLOCK).into_par_iter().map(|block| block * BLOCK);
        let blocks = self.machines.par_chunks_mut(BLOCK as usize).zip(&mut *workers).zip(firsts);
        blocks.for_each_init(Groups::default, |groups, ((machines, (output, scratch)), first)| {
            let mut block =
                Block { engine, slots, names, now, first, machines, types: PhantomData };
            lend(&mut |context| block.tick(groups, scratch, output, context));
        });
        for (output, _) in workers {
            self.call.apply(output);
        }
    }
}
