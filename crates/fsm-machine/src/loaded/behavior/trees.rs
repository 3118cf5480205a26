//! Binding the tasks of loaded templates, and what the interpreter calls to run their trees.

use fsm_core::{CellsMut, Domain, Picking, Progress, Response};
use fsm_interpreter::TreeHooks;
use fsm_template::ast::HookId;
use fsm_template::binding::Kind;

use crate::behavior::{choice, plan};
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;
use crate::loaded::args::Args;
use crate::loaded::bindings::{Bindings, binder};
use crate::loaded::cx::LoadedCx;
use crate::loaded::dispatch::Dispatch;
use crate::loaded::result::CommandResult;

impl<F: Context + ?Sized, E: EntityKey> Bindings<F, E> {
    /// Binds a task that has no arguments. `start` makes its future, and `then` takes the result and
    /// says whether the node succeeds.
    pub fn task<T: Future + Send + 'static, R: CommandResult>(
        &mut self,
        name: &str,
        start: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> T + Send + Sync + 'static,
        then: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, T::Output) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.task_with(name, move |cx, (): &()| start(cx), then)
    }

    /// Binds a task that has arguments.
    pub fn task_with<A: Args, T: Future + Send + 'static, R: CommandResult>(
        &mut self,
        name: &str,
        start: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &A) -> T + Send + Sync + 'static,
        then: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, T::Output) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        let tick = binder::<F, E, A, Progress>(move |cx, args| {
            let hook = cx.fsm.node_hook;
            let new = (!cx.fsm.data.tasks.has(hook)).then(|| start(cx, args));
            let Some(output) = cx.fsm.data.tasks.poll(hook, new) else {
                return Progress::Running;
            };
            let result = then(cx, output);
            cx.fsm.progress_of(result)
        });
        self.tables[Kind::Task].by_name.insert(name, tick);
        self
    }

    /// Takes the raw text of every task that is not bound by name, and ticks it as it would an action.
    /// This is for stand-ins, in tools and tests.
    pub fn other_tasks<R: CommandResult>(
        &mut self,
        tick: impl Fn(&mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>, &str) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.tables[Kind::Task].others =
            Some(binder::<F, E, String, R>(move |cx, text| tick(cx, text)));
        self
    }
}

impl<F: Context + ?Sized, E> TreeHooks for Dispatch<'_, '_, '_, '_, F, E> {
    fn act(&mut self, hook: HookId, ticks: u64) -> Progress {
        self.call.fsm.node_hook = hook.0;
        self.run(hook, ticks)
    }

    fn abort(&mut self, hook: HookId) {
        self.call.fsm.data.tasks.abort(hook.0);
    }

    fn respond(&self, response: Response, reading: f64) -> f32 {
        choice::respond(response, reading)
    }

    fn pick(
        &self,
        scores: &[f32],
        picking: Picking,
        marks: (&mut [bool], bool),
        random: (&mut dyn CellsMut, Option<u32>),
    ) -> bool {
        choice::choose(scores, picking, marks, random)
    }

    fn plan(
        &mut self,
        domain: Domain<'_>,
        memory: (&mut dyn CellsMut, u32),
        marks: &mut [bool],
        facts: usize,
    ) -> Progress {
        plan::plan(domain, memory, marks, facts, &mut |spent| {
            self.call.fsm.caller.sink.report(spent);
        })
    }

    fn review(&mut self, domain: Domain<'_>, memory: (&mut dyn CellsMut, u32), said: Progress) {
        plan::review(domain, memory, said);
    }
}
