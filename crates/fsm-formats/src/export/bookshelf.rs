//! Rewriting a template in the part of the language that Bookshelf runs.

use std::collections::HashSet;

use fsm_core::{NodeKind, StateId, TransitionId};
use fsm_template::ast::{
    Action, Actions, Condition, Delay, Effect, HookBody, HookId, HookKind, Template, Transition,
    Trigger,
};
use fsm_template::parts::write_out;
use fsm_template::{
    Compound, Diagnostic, Diagnostics, Dialect, Field, Level, MAX_VALUES, Rule, Span, Value, check,
};

use super::{numbers, unwritable};
use crate::build;

/// The most values in one of Bookshelf's transitions.
const VALUES_PER_TRANSITION: usize = 6;

/// The same template without shorthands, as Bookshelf runs it. It gives the same trace.
///
/// # Errors
///
/// The template cannot start, or it uses features that Bookshelf has no equal of. Each use is
/// reported at its place.
pub fn to_bookshelf(value: &Value) -> Result<Value, Diagnostics> {
    let mut problems = Diagnostics::default();
    let template = check(value, Dialect::default(), &mut problems);
    problems.retain(|problem| problem.level() == Level::Error);
    if !problems.is_empty() {
        return Err(problems);
    }
    let written = write_out(value).template;
    let (value, mut rewriter) = (&*written, Rewriter { template: &template, problems });
    for (span, feature) in numbers::uses(value, &template) {
        rewriter.refuse::<()>(span, feature);
    }
    if !template.behaviors.is_empty() {
        return Err(rewriter.refuse_behaviors());
    }
    let rewritten = rewriter.template(value);
    rewriter.problems.sort();
    if rewriter.problems.is_empty() { Ok(rewritten) } else { Err(rewriter.problems) }
}

struct Rewriter<'a> {
    template: &'a Template,
    problems: Diagnostics,
}

/// One of the template's transitions, rewritten.
struct Edge<'a> {
    original: &'a Transition,
    /// Bookshelf's transitions that together stand for it.
    parts: Vec<Value>,
    /// Its action, which has to become a state's hook.
    action: Option<&'a str>,
}

impl<'a> Rewriter<'a> {
    fn template(&mut self, value: &Value) -> Value {
        let template = self.template;
        let labels = labels(value);
        let edges: Vec<_> =
            template.transition_ids().map(|id| self.edge(id, labels[id.index()])).collect();
        let initial = template.state(StateId::ROOT).initial.first();
        let on_cancel = self.command(&template.on_cancel);
        let states = if self.fits(&edges) { self.states(&edges) } else { Vec::new() };
        compound(vec![
            ("initial", initial.map(|&state| template.name(state).into())),
            ("endless", template.endless.then(|| true.into())),
            ("never", value.get("never").cloned()),
            ("budget", value.get("budget").cloned()),
            ("allow", value.get("allow").cloned()),
            ("on_cancel", on_cancel.map(Value::from)),
            ("states", Some(states.into())),
        ])
    }

    fn refuse_behaviors(mut self) -> Diagnostics {
        let template = self.template;
        for root in template.behaviors.nodes.iter().filter(|node| node.depth == 0) {
            self.refuse::<()>(&root.span, "`behavior`");
        }
        for first in
            template.transitions.iter().filter(|it| it.alternative.is_some() && !it.is_follower())
        {
            self.refuse::<()>(&first.target_span, "`choose`");
        }
        self.problems.sort();
        self.problems
    }

