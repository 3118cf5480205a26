//! The behaviors of loaded templates: binding their inputs and tasks, and running those.

use std::sync::Arc;

use fsm_core::{CellsMut, Domain, Picking, Progress, Response};
use fsm_interpreter::TreeHooks;
use fsm_template::ast::HookId;
use fsm_template::binding::Kind;

use super::args::Args;
use super::bindings::{Bindings, binder};
use super::blackboard_text::{Edit, Key, Question};
use super::cx::{LoadedCx, LoadedFsm};
use super::machine::LoadedMachine;
use super::result::CommandResult;
use super::template::{Dispatch, LoadedTemplate};
use crate::behavior::blackboard::Blackboard;
use crate::behavior::{choice, plan};
use crate::drive::driver::Driver;
use crate::drive::view::StateView;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::EntityKey;

impl<C: ?Sized, E> LoadedFsm<'_, C, E> {
    /// The machine's own blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &Blackboard {
        &self.data.blackboard
    }

    /// The machine's own blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.data.blackboard
    }
}

impl<'a, F: Context + ?Sized, E: EntityKey> StateView<'a, LoadedTemplate<F, E>> {
    /// The machine's blackboard.
    #[must_use]
    pub fn blackboard(self) -> &'a Blackboard {
        &self.machine.data.blackboard
    }
}

impl<F: Context + ?Sized, E: EntityKey> Driver<LoadedTemplate<F, E>> {
    /// The machine's blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.machine.data.blackboard
    }
}

impl<F: Context + ?Sized, E: EntityKey> LoadedMachine<F, E> {
    /// Its blackboard.
    #[must_use]
    pub fn blackboard(&self) -> &Blackboard {
        self.view().blackboard()
    }

    /// Its blackboard, for changing it.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.configuration.data.blackboard
    }
}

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
            let hook = cx.fsm.leaf;
            let new = (!cx.fsm.data.tasks.has(hook)).then(|| start(cx, args));
            let Some(output) = cx.fsm.data.tasks.poll(hook, new) else {
                return Progress::Running;
            };
            let result = then(cx, output);
            cx.fsm.settle(result)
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

    /// Lets templates use each machine's own blackboard, in commands, predicates and inputs that begin
    /// with `name`. [`Blackboard`] lists them.
    pub fn blackboard(&mut self, name: &str) -> &mut Self {
        self.shared_blackboard(
            name,
            |cx| Some(cx.fsm.blackboard()),
            |cx| Some(cx.fsm.blackboard_mut()),
        )
    }

    /// The same for a blackboard in the context, such as that of the entity's squad. Where there is
    /// none, it reads as empty and its commands fail.
    pub fn shared_blackboard(
        &mut self,
        name: &str,
        find: impl for<'x> Fn(&'x LoadedCx<'_, Lent<'_, '_, '_, F>, E>) -> Option<&'x Blackboard>
        + Send
        + Sync
        + 'static,
        find_mut: impl for<'x> Fn(
            &'x mut LoadedCx<'_, Lent<'_, '_, '_, F>, E>,
        ) -> Option<&'x mut Blackboard>
        + Send
        + Sync
        + 'static,
    ) -> &mut Self {
        let (for_tests, for_inputs) = {
            let find = Arc::new(find);
            (Arc::clone(&find), find)
        };
        self.command_with(name, move |cx, edit: &Edit| {
            find_mut(cx).map_or(Ok(false), |it| edit.apply(it))
        })
        .predicate_with(name, move |cx, question: &Question| {
            for_tests(cx).is_some_and(|it| question.holds(it))
        })
        .input_with(name, move |cx, key: &Key| for_inputs(cx).map_or(0.0, |it| key.read(it)))
    }
}

impl<F: Context + ?Sized, E> TreeHooks for Dispatch<'_, '_, '_, '_, F, E> {
    fn act(&mut self, hook: HookId, ticks: u64) -> Progress {
        self.call.fsm.leaf = hook.0;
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
