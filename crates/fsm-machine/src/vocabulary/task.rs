//! The tasks of a vocabulary.

use fsm_core::Progress;

use super::cx::VocabularyCx;
use super::traits::Term;
use crate::behavior::tasks::Tasks;

/// The functions of a task.
#[diagnostic::on_unimplemented(
    message = "the tasks of the vocabulary `{Self}` do not take the context `{C}`",
    note = "a machine or a runtime needs the type that follows `for` in `fsm_vocabulary!`"
)]
#[doc(hidden)]
pub trait Task<C: ?Sized, const N: usize>: Term<N> {
    type Output;

    fn tick(
        cx: &mut VocabularyCx<'_, C, Self::Entity>,
        values: &Self::Values,
        slot: TaskSlot<'_>,
    ) -> Self::Output;
}

/// Where a machine keeps the future of one hook.
#[derive(Debug)]
#[doc(hidden)]
pub struct TaskSlot<'a> {
    pub(crate) tasks: &'a mut Tasks,
    pub(crate) hook: usize,
}

#[doc(hidden)]
impl TaskSlot<'_> {
    /// Polls the future, which `start` makes if there is none, and hands its result to `then`.
    pub fn tick<X, F: Future + Send + 'static, E>(
        self,
        cx: &mut X,
        start: impl FnOnce(&mut X) -> F,
        then: impl FnOnce(&mut X, F::Output) -> Result<Progress, E>,
    ) -> Result<Progress, E> {
        let new = (!self.tasks.has(self.hook)).then(|| start(cx));
        self.tasks.poll(self.hook, new).map_or(Ok(Progress::Running), |output| then(cx, output))
    }
}
