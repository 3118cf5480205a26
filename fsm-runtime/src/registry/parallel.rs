//! Ticking on several threads.

use fsm_machine::{Context, EntityKey, Lent};

use super::runtime::Runtime;
use crate::error::failure::Failures;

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
        if self.tick_state.observers.are_listening() {
            return self.tick(context);
        }
        self.run_tick(context, |machines, call, context| {
            machines.par_tick(&|step| step(&mut context.clone()), call);
        })
    }
}
