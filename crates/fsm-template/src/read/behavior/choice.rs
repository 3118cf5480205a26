//! Reading scores and curves: those of a `utility` node, and those of a transition's `choose`.

use fsm_core::{Curve, MAX_OPTIONS, Picking, Response, StateId, Type};
use fsm_value::{Compound, Diagnostic, Field, Rule, Span, Value};

use super::{Spot, all_read};
use crate::ast::behavior::{Choice, Score};
use crate::ast::{Alternative, Condition, Effect, HookId, HookKind, Transition};
use crate::read::reader::{Reader, Site};
use crate::read::values::as_number;

/// The name of each curve, and the keys that shape it.
const CURVES: [(&str, &[&str]); 6] = [
    ("linear", &[]),
    ("inverse", &[]),
    ("quadratic", &[]),
    ("exponential", &["steepness"]),
    ("logistic", &["steepness", "at"]),
    ("step", &["at"]),
];

/// Sums of this many weights stay finite.
const MAX_WEIGHT: f32 = 1e9;

#[expect(clippy::cast_possible_truncation, reason = "scores have single precision")]
fn as_single(value: &Value) -> Option<f32> {
    as_number(value).map(|number| number as f32).filter(|number| number.is_finite())
}

/// The keys that `option_target` reports for itself.
fn refused(option: &Compound, keys: &[&str]) -> &'static [&'static str] {
    const STACK: &[&str] = &["push", "pop"];
    if keys.contains(&"to") && STACK.iter().any(|key| option.get(key).is_some()) {
        STACK
    } else {
        &[]
    }
}

impl<'a> Reader<'a> {
    pub(super) fn utility(
        &mut self,
        field: &'a Field,
        fields: &'a Compound,
        inside: Spot,
    ) -> Option<usize> {
        let body = |this: &mut Self, option, span: &_| this.body(option, span, inside);
        Some(self.choice(field, fields, inside.site, &["do", "commit"], body)?.0)
    }

    /// One transition for each target, which only differ in that.
    pub(in crate::read) fn alternatives(
        &mut self,
        shared: &Transition,
        field: &'a Field,
        fields: &'a Compound,
        site: Site,
    ) -> Option<Vec<Transition>> {
        let source = shared.source;
        let effect =
            |this: &mut Self, option, span: &_| Some(this.option_target(source, option, span));
        let (choice, effects) = self.choice(field, fields, site, &["to", "internal"], effect)?;
        if let Some(other) =
            ["to", "push", "pop", "internal"].iter().find_map(|key| fields.field(key))
        {
            let message = format!("`{}` cannot stand beside `choose`", other.key);
            return self.bad_structure(
                &other.key_span,
                message,
                "each option has a `to` of its own",
            );
        }
        let alternatives = effects.into_iter().enumerate().map(|(place, (effect, target_span))| {
            let alternative = Alternative { choice, place };
            let chosen = Condition::Chosen(alternative);
            let guard = Some(match shared.guard.clone() {
                Some(guard) => Condition::All(vec![guard, chosen]),
                None => chosen,
            });
            Transition {
                guard,
                effect,
                target_span,
                alternative: Some(alternative),
                ..shared.clone()
            }
        });
        Some(alternatives.collect())
    }

    fn option_target(
        &mut self,
        source: StateId,
        option: &'a Compound,
        span: &Span,
    ) -> (Effect, Span) {
        match self.effect(source, option, span) {
            (Effect::Push(_) | Effect::Pop, span) => {
                self.bad_structure::<()>(&span, "an option cannot use the stack", "give it a `to`");
                (Effect::Broken, span)
            }
            found => found,
        }
    }

