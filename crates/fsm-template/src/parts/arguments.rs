//! Matching `with` to `params`.

use std::sync::Arc;

use fsm_core::Number;
use fsm_value::{Constant, Diagnostic, Field, Origin, Rule, Span, Value};

use super::writer::{Scope, Writer};
use crate::limits::MAX_PARAMETERS;

pub(super) struct Parameter<'a> {
    pub(super) name: &'a str,
    span: &'a Span,
    default: Option<&'a Value>,
}

/// What is given to a template, a part or a subtree.
pub(super) struct Given<'a> {
    /// As a message names it.
    pub(super) to: &'a str,
    /// Where a missing argument is reported.
    pub(super) span: &'a Span,
    pub(super) arguments: Vec<&'a Field>,
}

impl Writer<'_> {
    pub(super) fn parameters<'v>(
        &mut self,
        params: Option<&'v Value>,
    ) -> Option<Vec<Parameter<'v>>> {
        let mut all = Vec::new();
        for entry in params.map_or(&[][..], Value::one_or_many) {
            match (entry.as_name(), entry.as_compound()) {
                (Some(name), _) => all.push(Parameter { name, span: &entry.span, default: None }),
                (_, Some(fields)) => all.extend(fields.iter().map(|it| Parameter {
                    name: &it.key,
                    span: &it.key_span,
                    default: Some(&it.value),
                })),
                _ => {
                    let problem = Diagnostic::mismatch(
                        Rule::InvalidField,
                        entry,
                        "an entry of `params`",
                        "a name or a compound of defaults",
                    );
                    return self.fail(problem);
                }
            }
        }
        if let Some(surplus) = all.get(MAX_PARAMETERS) {
            let message = format!("there are more than {MAX_PARAMETERS} parameters");
            return self.fail(Diagnostic::new(Rule::TooLarge, surplus.span, message));
        }
        for (place, Parameter { name, span, .. }) in all.iter().enumerate() {
            if let Some(first) = all[..place].iter().find(|it| it.name == *name) {
                let message = format!("two parameters are named `{name}`");
                let problem = Diagnostic::new(Rule::DuplicateName, span, message);
                return self.fail(problem.with_related(first.span, "the other one"));
            }
        }
        Some(all)
    }

    /// The fields of a `with`.
    pub(super) fn given<'v>(&mut self, with: Option<&'v Value>) -> Option<Vec<&'v Field>> {
        match with {
            Some(other) if other.as_compound().is_none() => self.fail(Diagnostic::mismatch(
                Rule::InvalidArgument,
                other,
                "`with`",
                "a compound of arguments by name",
            )),
            _ => Some(with.map(Value::fields).unwrap_or_default().collect()),
        }
    }

    /// `within` makes the use, of its parameters that are numbers or bools.
    pub(super) fn bind(
        &mut self,
        parameters: &[Parameter<'_>],
        given: &Given<'_>,
        within: &mut dyn FnMut(Vec<Constant>) -> Option<Arc<Origin>>,
    ) -> Option<Scope> {
        self.require_known(parameters, given)?;
        let (mut values, mut constants) = (Vec::new(), Vec::new());
        for parameter @ &Parameter { name, span, .. } in parameters {
            let (value, is_default) = self.argument(parameter, given)?;
            constants.extend(value.as_number().map(|value| Constant {
                name: name.into(),
                span: span.clone(),
                value,
            }));
            values.push((name, value, is_default));
        }
        let mut scope = Scope { within: within(constants), ..Scope::default() };
        // A default is written in the part, and so names its states.
        let defaults = Scope { within: scope.within.clone(), ..Scope::default() };
        for ((name, value, is_default), parameter) in values.into_iter().zip(parameters) {
            let default = parameter.default.filter(|_| is_default);
            let value = default.map_or(Some(value), |it| self.copy(it, Some(&defaults), 0))?;
            scope.arguments.insert(name.into(), value);
        }
        Some(scope)
    }

    /// A misspelt argument is the one mistake, although its parameter then lacks one.
    fn require_known(
        &mut self,
        parameters: &[Parameter<'_>],
        Given { to, arguments, .. }: &Given<'_>,
    ) -> Option<()> {
        let names = || parameters.iter().map(|it| it.name);
        let Some(Field { key, key_span, .. }) =
            arguments.iter().find(|it| !names().any(|name| name == it.key))
        else {
            return Some(());
        };
        let help = match names().collect::<Vec<_>>().join("`, `") {
            all if all.is_empty() => "it has none".to_owned(),
            all => format!("it has `{all}`"),
        };
        let message = format!("{to} has no parameter `{key}`");
        let problem = Diagnostic::new(Rule::InvalidArgument, key_span, message);
        let nearest = self.suggester.nearest(key, names());
        self.fail(problem.with_help(help).with_suggestion(nearest))
    }

    /// Also tells whether it is the default.
    fn argument(
        &mut self,
        &Parameter { name, span, default }: &Parameter<'_>,
        given: &Given<'_>,
    ) -> Option<(Value, bool)> {
        let default =
            default.map_or(Some(None), |it| self.copy(it, Some(&Scope::default()), 0).map(Some))?;
        match (given.arguments.iter().find(|it| it.key == name), default) {
            (Some(Field { value, .. }), default) => match default.and_then(|it| it.as_number()) {
                Some(default) if !value.span.is_unknown() => self.like(default, value, name),
                _ => self.copy(value, None, 0),
            }
            .map(|value| (value, false)),
            (None, Some(default)) => Some((default, true)),
            (None, None) if self.is_trial && given.span.is_unknown() => {
                Some((Value { span: Span::UNKNOWN, .."".into() }, false))
            }
            (None, None) => {
                let message = format!("{} needs an argument for `{name}`", given.to);
                let problem = Diagnostic::new(Rule::InvalidArgument, given.span, message);
                self.fail(
                    problem
                        .with_related(span, "it has no default")
                        .with_help(format!("add `with: {{ {name}: … }}`")),
                )
            }
        }
    }

    /// An argument as the type of its parameter's default. It may be the name of a parameter where it is written.
    fn like(&mut self, default: Number, value: &Value, name: &str) -> Option<Value> {
        let named = |other| {
            value
                .span
                .constant(other)
                .map(|it| it.value)
                .or_else(|| self.arguments.get(other)?.as_number())
        };
        let Some(number) = value
            .as_number_of(default.ty())
            .or_else(|| named(value.as_name()?)?.to_type(default.ty()))
        else {
            let expected = format!("{}, as its default is", default.ty().with_article());
            let mut problem =
                Diagnostic::mismatch(Rule::TypeMismatch, value, &format!("`{name}`"), &expected);
            if value.as_str().is_some() {
                problem = problem.with_help(format!(
                    "such a default rules out an expression; to take one, put the default in quotes and write `$({name})` where it is used"
                ));
            }
            return self.fail(problem);
        };
        Some(Value { span: value.span.without_pasted(), ..number.into() })
    }
}