    /// Whether there is room to copy the template's own transitions into every state.
    fn fits(&mut self, edges: &[Edge<'_>]) -> bool {
        let root = self.template.state(StateId::ROOT);
        let shared: usize =
            root.transitions.iter().map(|id| edges[id.index()].parts.len().max(1)).sum();
        let fits = shared.saturating_mul(root.children.len()) <= MAX_VALUES / VALUES_PER_TRANSITION;
        if !fits {
            let message = "the template's own transitions are too many to copy into every state";
            self.problems.push(Diagnostic::new(Rule::TooLarge, &root.name.span, message));
        }
        fits
    }

    fn states(&mut self, edges: &[Edge<'a>]) -> Vec<Value> {
        let template = self.template;
        let mut states: Vec<_> = template.state_ids().map(|id| self.state(id, edges)).collect();
        let mut is_placed = vec![false; edges.len()];
        for state in &mut states {
            state.absorb_leaving(edges, &mut is_placed);
        }
        let mut ways_in = vec![Vec::new(); states.len()];
        for (index, edge) in edges.iter().enumerate() {
            edge.original.targets().iter().for_each(|to| ways_in[to.index()].push(index));
        }
        for (state, ways) in states.iter_mut().zip(&ways_in) {
            if !template.state(StateId::ROOT).initial.contains(&state.id) {
                absorb(&mut state.on_enter, ways, edges, &mut is_placed);
            }
        }
        for (edge, _) in edges.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed) {
            if edge.action.is_some() {
                self.refuse::<()>(&edge.original.action.span, "`action` on a transition");
            }
        }
        states.iter().skip(1).map(|state| state.to_value(template, edges)).collect()
    }

    fn state(&mut self, id: StateId, edges: &[Edge<'_>]) -> FlatState<'a> {
        let state = self.template.state(id);
        self.check_name(&state.name.text, &state.name.span);
        match self.template.kind(id) {
            NodeKind::Parallel => self.refuse(&state.name.span, "`parallel` states"),
            NodeKind::History => self.refuse(&state.name.span, "`history` states"),
            NodeKind::Compound if id != StateId::ROOT => {
                self.refuse(&state.name.span, "nested `states`")
            }
            _ => Some(()),
        };
        FlatState {
            id,
            on_enter: self.command(&state.on_enter),
            on_tick: self.command(&state.on_tick),
            on_exit: self.command(&state.on_exit),
            leaving: self.leaving(id, edges),
        }
    }

    /// Bookshelf pastes names into quoted arguments as they are.
    fn check_name(&mut self, name: &str, span: &Span) {
        if name.contains(['"', '\'', '\\']) {
            let message = "Bookshelf cannot take a name that has a quote or a backslash";
            self.problems.push(unwritable(span, message).with_help("rename it"));
        }
    }

    /// The template is tried before a state on a tick, and after it for a signal. Bookshelf takes the last transition for a
    /// signal, so only the one that wins here is kept.
    fn leaving(&self, id: StateId, edges: &[Edge<'_>]) -> Vec<usize> {
        if self.template.parent(id) != StateId::ROOT
            || id == StateId::ROOT
            || self.template.ends_machine(id)
        {
            return Vec::new();
        }
        let shared = &self.template.state(StateId::ROOT).transitions;
        let (mut tried, mut after): (Vec<TransitionId>, Vec<_>) =
            shared.iter().partition(|id| edges[id.index()].original.is_automatic());
        tried.extend_from_slice(&self.template.state(id).transitions);
        tried.append(&mut after);
        let mut signals = HashSet::new();
        let can_fire = |&edge: &usize| match edges[edge].original.trigger {
            Trigger::Signal(signal) => signals.insert(signal),
            _ => true,
        };
        tried.iter().map(|id| id.index()).filter(can_fire).collect()
    }

    fn edge(&mut self, id: TransitionId, label: Option<&str>) -> Edge<'a> {
        let original = self.template.transition(id);
        let name = match original.trigger {
            Trigger::Signal(signal) => Some(self.template.signals[signal.index()].text.as_str()),
            _ => label,
        };
        self.check_name(name.unwrap_or_default(), &original.trigger_span);
        let to = self.target(original);
        let parts = self.conditions(original).unwrap_or_default().into_iter().map(|condition| {
            let (name, to) = (name.map(Value::from), to.map(Value::from));
            compound(vec![("name", name), ("condition", Some(condition)), ("to", to)])
        });
        Edge { original, parts: parts.collect(), action: self.command(&original.action) }
    }

    fn target(&mut self, transition: &Transition) -> Option<&'a str> {
        let feature = match &transition.effect {
            Effect::Go { targets, .. } => return Some(self.template.name(*targets.first()?)),
            Effect::Push(_) => "`push`",
            Effect::Pop => "`pop`",
            Effect::Stay | Effect::Broken => "`internal` transitions",
        };
        self.refuse(&transition.target_span, feature)
    }

    fn conditions(&mut self, transition: &Transition) -> Option<Vec<Value>> {
        let (span, is_shared) = (&transition.trigger_span, transition.source == StateId::ROOT);
        // Expressions have been refused under their own keys.
        let is_expression = |hook| self.template.formula(hook).is_some();
        let is_if =
            |guard: &&Condition| matches!(guard, &&Condition::Hook(it) if is_expression(it));
        let guard = transition.guard.as_ref().filter(|it| !is_if(it));
        let feature = match (&transition.trigger, transition.delay(), guard) {
            (Trigger::Always, ..) => "`condition: always`",
            (Trigger::Tick, _, None) => return None,
            (_, Some(Delay::Computed(hook)), _) if is_expression(hook) => return None,
            (Trigger::Signal(_), _, None) => return Some(vec!["manual".into()]),
            (Trigger::Signal(_), ..) => "`when` as a guard on a signal",
            (Trigger::Becomes(_), ..) => "`becomes`",
            (Trigger::Done, ..) => "`done`",
            (_, Some(_), _) if is_shared => "delay (`after` or `every`) on the template itself",
            (_, Some(Delay::Fixed(ticks)), None) => {
                return Some(vec![wait("delay", build::Delay::from(ticks).into())]);
            }
            // A state is first evaluated one tick after its entry anyway.
            (_, None | Some(Delay::Fixed(1)), Some(guard)) => {
                return self.alternatives(guard, span);
            }
            (_, Some(Delay::Fixed(_)), Some(_)) => "`when` as a guard on a delay",
            _ => "Rust code",
        };
        self.refuse(span, feature)
    }

    /// Conditions that are tried in turn, as `any` tries its parts.
    fn alternatives(&mut self, condition: &Condition, span: &Span) -> Option<Vec<Value>> {
        let feature = match condition {
            Condition::Hook(id) => {
                let is_command = self.template.hooks[id.0].kind == HookKind::Command;
                let kind = if is_command { "command" } else { "predicate" };
                return Some(vec![wait(kind, self.text(*id)?.into())]);
            }
            Condition::Any(parts) if !parts.is_empty() => {
                let mut all = Vec::new();
                for part in parts {
                    all.extend(self.alternatives(part, span).unwrap_or_default());
                }
                return Some(all);
            }
            Condition::All(parts) => match &parts[..] {
                [] => return Some(vec![wait("delay", 1.into())]),
                [only] => return self.alternatives(only, span),
                _ => "`all` conditions",
            },
            Condition::Not(inner) => match &**inner {
                Condition::Not(twice) => return self.alternatives(twice, span),
                _ => "`not` conditions",
            },
            Condition::In(_) => "`in` conditions",
            Condition::Tag(..) => "`tag` conditions",
            Condition::Chance(_) => "`chance` conditions",
            Condition::Chosen(_) => "`choose`",
            Condition::Any(_) | Condition::Broken => "empty `any`",
        };
        self.refuse(span, feature)
    }

    fn command(&mut self, actions: &Actions) -> Option<&'a str> {
        let mut commands = Vec::new();
        for action in &actions.list {
            commands.extend(match action {
                Action::Run(hook) | Action::Set(hook) => self.text(*hook),
                Action::Raise(_, span) => self.refuse(span, "`raise`"),
            });
        }
        if commands.len() > 1 {
            return self.refuse(&actions.span, "lists of several commands");
        }
        commands.pop()
    }

    /// An expression has none, and has been refused already.
    fn text(&mut self, id: HookId) -> Option<&'a str> {
        let hook = &self.template.hooks[id.0];
        match &hook.body {
            HookBody::Text(text) => Some(text),
            HookBody::Code(_) => self.refuse(&hook.span, "Rust code"),
            HookBody::Child { .. } => self.refuse(&hook.span, "`children`"),
            HookBody::EmitOwner(_) => self.refuse(&hook.span, "`emit_owner`"),
            HookBody::Expression(_) => None,
        }
    }