    /// Reads a list of options, each with `keys` of its own that `read` is for.
    fn choice<T>(
        &mut self,
        field: &'a Field,
        fields: &'a Compound,
        site: Site,
        keys: &[&'static str],
        mut read: impl FnMut(&mut Self, &'a Compound, &Span) -> Option<T>,
    ) -> Option<(usize, Vec<T>)> {
        let options = self.options(field)?.iter().map(|value| {
            let option = self.compound(value, "an option")?;
            self.check_keys(
                option,
                "an option",
                &[&["score", "weight"], keys, refused(option, keys)],
            );
            self.score(option, &value.span, site).zip(read(self, option, &value.span))
        });
        let (scores, rest): (Vec<_>, _) = all_read(options)?.into_iter().unzip();
        let all = u32::try_from(scores.len()).ok()?;
        let is_lottery = scores.iter().all(|score: &Score| score.considerations.is_empty());
        let among = self.count(fields, "among", all)?.unwrap_or(if is_lottery { all } else { 1 });
        let picking = Picking { among, margin: self.factor(fields, "margin", 0.0)? };
        let choices = &mut self.template.behaviors.choices;
        choices.push(Choice { scores, picking, owner: site.state });
        Some((choices.len() - 1, rest))
    }

    /// A list that is neither empty nor too long for a set of bits.
    pub(super) fn options(&mut self, field: &'a Field) -> Option<&'a [Value]> {
        let items = self.members(field)?;
        if items.len() > MAX_OPTIONS {
            let message = format!("`{}` has more than {MAX_OPTIONS} entries", field.key);
            let problem = Diagnostic::new(Rule::TooLarge, &field.key_span, message);
            return self.fail(problem.with_help("split it into nodes that are inside each other"));
        }
        Some(items)
    }

    fn score(&mut self, option: &'a Compound, span: &Span, site: Site) -> Option<Score> {
        let written = option.get("score").map(Value::one_or_many);
        let each = written.unwrap_or_default().iter().map(|it| self.consideration(it, site));
        let considerations = all_read(each);
        let weight = self.factor(option, "weight", 1.0)?;
        let commits = self.flag(option, "commit")?;
        Some(Score { weight, considerations: considerations?, commits, span: span.clone() })
    }

    fn factor(&mut self, fields: &Compound, key: &str, default: f32) -> Option<f32> {
        let Some(value) = fields.get(key) else { return Some(default) };
        as_single(value).filter(|number| (0.0..=MAX_WEIGHT).contains(number)).or_else(|| {
            let message = format!("`{key}` must be a number from 0 to {MAX_WEIGHT}");
            self.bad_node(&value.span, message, "what changes in play belongs in a `score`")
        })
    }

    fn consideration(&mut self, value: &'a Value, site: Site) -> Option<(HookId, Response)> {
        let Some(fields) = value.as_compound() else {
            return Some((
                self.input(value, site)?,
                Response { range: (0.0, 1.0), curve: Curve::Linear },
            ));
        };
        let (name, shaping) =
            fields.get("curve").map_or(Some(CURVES[0]), |it| self.curve_name(it))?;
        let owner = format!("a consideration with a {name} curve");
        self.check_keys(fields, &owner, &[&["input", "value", "curve", "range"], shaping]);
        let input = match (fields.get("input"), fields.field("value")) {
            (Some(input), None) => self.input(input, site),
            (None, Some(Field { value, .. })) => {
                let formula = self.expression(value, Type::Float, site);
                formula.map(|it| self.add_formula(it, HookKind::Input, value, site))
            }
            (Some(_), Some(both)) => {
                self.bad_node(&both.key_span, "`value` stands in place of `input`", "keep one")
            }
            (None, None) => {
                let message = "this has no `input` or `value`";
                let problem = Diagnostic::new(Rule::InvalidNode, &value.span, message);
                return self.missing(
                    fields,
                    &["input", "value"],
                    problem.with_help(
                        "add the name of an input as `input`, or an expression as `value`",
                    ),
                );
            }
        };
        let range = fields.get("range").map_or(Some((0.0, 1.0)), |range| self.range(range))?;
        Some((input?, Response { range, curve: self.curve(name, fields, range)? }))
    }

    fn input(&mut self, value: &Value, site: Site) -> Option<HookId> {
        self.function(value, HookKind::Input, site).or_else(|| {
            let problem = Diagnostic::mismatch(Rule::InvalidNode, value, "an input", "a string");
            self.fail(problem.with_help("a constant factor is the option's `weight`"))
        })
    }

    fn curve_name(&mut self, value: &Value) -> Option<(&'static str, &'static [&'static str])> {
        CURVES.into_iter().find(|(name, _)| Some(*name) == value.as_name()).or_else(|| {
            let names = CURVES.map(|(name, _)| name);
            let nearest = value.as_name().and_then(|word| self.suggester.nearest(word, names));
            let problem = Diagnostic::new(Rule::InvalidCurve, &value.span, "this is no curve");
            let problem = problem.with_help(format!("use one of `{}`", names.join("`, `")));
            self.fail(problem.with_suggestion(nearest))
        })
    }

    fn range(&mut self, value: &Value) -> Option<(f32, f32)> {
        let ends = match value.as_list() {
            Some([from, to]) => as_single(from).zip(as_single(to)),
            _ => None,
        };
        ends.filter(|(from, to)| (to - from).is_normal()).or_else(|| {
            let help = "they are the inputs that count as 0 and as 1, such as `[0, 100]`";
            self.bad_curve(value, "`range` must be two different numbers", help)
        })
    }

    fn curve(&mut self, name: &str, fields: &Compound, range: (f32, f32)) -> Option<Curve> {
        Some(match name {
            "linear" => Curve::Linear,
            "inverse" => Curve::Inverse,
            "quadratic" => Curve::Quadratic,
            "exponential" => Curve::Exponential { steepness: self.steepness(fields, 4.0)? },
            "logistic" => Curve::Logistic {
                steepness: self.steepness(fields, 10.0)?,
                at: self.turning_point(fields, range)?,
            },
            _ => Curve::Step { at: self.turning_point(fields, range)? },
        })
    }

    fn steepness(&mut self, fields: &Compound, default: f32) -> Option<f32> {
        let Some(value) = fields.get("steepness") else { return Some(default) };
        as_single(value).filter(|number| (0.01..=80.0).contains(&number.abs())).or_else(|| {
            let message = "`steepness` must be from 0.01 to 80, or from -80 to -0.01";
            self.bad_curve(value, message, "for a straight line, use `linear`")
        })
    }

    /// It is written as an input, and kept as a share of the range.
    fn turning_point(&mut self, fields: &Compound, (from, to): (f32, f32)) -> Option<f32> {
        let Some(value) = fields.get("at") else { return Some(0.5) };
        let share = as_single(value).map(|at| (at - from) / (to - from));
        share.filter(|share| (0.0..=1.0).contains(share)).or_else(|| {
            let message = format!("`at` must be a number from {from} to {to}");
            let problem = Diagnostic::new(Rule::InvalidCurve, &value.span, message);
            self.missing(fields, &["range"], problem.with_help("it is an input within `range`"))
        })
    }

    fn bad_curve<T>(&mut self, value: &Value, message: &str, help: &str) -> Option<T> {
        self.fail(Diagnostic::new(Rule::InvalidCurve, &value.span, message).with_help(help))
    }
}
