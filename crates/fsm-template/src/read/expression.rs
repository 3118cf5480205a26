//! Reading expressions, each as a hook that the engines run themselves.

use std::ops::Range;

use fsm_core::{Number, Stamp, Type};
use fsm_expression::{Bounds, Error, Expression, Mistake, Parsed, Scope, Source};
use fsm_value::{Diagnostic, Rule, Span, Value};

use super::names::two_names;
use super::pasted::Grouped;
use super::reader::{Meaning, Reader, Site};
use crate::ast::{Formula, HookBody, HookId, HookKind};

impl Reader<'_> {
    /// An expression of this type. It is nothing only if an error has been reported.
    pub(super) fn expression(&mut self, value: &Value, ty: Type, site: Site) -> Option<Formula> {
        self.formula(value, site, &|text, scope| fsm_expression::parse(text, ty, scope))
    }

    pub(super) fn assignment(&mut self, value: &Value, site: Site) -> Option<HookId> {
        let formula = self.formula(value, site, &fsm_expression::parse_assignment)?;
        Some(self.add_formula(formula, HookKind::Action, value, site))
    }

    pub(super) fn add_formula(
        &mut self,
        formula: Formula,
        kind: HookKind,
        at: &Value,
        site: Site,
    ) -> HookId {
        self.template.formulas.push(formula);
        self.hook(kind, HookBody::Expression(self.template.formulas.len() - 1), &at.span, site)
    }

    fn formula(
        &mut self,
        value: &Value,
        site: Site,
        parse: &dyn Fn(&str, Scope<'_>) -> Result<Parsed, Error>,
    ) -> Option<Formula> {
        let Some(text) =
            value.as_name().map(str::to_owned).or_else(|| Some(value.as_number()?.to_string()))
        else {
            let problem =
                Diagnostic::mismatch(Rule::InvalidExpression, value, "an expression", "a string");
            return self.fail(problem);
        };
        let (grouped, mut constants) = (Grouped::new(&text, &value.span), Vec::new());
        let (text, place) = (&grouped.text, |bytes| grouped.place(bytes));
        let parsed = parse(text, &mut |name, bytes| {
            let span = place(bytes.clone());
            constants.extend(span.constant(name).map(|it| (bytes, it.value)));
            self.resolve(name, &span, site)
        });
        match parsed {
            Ok(Parsed { expression, target, truncations }) => {
                self.diagnostics.extend(truncations.into_iter().map(|bytes: Range<usize>| {
                    let message = format!("`{}` divides ints, so it has no fraction", &text[bytes.clone()]);
                    Diagnostic::new(Rule::IntegerDivision, &place(bytes), message)
                        .with_help("multiply by `1.0` before dividing, or put it in `floor(…)` if that is meant")
                }));
                // Outside its part, a parameter's name would say nothing.
                let mut text = text.clone();
                for (bytes, number) in constants.into_iter().rev() {
                    text.replace_range(bytes, &number.to_string());
                }
                Some(Formula { text, expression, target })
            }
            Err(error) => {
                let bytes = error.range.clone();
                self.report_mistake(&text[bytes.clone()], &place(bytes), error, site);
                None
            }
        }
    }

    fn resolve(&mut self, name: &str, span: &Span, site: Site) -> Option<Expression> {
        let payload = site.signal.map_or(&[][..], |signal| self.template.payload(signal));
        let field = payload.iter().position(|field| field.name.text == name);
        if let Some(constant) = span.constant(name) {
            let hidden = field.map(|place| &payload[place].name.span);
            let hidden = hidden.or_else(|| Some(&self.meaning(site.state, name)?.1));
            let problem = hidden.map(|other| two_names(name, &constant.span, other));
            self.diagnostics.extend(problem);
            return Some(Expression::constant(constant.value));
        } else if let Some(place) = field {
            return Some(Expression::read(Source::Field(place), payload[place].ty, Bounds::ANY));
        } else if name == "ticks" {
            let bounds = Bounds(0, Stamp::MAX_ELAPSED.cast_signed());
            return Some(Expression::read(Source::Ticks, Type::Int, bounds));
        }
        Some(match self.meaning(site.state, name)?.0 {
            Meaning::Variable(index) => {
                let variable = &self.template.variables[index];
                let bounds = match variable.range {
                    Some((Number::Int(low), Number::Int(high))) => Bounds(low, high),
                    _ => Bounds::ANY,
                };
                Expression::read(Source::Variable(index), variable.start.ty(), bounds)
            }
            Meaning::Parameter(value) => Expression::constant(value),
            Meaning::Input => {
                let HookId(hook) =
                    self.hook(HookKind::Input, HookBody::Text(name.into()), span, site);
                Expression::read(Source::Input(hook), Type::Float, Bounds::ANY)
            }
            Meaning::Broken => return None,
        })
    }

    fn report_mistake(
        &mut self,
        written: &str,
        span: &Span,
        Error { mistake, message, help, .. }: Error,
        site: Site,
    ) {
        let rule = match mistake {
            Mistake::Invalid => Rule::InvalidExpression,
            Mistake::TooLarge => Rule::TooLarge,
            Mistake::UnknownName => return self.report_unknown(written, span, message, site),
            Mistake::UnknownFunction => Rule::UnknownName,
            Mistake::TypeMismatch => Rule::TypeMismatch,
            Mistake::DivisionByZero => Rule::DivisionByZero,
        };
        let mut problem = Diagnostic::new(rule, span, message);
        problem.help = help.map(str::to_owned);
        self.report(problem);
    }

    fn report_unknown(&mut self, name: &str, span: &Span, message: String, site: Site) {
        let is_explained = self.meaning(site.state, name).is_some()
            || self.scopes.has_unread_names && self.diagnostics.prevents_start();
        if is_explained || self.subtrees.is_skimming {
            return;
        }
        let (template, mut suggester) = (&self.template, std::mem::take(&mut self.suggester));
        let fields = site.signal.map_or(&[][..], |signal| template.payload(signal));
        let fields = fields.iter().map(|it| it.name.text.as_str());
        let declared = self.visible(site.state).flat_map(|names| names.keys().map(String::as_str));
        let constants = span.constants().iter().map(|it| it.name.as_str());
        let nearest =
            suggester.nearest(name, fields.chain(declared).chain(constants).chain(["ticks"]));
        let help = match template.variables.iter().find(|it| it.name.text == name) {
            Some(variable) => format!(
                "only `{}` and the states inside it see that variable",
                template.name(variable.owner)
            ),
            None if template.payloads.iter().flatten().any(|it| it.name.text == name) => {
                "only the guard and the action of a transition on its signal see that field".into()
            }
            None => nearest.map_or(
                "declare it in `vars` or `reads`, or in `params` as a number".into(),
                |it| format!("did you mean `{it}`?"),
            ),
        };
        self.suggester = suggester;
        self.report(Diagnostic::new(Rule::UnknownName, span, message).with_help(help));
    }
}
