//! The tasks of a vocabulary, in both engines.

use fsm_core::{Argument, Progress};

use super::arguments::Arguments;
use super::compiled::TermUse;
use super::cx::VocabularyCx;
use super::traits::Term;
use crate::behavior::tasks::Tasks;
use crate::compiled::run::{ListedOn, Run};
use crate::compiled::traits::Compiled;
use crate::hook::context::{Context, Lent};
use crate::loaded::bindings::Bound;
use crate::loaded::result::CommandResult;
use crate::machine::variant::Variant;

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

impl<V: Term<N>, const N: usize> TermUse<V, N> {
    /// As [`call`](Self::call) for a task, whose future is kept under `hook`.
    pub fn tick<M: Compiled<Entity = V::Entity, Tasks = Tasks>, C: ?Sized, S: Variant>(
        &self,
        arguments: &[Argument<'_>],
        (ticks, listed): (u64, ListedOn),
        run: &mut Run<'_, M, C, S::Enum>,
        hook: usize,
    ) -> V::Output
    where
        V: Task<C, N>,
    {
        let mut tasks = std::mem::take(run.tasks);
        let slot = TaskSlot { tasks: &mut tasks, hook };
        let output = self.with_values(arguments, |values| {
            run.cx(ticks, listed, ()).lend::<S, _>(|cx| V::tick(cx, values, slot))
        });
        *run.tasks = tasks;
        output
    }
}

/// Binds a task.
#[must_use]
pub fn bind_task<F, V, R, const N: usize>(arguments: &[Argument<'_>]) -> Bound<F, V::Entity>
where
    F: Context + ?Sized,
    V: Term<N> + for<'r, 'a, 'b> Task<Lent<'r, 'a, 'b, F>, N, Output = R>,
    R: CommandResult,
{
    let values = V::values(&mut Arguments::new(arguments));
    Box::new(move |cx| {
        let mut tasks = std::mem::take(&mut cx.fsm.data.tasks);
        let slot = TaskSlot { tasks: &mut tasks, hook: cx.fsm.node_hook };
        let result = cx.lend(|cx| V::tick(cx, &values, slot));
        cx.fsm.data.tasks = tasks;
        cx.fsm.progress_of(result)
    })
}
