//! The names of generated methods and variants, which say whose they are.

use std::collections::HashMap;

use fsm_core::{NodeId, StateId, TransitionId};
use fsm_template::ast::behavior::{Kind, Node};
use fsm_template::ast::{
    Action, Condition, Delay, Effect, HookBody, HookId, HookKind, Template, Transition, Trigger,
};
use fsm_template::ir::{Routine, Walk};
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

use super::copies::Copies;
use super::shorthands::Shorthand;
use crate::analyse::{Analysis, hook_noun};
use crate::idents::to_ident;

pub(super) struct Names {
    /// Variants such as `IdleToAlert`.
    transitions: Vec<Ident>,
    /// Methods such as `idle_on_enter` and `idle_to_alert_guard`.
    hooks: Vec<Ident>,
    /// Methods such as `exit_inside_alive`.
    routines: Vec<Ident>,
    /// By state, in `snake_case`.
    states: Vec<String>,
    /// By node, such as `hunting_wait`.
    nodes: Vec<String>,
}

/// Gives out identifiers, with a number after one that has been given before.
#[derive(Default)]
pub(super) struct Unique(HashMap<String, u32>);

impl Unique {
    fn text(&mut self, text: &str, separator: &str) -> String {
        let text = to_ident(text);
        let count = self.0.entry(text.clone()).and_modify(|count| *count += 1).or_insert(1);
        match *count {
            1 => text,
            count => self.text(&format!("{text}{separator}{count}"), separator),
        }
    }

    pub(super) fn ident(&mut self, text: &str, separator: &str) -> Ident {
        Ident::new(&self.text(text, separator), Span::call_site())
    }
}

impl Names {
    pub(super) fn new(analysis: &Analysis, copies: &Copies) -> Self {
        let (template, mut taken) = (analysis.template(), Unique::default());
        let variants = analysis.states.iter().map(Ident::to_string);
        let states = std::iter::once("Template".to_owned()).chain(variants);
        let states: Vec<_> = states.map(|it| taken.text(&it.to_snake_case(), "_")).collect();

        let (mut variants, mut methods) = (Unique::default(), Unique::default());
        methods.0.extend(Shorthand::ALL.map(|it| (it.name().into(), 1)));
        let mut variant =
            |it| variants.ident(&transition_name(it, &states).to_upper_camel_case(), "");
        let transitions: Vec<_> = template.transitions.iter().map(&mut variant).collect();
        let nodes = node_names(template, &states);
        let hooks = hook_names(template, &states, &transitions, &nodes);
        let hooks = shared(&copies.hooks, |hook| methods.ident(&hooks[hook], "_"));
        let routines = analysis.chart().map_or(&[][..], |chart| &chart.routines().shared);
        let routines = shared(&copies.routines, |index| {
            methods.ident(&routine_name(routines[index].0, analysis, &states, &nodes), "_")
        });
        Self { transitions, hooks, routines, states, nodes }
    }

    pub(super) fn transitions(&self) -> &[Ident] {
        &self.transitions
    }

    pub(super) fn transition(&self, id: TransitionId) -> &Ident {
        &self.transitions[id.index()]
    }

    pub(super) fn hook(&self, HookId(hook): HookId) -> &Ident {
        &self.hooks[hook]
    }

    /// A function of the machine's own type, where the user may have any other name.
    pub(super) fn constant(&self, hook: HookId) -> Ident {
        Ident::new(&format!("__{}", self.hook(hook)), Span::call_site())
    }

    pub(super) fn routine(&self, index: usize) -> &Ident {
        &self.routines[index]
    }

    /// The method that builds a state's `data`.
    pub(super) fn builder(&self, state: StateId) -> Ident {
        Ident::new(&format!("__build_{}_data", self.states[state.index()]), Span::call_site())
    }

    pub(super) fn state(&self, state: StateId) -> &str {
        &self.states[state.index()]
    }

    pub(super) fn node(&self, node: NodeId) -> &str {
        &self.nodes[node.index()]
    }

    /// Something of a transition's, such as `idle_to_alert_delay`.
    pub(super) fn of_transition(&self, id: TransitionId, suffix: &str) -> String {
        format!("{}_{suffix}", self.transition(id).to_string().to_snake_case())
    }
}

/// A node goes by its name or its kind, after that of its state or of the subtree that it is in.
fn node_names(template: &Template, states: &[String]) -> Vec<String> {
    let (mut taken, mut scopes) = (Unique::default(), Vec::<String>::new());
    let name = |node: &Node| {
        scopes.truncate(node.depth as usize);
        let scope = scopes.last().unwrap_or(&states[node.owner.index()]).clone();
        let own = node.name.clone().unwrap_or_else(|| format!("{:?}", node.kind.tag()));
        let own = own.to_snake_case();
        let name = if node.used_at.is_some() { own.clone() } else { format!("{scope}_{own}") };
        scopes.push(if node.used_at.is_some() { own } else { scope });
        taken.text(&name, "_")
    };
    template.behaviors.nodes.iter().map(name).collect()
}

/// A name for each, which copies share with their first.
fn shared(firsts: &[usize], mut name: impl FnMut(usize) -> Ident) -> Vec<Ident> {
    let mut names: Vec<Ident> = Vec::new();
    for (index, &first) in firsts.iter().enumerate() {
        names.push(names.get(first).cloned().unwrap_or_else(|| name(index)));
    }
    names
}

