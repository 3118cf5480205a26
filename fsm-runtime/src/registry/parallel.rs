//! Ticking on several threads.

use rayon::prelude::*;

use super::block::{Block, Tray};
use super::engine::Engine;
use super::groups::Groups;
use super::schedule::BLOCK;
use super::stepper::Stepper;
use super::{Failures, Runtime};
use crate::{Context, EntityKey, Lent};

/// Calls its argument with a context of the calling thread's own.
pub(super) type Lender<'x, 'r, 'a, 'b, F> =
    dyn Fn(&mut dyn FnMut(&mut Lent<'r, 'a, 'b, F>)) + Sync + 'x;

/// What each block of a pool keeps from one parallel tick to the next.
pub(super) type Workers<E, S> = Vec<(Tray<E>, S)>;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Does what [`tick`](Self::tick) does, with each template's machines spread over rayon's threads
    /// in blocks of 1,024.
    ///
    /// It is for hooks that read a shared world and write their own machine's `data`: machines that
    /// are written `for &World`, in a `Runtime<Shared<World>>`. Each thread has a clone of the
    /// context. Requests are still carried out on this thread, in the order that `tick` gives them,
    /// so the results are the same for any number of threads. While there is an observer, all
    /// machines step on this thread.
    ///
    /// # Errors
    ///
    /// As for `tick`.
    pub fn par_tick<'r, 'a, 'b>(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
    ) -> Result<(), Failures<E>>
    where
        Lent<'r, 'a, 'b, F>: Clone + Sync,
    {
        if self.desk.observers.are_listening() {
            return self.tick(context);
        }
        self.advance(context, |machines, visit, context| {
            machines.par_tick(&|step| step(&mut context.clone()), visit);
        })
    }
}

impl<F: Context + ?Sized, E: EntityKey, G: Engine<F, E>> Stepper<'_, F, E, G> {
    pub(super) fn par_tick(
        mut self,
        workers: &mut Workers<E, G::Scratch>,
        lend: &Lender<'_, '_, '_, '_, F>,
    ) {
        self.wake_sleepers();
        let (engine, slots) = (self.engine, &*self.visit.slots);
        if slots.schedule.next_block(0).is_none() {
            return;
        }
        let (names, now) = (&self.visit.desk.names, self.visit.desk.now);
        workers.resize_with(self.machines.len().div_ceil(BLOCK as usize), || {
            (Tray::default(), engine.scratch())
        });
        let firsts = (0..u32::MAX / BLOCK).into_par_iter().map(|block| block * BLOCK);
        let blocks = self.machines.par_chunks_mut(BLOCK as usize).zip(&mut *workers).zip(firsts);
        blocks.for_each_init(Groups::default, |groups, ((machines, (tray, scratch)), first)| {
            let mut block = Block { engine, slots, names, now, first, machines };
            lend(&mut |context| block.tick(groups, scratch, tray, context));
        });
        for (tray, _) in workers {
            self.visit.clear_tray(tray);
        }
    }
}
