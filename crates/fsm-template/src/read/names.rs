//! Declaring the names that expressions see: `vars`, `params` and `reads`.

use std::collections::BTreeMap;

use fsm_core::{Number, StateId, Type};
use fsm_value::{Compound, Constant, Diagnostic, Field, Rule, Span, Value};

use super::reader::{Meaning, Reader};
use crate::ast::{Name, Variable};

impl<'a> Reader<'a> {
    /// The names that a state can see, innermost first.
    pub(super) fn visible(
        &self,
        state: StateId,
    ) -> impl Iterator<Item = &BTreeMap<String, (Meaning, Span)>> {
        let states = self.template.tree().path(state).chain([StateId::ROOT]);
        states.map(|state| &self.scopes.by_state[state.index()])
    }

    pub(super) fn meaning(&self, state: StateId, name: &str) -> Option<&(Meaning, Span)> {
        self.visible(state).find_map(|names| names.get(name))
    }

    /// `params` and `reads`.
    pub(super) fn declare_constants_and_inputs(&mut self, fields: &'a Compound) {
        for Field { key, key_span, value } in self.declarations(fields, "params") {
            let meaning = value.as_number().map_or(Meaning::Broken, |number| {
                self.template.parameters.insert(key.clone(), number);
                Meaning::Parameter(number)
            });
            self.add_name(StateId::ROOT, key, key_span, meaning);
        }
        for (name, span) in self.name_list(fields, "reads") {
            self.add_name(StateId::ROOT, name, span, Meaning::Input);
            self.template.inputs.push(Name { text: name.into(), span: span.clone(), ident: None });
        }
    }

    pub(super) fn declare_variables(&mut self, owner: StateId, fields: &'a Compound) {
        for Field { key, key_span, value } in self.declarations(fields, "vars") {
            let meaning = self.variable(value).map_or(Meaning::Broken, |(start, range)| {
                let name = Name { text: key.clone(), span: key_span.clone(), ident: None };
                self.template.variables.push(Variable { name, owner, start, range });
                Meaning::Variable(self.template.variables.len() - 1)
            });
            self.add_name(owner, key, key_span, meaning);
        }
    }

