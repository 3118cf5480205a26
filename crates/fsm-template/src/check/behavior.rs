//! What each node of a behavior can say, and so `unreachable-branch` and `unreachable-goal`.

use fsm_core::{Facts, NodeId, PlannerStep, Progress};
use fsm_value::{Diagnostic, Diagnostics, Rule, Span};

use crate::ast::behavior::{Behaviors, Kind, Node, Outcomes, Planner};
use crate::ast::{Action, Condition};

pub(super) fn check(behaviors: &mut Behaviors, diagnostics: &mut Diagnostics) {
    for index in (0..behaviors.nodes.len()).rev() {
        behaviors.nodes[index].can = outcomes(behaviors, &behaviors.nodes[index]);
    }
    for node in &behaviors.nodes {
        match &node.kind {
            &Kind::Series { goes_on, .. } => diagnostics.extend(cut_off(behaviors, node, goes_on)),
            Kind::Action(Action::Raise(..) | Action::Set(_), on_interrupt)
                if !on_interrupt.list.is_empty() =>
            {
                let message =
                    "`on_interrupt` never runs, because `raise` and `set` succeed at once";
                diagnostics.push(Diagnostic::new(Rule::UnusedHook, &on_interrupt.span, message));
            }
            &Kind::Plan(planner) => {
                plan(behaviors, node, &behaviors.planners[planner], diagnostics);
            }
            _ => {}
        }
    }
    let scores = behaviors.choices.iter().flat_map(|choice| &choice.scores);
    let weightless = scores.filter(|score| score.weight == 0.0);
    diagnostics.extend(weightless.map(|it| unreachable(&it.span, "its weight is 0")));
}

/// Those of its children are known.
fn outcomes(behaviors: &Behaviors, node: &Node) -> Outcomes {
    let children = || node.children.iter().map(|&child| behaviors.node(child).can);
    let any = |progress| children().any(|can| can.has(progress));
    let (succeed, fail, run) =
        (any(Progress::Success), any(Progress::Failure), any(Progress::Running));
    let (succeed, fail, run) = match node.kind {
        Kind::Series { goes_on, .. } => {
            let tried = children().position(|can| !can.has(goes_on));
            let may = |progress| match tried {
                Some(_) if progress == goes_on => false,
                _ => children()
                    .take(tried.map_or(usize::MAX, |last| last + 1))
                    .any(|can| can.has(progress)),
            };
            (may(Progress::Success), may(Progress::Failure), may(Progress::Running))
        }
        Kind::Parallel(needs) => {
            let count = |progress| children().filter(|can| can.has(progress)).count() as u64;
            let spare = node.children.len() as u64 - needs;
            (count(Progress::Success) >= needs, count(Progress::Failure) > spare, run)
        }
        Kind::Invert => (fail, succeed, run),
        Kind::Repeat(times) => {
            (succeed && times.is_some(), fail, run || succeed && times != Some(1))
        }
        Kind::UntilFail => (fail, false, run || succeed),
        Kind::Timeout(_) => (succeed, fail || run, run),
        Kind::Cooldown(_) => (succeed, fail || succeed, run),
        Kind::Wait(_) => (true, false, true),
        Kind::Condition(ref condition) => {
            (may_be(condition, true), may_be(condition, false), false)
        }
        Kind::Action(Action::Raise(..) | Action::Set(_), _) => (true, false, false),
        Kind::Utility(choice) => (succeed, fail || behaviors.choices[choice].may_decline(), run),
        Kind::Action(..) | Kind::Plan(_) | Kind::Broken => return Outcomes::ALL,
    };
    Outcomes { succeed, fail, run }
}

fn may_be(condition: &Condition, answer: bool) -> bool {
    match (condition, answer) {
        (Condition::Not(inner), _) => may_be(inner, !answer),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => {
            parts.iter().all(|part| may_be(part, answer))
        }
        (Condition::All(parts) | Condition::Any(parts), _) => {
            parts.iter().any(|part| may_be(part, answer))
        }
        (&Condition::Chance(probability), _) => {
            if answer {
                probability > 0.0
            } else {
                probability < 1.0
            }
        }
        _ => true,
    }
}

fn unreachable(span: &Span, reason: &str) -> Diagnostic {
    Diagnostic::new(Rule::UnreachableBranch, span, format!("this never runs, because {reason}"))
}

/// The first child of a sequence or a selector that it cannot get to.
fn cut_off(behaviors: &Behaviors, node: &Node, goes_on: Progress) -> Option<Diagnostic> {
    let stops = |[before, _]: &&[NodeId; 2]| !behaviors.node(*before).can.has(goes_on);
    let [before, after] = node.children.array_windows().find(stops)?.map(|id| behaviors.node(id));
    let verb = if goes_on == Progress::Success { "succeeds" } else { "fails" };
    let problem = unreachable(after.place(), &format!("the node before it never {verb}"));
    Some(
        problem
            .with_related(before.place(), format!("this never {verb}"))
            .with_help("put that one last"),
    )
}

fn plan(behaviors: &Behaviors, node: &Node, planner: &Planner, diagnostics: &mut Diagnostics) {
    let goals = planner.goals.iter().zip(&planner.goal_spans);
    let unreachable_goals = goals.filter_map(|(&goal, span)| {
        let message = format!("no plan can reach this goal, because {}", obstacle(planner, goal)?);
        let help = "add a step that gives it; what only has to hold belongs in a step's `needs`";
        Some(Diagnostic::new(Rule::UnreachableGoal, span, message).with_help(help))
    });
    let problems: Vec<_> = unreachable_goals.collect();
    if problems.is_empty() {
        let idle = node.children.iter().zip(useful(planner)).filter(|(_, is_useful)| !is_useful);
        let reason = "no goal, and no step towards one, needs what it gives";
        diagnostics
            .extend(idle.map(|(&step, _)| unreachable(behaviors.node(step).place(), reason)));
    }
    diagnostics.extend(problems);
}

/// Why no world has a plan for a goal, or none in which one of its facts is still to be had.
fn obstacle(planner: &Planner, goal: Facts) -> Option<String> {
    let changes =
        |operator: &PlannerStep| operator.gives.shared(goal) & !operator.needs.shared(goal);
    let missing = goal.mask & !planner.steps.iter().map(changes).fold(0, |all, bits| all | bits);
    if let Some((name, _)) = planner.facts.get(missing.trailing_zeros() as usize) {
        let value = goal.values >> missing.trailing_zeros() & 1 != 0;
        return Some(format!("no step makes `{name}` {value}"));
    }
    let can_be_last = |operator: &PlannerStep| {
        let after = operator.gives.applied(operator.needs.applied(goal.values));
        changes(operator) != 0 && goal.unmet(after) == 0
    };
    (!planner.steps.iter().any(can_be_last))
        .then(|| "each step towards it rules out a part of it".into())
}

/// For each step, whether it gives what a goal needs, or what a useful step does.
fn useful(planner: &Planner) -> Vec<bool> {
    let (mut is_useful, mut wanted) = (vec![false; planner.steps.len()], planner.goals.clone());
    while let Some(want) = wanted.pop() {
        for (operator, is_useful) in planner.steps.iter().zip(&mut is_useful) {
            if operator.gives.shared(want) != 0 && !std::mem::replace(is_useful, true) {
                wanted.push(operator.needs);
            }
        }
    }
    is_useful
}
