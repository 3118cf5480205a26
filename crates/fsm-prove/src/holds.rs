//! Whether a condition in `never` holds.

use fsm_core::{StateId, View};
use fsm_expression::{Expression, Kind, Source};
use fsm_interpreter::{Tracking, Words, settled};
use fsm_template::ast::{Condition, HookId, Template};

/// Nothing, if that depends on a variable that is not kept.
pub(super) fn holds_in(
    template: &Template,
    condition: &Condition,
    (view, variables): (View<'_, Words<&[u64]>>, &[Tracking]),
    is_active: &dyn Fn(StateId) -> bool,
) -> Option<bool> {
    let atom = |atom: &Expression| {
        let read = |source| match source {
            Source::Variable(index) => view.shape.variables[index].get(view.cells).bits(),
            _ => 0,
        };
        settled(atom, &template.variables)
            .or_else(|| Tracking::knows(variables, atom).then(|| atom.holds_for(&read)))
    };
    let value = |hook| value_of(&template.formula(hook)?.expression, &atom);
    holds(condition, &|state| Some(is_active(state)), &value)
}

/// Nothing, if that depends on a state or a hook for which there is no answer.
pub(super) fn holds(
    condition: &Condition,
    is_active: &dyn Fn(StateId) -> Option<bool>,
    value: &dyn Fn(HookId) -> Option<bool>,
) -> Option<bool> {
    let each = |parts: &'_ [Condition], decisive| {
        joined(parts.iter().map(|it| holds(it, is_active, value)), decisive)
    };
    match condition {
        Condition::In(state) => is_active(*state),
        Condition::Tag(_, states) => joined(states.iter().map(|&state| is_active(state)), true),
        Condition::Hook(hook) => value(*hook),
        Condition::Not(inner) => holds(inner, is_active, value).map(|it| !it),
        Condition::All(parts) => each(parts, false),
        Condition::Any(parts) => each(parts, true),
        Condition::Chance(_) | Condition::Chosen(_) | Condition::Broken => None,
    }
}

fn value_of(expression: &Expression, atom: &dyn Fn(&Expression) -> Option<bool>) -> Option<bool> {
    let mut parts = expression.operands().iter().map(|it| value_of(it, atom));
    match expression.kind {
        Kind::Not(_) => parts.next()?.map(|it| !it),
        Kind::And(_) => joined(parts, false),
        Kind::Or(_) => joined(parts, true),
        _ => atom(expression),
    }
}

/// `decisive`, if any of the answers is.
fn joined(answers: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for answer in answers {
        match answer {
            Some(it) if it == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

/// Whether a condition needs two states at once that the hierarchy keeps apart.
pub(super) fn is_ruled_out(template: &Template, condition: &Condition) -> bool {
    let Condition::All(parts) = condition else { return false };
    let needed = parts.iter().take(MOST_COMPARED).filter_map(|part| match part {
        Condition::In(state) => Some(std::slice::from_ref(state)),
        Condition::Tag(_, states) if states.len() <= MOST_COMPARED => Some(&states[..]),
        _ => None,
    });
    let all_apart = |these: &[StateId], those: &[StateId]| {
        these.iter().all(|&a| those.iter().all(|&b| !template.can_coexist(a, b)))
    };
    needed.clone().any(|these| needed.clone().any(|those| all_apart(these, those)))
}

/// Comparing each state with each other takes no budget, so it is kept short.
const MOST_COMPARED: usize = 32;
