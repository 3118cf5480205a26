//! Reading `never` and `budget`.

use fsm_value::{Compound, Diagnostic, Rule, Value};

use super::condition::OPERATORS;
use super::reader::{Reader, Site};
use super::values::as_whole;
use crate::ast::{Condition, Delay, Invariant};
use crate::limits::UNCOUNTED;

/// What may stand beside the condition.
const KEYS: [&str; 3] = ["name", "longer_than", "allow"];

const HELP: &str = "it has one of `in`, `tag`, `if`, `not`, `all` and `any`, and may have `name`, `longer_than` and `allow`";

/// A build should end within minutes.
const MOST_STEPS: i64 = 10_000_000;

impl<'a> Reader<'a> {
    pub(super) fn invariants(&mut self, fields: &'a Compound, site: Site) {
        let list = fields.get("never").and_then(|list| self.list(list, "`never`"));
        for value in list.unwrap_or_default() {
            let invariant = self.invariant(value, site);
            self.template.never.extend(invariant);
        }
        self.template.budget = fields.get("budget").and_then(|value| {
            let steps = as_whole(value).filter(|it| (1..=MOST_STEPS).contains(it));
            if steps.is_none() {
                let message =
                    format!("`budget` must be a whole number of steps, from 1 to {MOST_STEPS}");
                self.report(Diagnostic::new(Rule::InvalidField, &value.span, message));
            }
            steps.map(i64::cast_unsigned)
        });
    }

    fn invariant(&mut self, value: &'a Value, site: Site) -> Option<Invariant> {
        let condition = self.closed_condition(value, site);
        let allowed = value.get("allow").map(|list| self.allowed(list)).unwrap_or_default();
        let name = value.get("name").and_then(|name| self.name(name, "an invariant's `name`"));
        let longer_than = match value.get("longer_than") {
            Some(ticks) => Some(self.bound(ticks, site)?),
            None => None,
        };
        Some(Invariant {
            condition: condition?,
            name: name.map(str::to_owned),
            longer_than,
            span: value.span.clone(),
            may_be_unproven: allowed.contains(&Rule::Unproven),
        })
    }

    fn closed_condition(&mut self, value: &'a Value, site: Site) -> Option<Condition> {
        let hooks = self.template.hooks.len();
        let condition = match value.as_compound() {
            Some(fields) => {
                let operators = fields.iter().filter(|it| !KEYS.contains(&it.key.as_str()));
                if let Some(stray) = operators
                    .clone()
                    .find(|it| !OPERATORS.contains(&it.key.as_str()) && fields.iter().count() > 1)
                {
                    let nearest =
                        self.suggester.nearest(&stray.key, KEYS.into_iter().chain(OPERATORS));
                    let message = format!("an invariant has no key `{}`", stray.key);
                    let problem = Diagnostic::new(Rule::InvalidCondition, &stray.key_span, message);
                    return self.fail(problem.with_help(HELP).with_suggestion(nearest));
                }
                if operators.clone().next().is_none() {
                    return self.bad_condition(
                        &value.span,
                        "this invariant has no condition",
                        HELP,
                    );
                }
                self.only_operator(operators, &value.span, site)
            }
            None => self.condition(value, site),
        };
        let is_of_variables = |hook| {
            let formula = self.template.formula_of(hook);
            formula.is_some_and(|it| it.expression.is_closed() && !it.expression.reads_ticks())
        };
        let is_closed = self.template.hooks[hooks..].iter().all(is_of_variables);
        if is_closed && !condition.mentions(|it| matches!(it, Condition::Chance(_))) {
            return Some(condition);
        }
        self.template.hooks.truncate(hooks);
        let message = "a condition in `never` can only be about which states are active, and the template's variables";
        let help = "build it from `in`, `tag`, `not`, `all`, `any`, and an `if` that reads only variables and parameters";
        self.bad_condition(&value.span, message, help)
    }

    fn bound(&mut self, value: &Value, site: Site) -> Option<u64> {
        let hooks = self.template.hooks.len();
        // A delay of 0 is read as 1.
        if let Delay::Fixed(ticks @ ..UNCOUNTED) = self.delay(value, site)?
            && as_whole(value) != Some(0)
        {
            return Some(ticks);
        }
        self.template.hooks.truncate(hooks);
        let message = "`longer_than` must be a fixed time, of at least 1 tick and less than 2^32";
        self.bad_condition(
            &value.span,
            message,
            "write a number, a parameter or `{ seconds: 1.5 }`",
        )
    }
}
