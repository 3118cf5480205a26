//! Reading a planner: its facts, its goals and its steps.

use fsm_core::{Facts, PlannerStep};
use fsm_value::{Compound, Diagnostic, Field, Rule, Span, Value};

use super::{Spot, all_read};
use crate::ast::Condition;
use crate::ast::behavior::Planner;
use crate::read::reader::Reader;

const DEFAULT_BUDGET: u32 = 1_000;
const MAX_BUDGET: u32 = 1_000_000;
const MAX_COST: u32 = 1_000_000;

type Sensed = Vec<(String, Condition)>;

impl<'a> Reader<'a> {
    pub(super) fn planner(
        &mut self,
        field: &'a Field,
        fields: &'a Compound,
        inside: Spot,
    ) -> Option<usize> {
        let mut facts = Sensed::new();
        for fact in self.required(fields, "facts", &field.key_span)? {
            let fact = self.fact(fact, &facts, inside)?;
            facts.push(fact);
        }
        let written = self.required(fields, "goals", &field.key_span).unwrap_or_default();
        let goals = all_read(written.iter().map(|goal| self.goal(goal, &facts)));
        let steps =
            all_read(self.options(field)?.iter().map(|it| self.plan_step(it, &facts, inside)));
        let planner = Planner {
            budget: self.count(fields, "budget", MAX_BUDGET)?.unwrap_or(DEFAULT_BUDGET),
            goals: goals.filter(|_| !written.is_empty())?,
            goal_spans: written.iter().map(|goal| goal.span.clone()).collect(),
            steps: steps?,
            facts,
        };
        self.template.behaviors.planners.push(planner);
        Some(self.template.behaviors.planners.len() - 1)
    }

    fn required(
        &mut self,
        fields: &'a Compound,
        key: &'static str,
        span: &Span,
    ) -> Option<&'a [Value]> {
        let Some(field) = fields.field(key) else {
            let problem = Diagnostic::new(Rule::InvalidNode, span, format!("this has no `{key}`"));
            return self.missing(fields, &[key], problem.with_help(format!("add `{key}: […]`")));
        };
        self.options(field)
    }

    fn fact(
        &mut self,
        value: &'a Value,
        earlier: &Sensed,
        inside: Spot,
    ) -> Option<(String, Condition)> {
        let fields = self.compound(value, "a fact")?;
        self.check_keys(fields, "a fact", &[&["name", "when"]]);
        let Some((written, when)) = fields.get("name").zip(fields.get("when")) else {
            let problem =
                Diagnostic::new(Rule::InvalidNode, &value.span, "this fact is incomplete");
            let help = "it needs a `name`, and a condition under `when`";
            return self.missing(fields, &["name", "when"], problem.with_help(help));
        };
        let name = self.name(written, "a fact's `name`")?;
        if earlier.iter().any(|(taken, _)| taken == name) {
            return self.bad_node(
                &written.span,
                format!("two facts are named `{name}`"),
                "rename one",
            );
        }
        Some((name.to_owned(), self.condition(when, inside.site)))
    }

    fn goal(&mut self, value: &'a Value, facts: &Sensed) -> Option<Facts> {
        let goal = self.literals(value, facts)?;
        if goal.mask == 0 {
            let problem = Diagnostic::new(Rule::EmptyComposite, &value.span, "this goal is empty");
            self.report(problem.with_help("list the facts that should come to hold"));
        }
        Some(goal).filter(|goal| goal.mask != 0)
    }

    fn plan_step(&mut self, value: &'a Value, facts: &Sensed, inside: Spot) -> Option<PlannerStep> {
        let fields = self.compound(value, "a step of a plan")?;
        self.check_keys(fields, "a step of a plan", &[&["needs", "gives", "cost", "do"]]);
        let body = self.body(fields, &value.span, inside);
        let needs =
            fields.get("needs").map_or(Some(Facts::default()), |it| self.literals(it, facts));
        let Some(gives) = fields.get("gives") else {
            let problem =
                Diagnostic::new(Rule::InvalidNode, &value.span, "this step has no effects");
            return self.missing(
                fields,
                &["gives"],
                problem.with_help("add `gives: …` with a fact"),
            );
        };
        let gives = self.literals(gives, facts);
        let cost = self.count(fields, "cost", MAX_COST)?.unwrap_or(1);
        body.and(Some(PlannerStep { needs: needs?, gives: gives?, cost }))
    }

    /// A fact, `{ not: fact }`, or a list of those.
    fn literals(&mut self, value: &'a Value, facts: &Sensed) -> Option<Facts> {
        let mut all = Facts::default();
        for item in value.one_or_many() {
            let negated =
                item.get("not").filter(|_| item.as_compound().is_some_and(|it| it.len() == 1));
            let bit = self.fact_bit(negated.unwrap_or(item), facts)?;
            let values = if negated.is_some() { 0 } else { bit };
            if all.unmet(values) & bit != 0 {
                let message = "this fact is listed as both true and false";
                return self.bad_node(&item.span, message, "keep one");
            }
            all = Facts { mask: all.mask | bit, values: all.values | values };
        }
        Some(all)
    }

    fn fact_bit(&mut self, value: &'a Value, facts: &Sensed) -> Option<u64> {
        if value.as_compound().is_some() {
            let help = "write its name, or `{ not: name }`; its condition belongs under `facts`";
            return self.bad_node(&value.span, "this is no fact", help);
        }
        let name = self.name(value, "a fact")?;
        let names = || facts.iter().map(|(name, _)| name.as_str());
        names().position(|known| known == name).map(|place| 1 << place).or_else(|| {
            let nearest = self.suggester.nearest(name, names());
            let message = format!("no fact is named `{name}`");
            let problem = Diagnostic::new(Rule::UnknownFact, &value.span, message);
            self.fail(problem.with_help("list it under `facts`").with_suggestion(nearest))
        })
    }
}