    fn refuse<T>(&mut self, span: &Span, feature: &str) -> Option<T> {
        self.problems.push(unwritable(span, format!("Bookshelf has no {feature}")));
        None
    }
}

struct FlatState<'a> {
    id: StateId,
    on_enter: Option<&'a str>,
    on_tick: Option<&'a str>,
    on_exit: Option<&'a str>,
    /// The edges that it tries, in order.
    leaving: Vec<usize>,
}

impl<'a> FlatState<'a> {
    /// An edge of the template leaves other states too, so its action cannot move here.
    fn absorb_leaving(&mut self, edges: &[Edge<'a>], is_placed: &mut [bool]) {
        if self.leaving.iter().all(|&edge| edges[edge].original.source == self.id) {
            absorb(&mut self.on_exit, &self.leaving, edges, is_placed);
        }
    }

    fn to_value(&self, template: &Template, edges: &[Edge<'_>]) -> Value {
        let mut transitions = Vec::new();
        for &edge in &self.leaving {
            transitions.extend_from_slice(&edges[edge].parts);
        }
        compound(vec![
            ("name", Some(template.name(self.id).into())),
            ("on_enter", self.on_enter.map(Value::from)),
            ("on_tick", self.on_tick.map(Value::from)),
            ("on_exit", self.on_exit.map(Value::from)),
            ("final", template.state(self.id).is_final.then(|| true.into())),
            ("transitions", (!transitions.is_empty()).then(|| transitions.into())),
        ])
    }
}

/// Makes an empty hook of the action that all the ways through it share, if they do.
fn absorb<'a>(
    hook: &mut Option<&'a str>,
    ways: &[usize],
    edges: &[Edge<'a>],
    is_placed: &mut [bool],
) {
    let action = ways.first().and_then(|&first| edges[first].action);
    if hook.is_none() && ways.iter().all(|&way| edges[way].action == action && !is_placed[way]) {
        *hook = action;
        for &way in ways {
            is_placed[way] = action.is_some();
        }
    }
}

/// The `name` of each transition, by [`TransitionId`].
fn labels(state: &Value) -> Vec<Option<&str>> {
    let own = state.list("transitions").iter().map(|transition| transition.get("name")?.as_str());
    let mut all: Vec<_> = own.collect();
    for child in state.list("states") {
        all.append(&mut labels(child));
    }
    all
}

fn wait(kind: &str, wait: Value) -> Value {
    compound(vec![("type", Some(kind.into())), ("wait", Some(wait))])
}

fn compound(fields: Vec<(&str, Option<Value>)>) -> Value {
    let present = fields.into_iter().filter_map(|(key, value)| Some(Field::new(key, value?)));
    present.collect::<Compound>().into()
}