    /// The fields of the compound under a key.
    pub(super) fn declarations(
        &mut self,
        fields: &'a Compound,
        key: &'static str,
    ) -> std::slice::Iter<'a, Field> {
        let compound = fields.get(key).map(|value| self.compound(value, &format!("`{key}`")));
        self.scopes.has_unread_names |=
            compound.map_or(self.is_misspelt(fields, key), |it| it.is_none());
        compound.flatten().map(Compound::iter).unwrap_or_default()
    }

    /// The name under a key, or the names in the list there.
    pub(super) fn name_list(
        &mut self,
        fields: &'a Compound,
        key: &'static str,
    ) -> Vec<(&'a str, &'a Span)> {
        let items = fields.get(key).map_or(&[][..], Value::one_or_many);
        let names: Vec<_> = items
            .iter()
            .filter_map(|it| Some((self.name(it, &format!("an entry of `{key}`"))?, &it.span)))
            .collect();
        self.scopes.has_unread_names |= names.len() < items.len() || self.is_misspelt(fields, key);
        names
    }

    fn add_name(&mut self, owner: StateId, name: &str, span: &Span, meaning: Meaning) {
        let meaning = self
            .require_name(name, span)
            .and_then(|()| self.require_unseen(owner, name, span))
            .map_or(Meaning::Broken, |()| meaning);
        self.scopes.by_state[owner.index()].insert(name.into(), (meaning, span.clone()));
    }

    pub(super) fn require_name(&mut self, name: &str, span: &Span) -> Option<()> {
        let problem = match name {
            "ticks" => Diagnostic::new(Rule::DuplicateName, span, "`ticks` is the time in a state")
                .with_help("rename this"),
            _ if fsm_expression::is_name(name) => return Some(()),
            _ => Diagnostic::new(
                Rule::InvalidField,
                span,
                format!("no expression could name `{name}`"),
            )
            .with_help("use letters, digits and `_`, and begin with no digit"),
        };
        self.scopes.has_unread_names = true;
        self.fail(problem)
    }

    pub(super) fn require_unseen(&mut self, state: StateId, name: &str, span: &Span) -> Option<()> {
        let Some((_, other)) = self.meaning(state, name) else { return Some(()) };
        self.fail(two_names(name, span, other))
    }

    /// No parameter of a part may hide a name that a state in it sees.
    pub(super) fn require_unseen_constants(&mut self, state: StateId, fields: &Compound) {
        let own = fields.get("name").map_or("", |it| it.span.prefix());
        let mut latest = None;
        for Field { key, key_span, .. } in fields {
            let is_seen = key == "vars" || key_span.prefix() != own || state == StateId::ROOT;
            let constants = key_span.constants();
            if is_seen && latest.replace(constants.as_ptr()) != Some(constants.as_ptr()) {
                for Constant { name, span, .. } in constants {
                    self.require_unseen(state, name, span);
                }
            }
        }
    }

    /// Its start and its range.
    fn variable(&mut self, value: &'a Value) -> Option<(Number, Option<(Number, Number)>)> {
        let Some(fields) = value.as_compound() else {
            return Some((self.start(value, None)?, None));
        };
        self.check_keys(fields, "a variable", &[&["start", "range", "type"]]);
        let Some(written) = fields.get("start") else {
            let problem =
                Diagnostic::new(Rule::InvalidField, &value.span, "this variable has no `start`");
            return self.missing(fields, &["start"], problem.with_help("add `start: …`"));
        };
        let ty = fields.get("type").map_or(Some(None), |ty| self.type_name(ty).map(Some))?;
        let start = self.start(written, ty)?;
        let range = fields
            .get("range")
            .map_or(Some(None), |it| self.variable_range(it, start.ty()).map(Some))?;
        if let Some((low, high)) =
            range.filter(|&(low, high)| !is_ordered(low, start) || !is_ordered(start, high))
        {
            let message = format!("the start {start} is outside the range from {low} to {high}");
            return self.fail(Diagnostic::new(Rule::InvalidField, &written.span, message));
        }
        Some((start, range))
    }

    fn start(&mut self, value: &Value, ty: Option<Type>) -> Option<Number> {
        let start = ty.map_or_else(|| self.constant(value), |ty| self.constant_of_type(value, ty));
        let expected = ty.map_or("a number, a bool or a parameter", Type::with_article);
        start.or_else(|| self.expected(value, "a variable's start", expected))
    }

    /// A literal, or the name of a parameter.
    pub(super) fn constant(&self, value: &Value) -> Option<Number> {
        let of_part = || Some(value.span.constant(value.as_name()?)?.value);
        value.as_number().or_else(of_part).or_else(|| {
            match self.meaning(StateId::ROOT, value.as_name()?)? {
                &(Meaning::Parameter(number), _) => Some(number),
                _ => None,
            }
        })
    }

    /// The same, of a type that is settled.
    pub(super) fn constant_of_type(&self, value: &Value, ty: Type) -> Option<Number> {
        value.as_number_of(ty).or_else(|| self.constant(value)?.to_type(ty))
    }

    fn variable_range(&mut self, value: &Value, ty: Type) -> Option<(Number, Number)> {
        let bound = |it| self.constant_of_type(it, ty);
        let (message, help): (String, _) = match (value.as_list(), ty) {
            (_, Type::Bool) => {
                ("a bool has no `range`".into(), "remove it, or start with a number")
            }
            (Some([low, high]), _) => match bound(low).zip(bound(high)) {
                Some((low, high)) if is_ordered(low, high) => return Some((low, high)),
                Some(_) => {
                    ("this range ends before it begins".into(), "write the least value first")
                }
                None => (
                    format!("each end of this range must be {}", ty.with_article()),
                    "the start tells the type: `0` is an int, and `0.0` a float",
                ),
            },
            _ => ("`range` must be a list of two numbers".into(), "write `[low, high]`"),
        };
        self.fail(Diagnostic::new(Rule::InvalidField, &value.span, message).with_help(help))
    }

    pub(super) fn type_name(&mut self, value: &Value) -> Option<Type> {
        Type::ALL.into_iter().find(|ty| Some(ty.name()) == value.as_name()).or_else(|| {
            let message = "a type is `bool`, `int` or `float`";
            self.fail(Diagnostic::new(Rule::InvalidField, &value.span, message))
        })
    }
}

pub(super) fn two_names(name: &str, span: &Span, other: &Span) -> Diagnostic {
    let message = format!("one state would see two things named `{name}`");
    Diagnostic::new(Rule::DuplicateName, span, message)
        .with_related(other, "the other one")
        .with_help("rename one: no name hides another")
}

fn is_ordered(low: Number, high: Number) -> bool {
    match (low, high) {
        (Number::Int(low), Number::Int(high)) => low <= high,
        _ => low.as_float() <= high.as_float(),
    }
}
