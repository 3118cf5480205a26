//! How the nodes of a behavior are put into words.

use fsm_core::{Curve, Facts, NodeId, Progress, Response, StateId};
use fsm_value::sort::Arrange;

use super::Wording;
use crate::ast::HookId;
use crate::ast::behavior::{Kind, Node, Planner};

/// The most nodes that are shown of one tree.
const MAX_LINES: usize = 60;

/// A line of the outline of a behavior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeLine {
    /// The last line of a tree that is cut short has none.
    pub node: Option<NodeId>,
    /// The number of its ancestors.
    pub depth: usize,
    /// What it is, and what its parent picks it by.
    pub text: String,
}

impl Wording<'_> {
    /// A state's behavior, a parent before its children. Of a long one, the deepest nodes are left out.
    #[must_use]
    pub fn tree(self, state: StateId) -> Vec<TreeLine> {
        let mut nodes: Vec<_> = self.template.behaviors.of(state).collect();
        nodes.arrange_by_key(|(_, node)| node.depth);
        let hidden = nodes.len().saturating_sub(MAX_LINES);
        nodes.truncate(MAX_LINES);
        nodes.arrange_by_key(|(id, _)| id.index());
        let line = |&(id, node): &(NodeId, &Node)| {
            let reason = nodes.iter().find_map(|(_, parent)| self.reason(parent, id));
            let text = self.line(node) + &reason.map(|it| format!(" ({it})")).unwrap_or_default();
            TreeLine { node: Some(id), depth: node.depth as usize, text }
        };
        let rest = TreeLine { node: None, depth: 0, text: format!("… and {hidden} more") };
        nodes.iter().map(line).chain((hidden > 0).then_some(rest)).collect()
    }

    /// A node's `name`, or else its kind and what it is about.
    #[must_use]
    pub fn node(self, id: NodeId) -> String {
        let node = self.template.behaviors.node(id);
        node.name.as_deref().map_or_else(|| self.kind(node), |name| self.visible(name))
    }

    fn kind(self, node: &Node) -> String {
        match &node.kind {
            &Kind::Series { goes_on, is_reactive } => {
                let kind = if goes_on == Progress::Success { "sequence" } else { "selector" };
                if is_reactive { format!("reactive {kind}") } else { kind.into() }
            }
            &Kind::Parallel(needs) => format!("parallel, {needs} of {}", node.children.len()),
            Kind::Invert => "invert".into(),
            Kind::Repeat(None) => "repeat forever".into(),
            Kind::Repeat(Some(times)) => format!("repeat {times}"),
            Kind::UntilFail => "until fail".into(),
            &Kind::Timeout(delay) => format!("timeout {}", self.delay(delay)),
            &Kind::Cooldown(delay) => format!("cooldown {}", self.delay(delay)),
            &Kind::Wait(delay) => format!("wait {}", self.delay(delay)),
            Kind::Condition(it) => format!("[{}]", self.visible(&self.condition(it))),
            Kind::Action(action, _) => self.action(action),
            Kind::Utility(_) => "utility".into(),
            Kind::Plan(_) => "plan".into(),
            Kind::Broken => "?".into(),
        }
    }

    pub(super) fn score(self, choice: usize, place: usize) -> String {
        let score = &self.template.behaviors.choices[choice].scores[place];
        let inputs = score.considerations.iter().take(self.most_chars);
        let inputs = inputs.map(|&(input, response)| self.consideration(input, response));
        let is_plain =
            (score.weight - 1.0).abs() < f32::EPSILON && !score.considerations.is_empty();
        let weight = (!is_plain).then(|| format!("weight {}", score.weight));
        let product = weight.into_iter().chain(inputs).collect::<Vec<_>>().join(" × ");
        if score.commits { product + ", to its end" } else { product }
    }

    fn line(self, node: &Node) -> String {
        let name = node.name.as_deref().map(|name| format!("{}: ", self.visible(name)));
        let goals = match node.kind {
            Kind::Plan(planner) => self.goals(&self.template.behaviors.planners[planner]),
            _ => String::new(),
        };
        name.unwrap_or_default() + &self.kind(node) + &goals
    }

    /// What `parent` picks a node by, if that is one of its options or steps.
    #[must_use]
    pub fn reason(self, parent: &Node, child: NodeId) -> Option<String> {
        let place = || parent.children.iter().position(|&it| it == child);
        Some(self.visible(&match parent.kind {
            Kind::Utility(choice) => self.score(choice, place()?),
            Kind::Plan(planner) => self.step(&self.template.behaviors.planners[planner], place()?),
            _ => return None,
        }))
    }

    /// Such as `hunger`, or `quadratic(hunger, 0 to 100)`.
    #[must_use]
    pub fn consideration(self, input: HookId, Response { range, curve }: Response) -> String {
        let input = self.hook(input);
        // The input at which the curve turns, without the error of scaling it there and back.
        let at = |x: f32| {
            format!(", at {}", (x.mul_add(range.1 - range.0, range.0) * 1e3).round() / 1e3)
        };
        let (name, shape) = match curve {
            Curve::Linear if range == (0.0, 1.0) => return input,
            Curve::Linear => ("linear", String::new()),
            Curve::Inverse => ("inverse", String::new()),
            Curve::Quadratic => ("quadratic", String::new()),
            Curve::Exponential { .. } => ("exponential", String::new()),
            Curve::Logistic { at: x, .. } => ("logistic", at(x)),
            Curve::Step { at: x } => ("step", at(x)),
        };
        let range = (range != (0.0, 1.0)).then(|| format!(", {} to {}", range.0, range.1));
        format!("{name}({input}{}{shape})", range.unwrap_or_default())
    }

    fn goals(self, planner: &Planner) -> String {
        let goals: Vec<_> = planner.goals.iter().map(|&goal| self.facts(planner, goal)).collect();
        format!(" for {}", self.visible(&goals.join("; ")))
    }

    /// Such as `at_door, not locked → inside, cost 5`.
    #[must_use]
    pub fn step(self, planner: &Planner, place: usize) -> String {
        let step = planner.steps[place];
        let cost = if step.cost == 1 { String::new() } else { format!(", cost {}", step.cost) };
        let [needs, gives] = [step.needs, step.gives].map(|it| self.facts(planner, it));
        format!("{needs} → {gives}{cost}").trim_start().into()
    }

    /// Such as `at_door, not locked`.
    #[must_use]
    pub fn facts(self, planner: &Planner, facts: Facts) -> String {
        let meant = planner.facts.iter().zip(0..).filter(|(_, bit)| facts.mask >> bit & 1 != 0);
        let literals = meant.map(|((name, _), bit)| {
            format!(
                "{}{}",
                if facts.values >> bit & 1 == 0 { "not " } else { "" },
                self.visible(name)
            )
        });
        literals.collect::<Vec<_>>().join(", ")
    }
}