fn transition_name(transition: &Transition, states: &[String]) -> String {
    let (source, target) = (&states[transition.source.index()], transition.targets().first());
    match (&transition.effect, target.map(|it| &states[it.index()])) {
        (Effect::Push(_), Some(target)) => format!("{source}_push_{target}"),
        (_, Some(target)) => format!("{source}_to_{target}"),
        (Effect::Pop, None) => format!("{source}_pop"),
        (_, None) => format!("{source}_stay"),
    }
}

/// By hook. One that has no role of its own, such as an input, goes by its state and its kind.
fn hook_names(
    template: &Template,
    states: &[String],
    transitions: &[Ident],
    nodes: &[String],
) -> Vec<String> {
    let mut roles = Roles(HashMap::new());
    roles.actions(&template.on_cancel.list, "template_on_cancel");
    for (state, name) in template.states.iter().zip(states) {
        let hooks =
            [&state.on_enter, &state.on_tick, &state.on_exit, &state.on_pause, &state.on_resume];
        for (actions, key) in hooks.into_iter().zip(["enter", "tick", "exit", "pause", "resume"]) {
            roles.actions(&actions.list, &format!("{name}_on_{key}"));
        }
        roles.0.extend(state.future.as_ref().map(|it| (it.start, format!("start_{name}_future"))));
    }
    for (transition, variant) in template.transitions.iter().zip(transitions) {
        let name = variant.to_string().to_snake_case();
        roles.transition(transition, &name);
        roles.0.extend(transition.handover.map(|it| (it.hook, format!("{name}_data"))));
    }
    for (node, name) in template.behaviors.nodes.iter().zip(nodes) {
        match &node.kind {
            Kind::Action(action, on_interrupt) => {
                roles.actions(std::slice::from_ref(action), name);
                roles.actions(&on_interrupt.list, &format!("{name}_on_interrupt"));
            }
            Kind::Condition(condition) => roles.condition(condition, name),
            _ => {}
        }
    }
    let name = |(id, hook): (usize, &fsm_template::ast::Hook)| {
        match &hook.body {
            // It is printed where it is used, and has no method.
            HookBody::Expression(_) => return "expression".into(),
            HookBody::Text(text) if hook.kind == HookKind::Input => {
                return format!("read_{}", text.to_snake_case());
            }
            _ => {}
        }
        let by_kind = || format!("{}_{}", states[hook.state.index()], hook_noun(hook.kind));
        roles.0.remove(&HookId(id)).unwrap_or_else(by_kind)
    };
    template.hooks.iter().enumerate().map(name).collect()
}

/// The first place where each hook is used.
struct Roles(HashMap<HookId, String>);

impl Roles {
    fn hook(&mut self, hook: HookId, name: &str) {
        self.0.entry(hook).or_insert_with(|| name.to_owned());
    }

    fn actions(&mut self, actions: &[Action], name: &str) {
        for action in actions {
            if let &Action::Run(hook) = action {
                self.hook(hook, name);
            }
        }
    }

    fn condition(&mut self, condition: &Condition, name: &str) {
        condition.for_each_atom(&mut |atom| {
            if let &Condition::Hook(hook) = atom {
                self.hook(hook, name);
            }
        });
    }

    fn transition(&mut self, transition: &Transition, name: &str) {
        if let Trigger::Becomes(condition) = &transition.trigger {
            self.condition(condition, &format!("{name}_becomes"));
        }
        if let Some(Delay::Constant(hook) | Delay::Computed(hook)) = transition.delay() {
            self.hook(hook, &format!("{name}_delay"));
        }
        if let Some(guard) = &transition.guard {
            self.condition(guard, &format!("{name}_guard"));
        }
        self.actions(&transition.action.list, &format!("{name}_action"));
    }
}

fn routine_name(
    routine: Routine,
    analysis: &Analysis,
    states: &[String],
    nodes: &[String],
) -> String {
    let of = |verb: &str, state: StateId| format!("{verb}_{}", states[state.index()]);
    let of_node = |verb, node: NodeId| format!("{verb}_{}", nodes[node.index()]);
    match routine {
        Routine::Enter(state) => of("enter", state),
        Routine::Default(state) => of("enter_default_of", state),
        Routine::Restore(state) => of("restore_history_of", state),
        Routine::Reenter(state) => of("reenter", state),
        Routine::Complete(state) => of("check_done_of", state),
        Routine::Leave(state) => of("exit", state),
        Routine::ExitInside(state) => of("exit_inside", state),
        Routine::DropData(state) => of("drop_data_of", state),
        Routine::Bubble(state) => of("offer_signal_to", state),
        Routine::Climb(state, None) => of("try_always_in", state),
        Routine::Climb(state, Some(signal)) => of(
            &format!("offer_{}_to", analysis.signals[signal.index()].to_string().to_snake_case()),
            state,
        ),
        Routine::PauseHooks(state) => of("pause", state),
        Routine::Stack(state) => of("put_on_stack", state),
        Routine::Unstack => "take_from_stack".into(),
        Routine::ResumeHooks => "resume_states".into(),
        Routine::Abandon => "abandon_stack".into(),
        Routine::ReleaseTop => "release_active_states".into(),
        Routine::Tree(state) => of("tick_behavior_of", state),
        Routine::Interrupt(node) => of_node("interrupt", node),
        Routine::Takeover(node) => of_node("take_over_in", node),
        Routine::Subtree(node) => of_node("tick", node),
        Routine::Running(node, Walk::Pause) => of_node("pause", node),
        Routine::Running(node, Walk::Resume) => of_node("resume", node),
        Routine::Running(node, Walk::Flip) => of_node("flip_timers_of", node),
        Routine::Running(node, Walk::Takeover) => of_node("take_over_from", node),
    }
}
