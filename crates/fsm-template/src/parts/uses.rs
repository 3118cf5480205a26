//! Finding each use, and putting a copy in its place.

use std::collections::HashSet;
use std::sync::Arc;

use fsm_value::{
    ATTRIBUTES_KEY, Compound, Constant, Data, Diagnostic, Field, Origin, Rule, Span, Use, Value,
};

use super::arguments::Given;
use super::library::{Definition, has_parameters};
use super::writer::{Scope, Writer};

/// The keys that a state and its part may both have.
const ADDED: [&str; 9] = [
    "transitions",
    "on_enter",
    "on_tick",
    "on_exit",
    "on_pause",
    "on_resume",
    "defer",
    "tags",
    "children",
];

/// What a state has and a template cannot.
const OF_STATES: [&str; 13] = [
    "on_enter",
    "on_tick",
    "on_exit",
    "on_pause",
    "on_resume",
    "behavior",
    "children",
    "tags",
    "parallel",
    "final",
    "history",
    "data",
    "future",
];

impl Writer<'_> {
    pub(super) fn template(&mut self, template: &Compound, span: &Span) -> Option<Compound> {
        let parameters = self.parameters(template.get("params"))?;
        // A variant's other arguments are for its part.
        let is_own = |it: &Field| {
            let is_passed_on = it.value.as_str() == Some(&format!("$({})", it.key));
            template.get("use").is_none()
                || !is_passed_on && parameters.iter().any(|own| own.name == it.key)
        };
        let with = template.get("with");
        let mut arguments = self.given(with)?;
        arguments.retain(|it| is_own(it));
        let mut constants = Vec::new();
        let scope =
            self.bind(&parameters, &Given { to: "the template", span, arguments }, &mut |all| {
                constants = all;
                None
            })?;
        self.warn_of_plain_names(template, &scope);
        self.arguments = Arc::new(scope.arguments);
        let is_kept =
            |it: &Field| !["parts", "import", "params", "with", "subtrees"].contains(&&*it.key);
        let scope = Some(&Scope::default());
        let mut fields = self.copy_fields(template, &is_kept, scope, 0)?;
        if let Some(with) = with.and_then(Value::as_compound).filter(|it| !it.iter().all(is_own)) {
            fields.insert(Field::new("with", self.copy_fields(with, &|it| !is_own(it), scope, 1)?));
        }
        self.state(&mut fields, None, 0);
        let of_part = |it: &&Field| it.key_span.within().is_some() && OF_STATES.contains(&&*it.key);
        self.problems.extend(fields.iter().filter(of_part).map(not_for_a_template));
        if let Some(subtrees) = template.field("subtrees") {
            fields.insert(self.own_subtrees(subtrees)?);
        }
        self.declare(&mut fields, constants);
        Some(fields)
    }

    /// Gives the template its own constants and its parts' inputs.
    fn declare(&mut self, fields: &mut Compound, constants: Vec<Constant>) {
        let field =
            |Constant { name, span, value }| Field::new(name, Value { span, ..value.into() });
        if !constants.is_empty() {
            fields.insert(Field::new(
                "params",
                constants.into_iter().map(field).collect::<Compound>(),
            ));
        }
        let own = fields.get("reads").map_or(&[][..], Value::one_or_many);
        let mut seen: HashSet<_> = own.iter().filter_map(Value::as_name).collect();
        let reads =
            self.reads.iter().filter(|it| it.as_name().is_none_or(|name| seen.insert(name)));
        let reads: Vec<_> = reads.cloned().collect();
        if let Some(first) = reads.first() {
            let span = first.span.clone();
            add(fields, Field::new("reads", Value { data: Data::List(reads), span }));
        }
    }

    /// Those that the reader reads again for each use, as they have no parameters.
    fn own_subtrees(&mut self, Field { key, key_span, value }: &Field) -> Option<Field> {
        let mut value = match value.as_list() {
            Some(all) => Value {
                data: Data::List(all.iter().filter(|it| !has_parameters(it)).cloned().collect()),
                span: value.span.clone(),
            },
            None => value.clone(),
        };
        value = self.copy(&value, Some(&Scope::default()), 1)?;
        self.nodes(&mut value, 1);
        Some(Field { key: key.clone(), key_span: key_span.clone(), value })
    }

    /// The template has no name.
    pub(super) fn state(
        &mut self,
        fields: &mut Compound,
        name: Option<&str>,
        depth: usize,
    ) -> Option<()> {
        self.add_part(fields, name, depth);
        for Field { key, value, .. } in fields.fields_mut() {
            match (key.as_str(), &mut value.data) {
                ("behavior", _) => self.nodes(value, depth + 1),
                ("states", Data::List(children)) => {
                    for child in children {
                        let name = child
                            .get("name")
                            .and_then(|it| Some(it.span.qualify(it.as_name()?).into_owned()));
                        if let Data::Compound(fields) = &mut child.data {
                            self.spend(0, depth + 2, &child.span)?;
                            self.state(fields, Some(&name.unwrap_or_default()), depth + 2);
                        }
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Gives a state the keys of the part that it uses, if it uses one.
    fn add_part(&mut self, fields: &mut Compound, state: Option<&str>, depth: usize) -> Option<()> {
        let with = fields.remove("with");
        let Some(key) = fields.remove("use") else {
            let message = "there is no `use` for these arguments";
            let problem = Diagnostic::new(Rule::InvalidArgument, &with?.key_span, message);
            return self.fail(problem.with_help("add `use: …`, with the name of a part"));
        };
        let name = key.value.as_name().or_else(|| {
            let problem =
                Diagnostic::mismatch(Rule::InvalidField, &key.value, "`use`", "a part's name");
            self.fail(problem)
        })?;
        let part =
            self.library.parts.get(name).or_else(|| self.unknown_part(name, &key.value.span))?;
        let mut copy = self.copy_for(part, (&key, with.as_ref()), state, depth)?;
        if let Some(state) = state {
            self.parts.entry(state.into()).or_default().push(name.into());
        }
        if let Some(Field { key_span, .. }) = copy.remove("name") {
            let problem = Diagnostic::new(Rule::InvalidField, &key_span, "a part has no `name`");
            self.problems
                .push(problem.with_help("remove it: the state that uses the part has the name"));
        }
        if let Some(reads) = copy.remove("reads") {
            self.reads.extend_from_slice(reads.value.one_or_many());
        }
        self.add_part(&mut copy, state, depth + 1);
        for field in copy {
            match fields.field(&field.key) {
                Some(_) if field.key == ATTRIBUTES_KEY => {}
                Some(own) if !ADDED.contains(&&*field.key) => {
                    self.problems.push(in_both(own, &field));
                }
                _ => add(fields, field),
            }
        }
        Some(())
    }

    fn unknown_part<T>(&mut self, name: &str, span: &Span) -> Option<T> {
        let problem =
            Diagnostic::new(Rule::UnknownPart, span, format!("no part is named `{name}`"));
        let nearest = self.suggester.nearest(name, self.library.parts.names());
        let help = match self.library.subtrees.get(name) {
            Some(_) => format!("for the subtree, write `behavior: {{ subtree: {name} }}`"),
            None => "list it under `parts`, or `import` its file".into(),
        };
        self.fail(problem.with_help(help).with_suggestion(nearest))
    }

    /// Puts a copy in place of the name of each subtree that needs one.
    pub(super) fn nodes(&mut self, value: &mut Value, depth: usize) {
        match &mut value.data {
            Data::List(items) => items.iter_mut().for_each(|item| self.nodes(item, depth + 1)),
            Data::Compound(fields) => {
                let Some(()) = self.add_subtree(fields, depth) else { return };
                for field in fields.fields_mut() {
                    self.nodes(&mut field.value, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn add_subtree(&mut self, fields: &mut Compound, depth: usize) -> Option<()> {
        let Some(key) = fields.field("subtree").cloned() else { return Some(()) };
        let (with, Some(name)) = (fields.remove("with"), key.value.as_name()) else {
            return Some(());
        };
        let Some(subtree) = self.library.copied_subtree(name) else {
            if self.library.subtrees.get(name).is_some() {
                let arguments = self.given(with.as_ref().map(|it| &it.value))?;
                let given = Given { to: &format!("`{name}`"), span: &key.value.span, arguments };
                return self.bind(&[], &given, &mut |_| None).map(drop);
            }
            // The reader only knows the names of the others.
            let nearest = self.suggester.nearest(name, self.library.subtrees.names());
            let Some(nearest) = nearest.filter(|it| self.library.copied_subtree(it).is_some())
            else {
                return Some(());
            };
            let message = format!("no subtree is named `{name}`");
            let problem = Diagnostic::new(Rule::UnknownSubtree, &key.value.span, message);
            return self.fail(problem.with_suggestion(Some(nearest)));
        };
        let data =
            Data::Compound(self.copy_for(subtree, (&key, with.as_ref()), None, depth + 1)?);
        let span = data_span(&data).unwrap_or(&key.value.span).clone();
        fields.insert(Field { value: Value { data, span }, ..key });
        Some(())
    }

    /// The keys of a part or a subtree, for the `use` or the `subtree` that names it.
    fn copy_for(
        &mut self,
        Definition { name, body, .. }: Definition<'_>,
        (key, with): (&Field, Option<&Field>),
        state: Option<&str>,
        depth: usize,
    ) -> Option<Compound> {
        let kind = if key.key == "use" { "use" } else { "subtree" };
        self.used.push((kind, name.into()));
        self.spend(1 + state.map_or(0, str::len) / 16, depth, &key.value.span)?;
        self.require_no_loop((kind, name), key)?;
        let fields = body.as_compound().or_else(|| {
            let problem =
                Diagnostic::mismatch(Rule::InvalidField, body, "a part", "a compound, `{ … }`");
            self.fail(problem)
        })?;
        let (parameters, arguments) =
            (self.parameters(fields.get("params"))?, self.given(with.map(|it| &it.value))?);
        let label = state.map_or_else(
            || format!("in this use of `{name}`"),
            |state| format!("in `{name}`, which `{state}` uses"),
        );
        let prefix = state.map(|state| format!("{state}.")).unwrap_or_default();
        let given = Given { to: &format!("`{name}`"), span: &key.value.span, arguments };
        let scope = self.bind(&parameters, &given, &mut |constants| {
            let (name, span, label, prefix) =
                ((kind, name.into()), key.key_span.clone(), label.clone(), prefix.clone());
            Some(Arc::new(Origin::Use(Use { name, span, label, prefix, constants })))
        })?;
        let copy = self.copy_fields(fields, &|it| it.key != "params", Some(&scope), depth)?;
        self.warn_of_plain_names(fields, &scope);
        Some(copy)
    }

    fn require_no_loop(&mut self, (kind, name): (&str, &str), key: &Field) -> Option<()> {
        let uses = key.key_span.uses().filter(|it| it.name.0 == kind);
        let mut chain: Vec<_> = uses.map(|it| it.name.1.as_str()).collect();
        let Some(first) = chain.iter().position(|&it| it == name) else { return Some(()) };
        chain.truncate(first + 1);
        chain.reverse();
        let (rule, help) = match kind {
            "use" => (
                Rule::RecursivePart,
                "a part is copied for each use; to go round, add a transition",
            ),
            _ => (Rule::RecursiveSubtree, "to go round, use `repeat`"),
        };
        let message = format!("this would never end: `{}` uses `{name}`", chain.join("` uses `"));
        self.fail(Diagnostic::new(rule, &key.value.span, message).with_help(help))
    }
}

/// That of the first key of a copy, which tells what it was copied for.
fn data_span(data: &Data) -> Option<&Span> {
    let Data::Compound(fields) = data else { return None };
    fields.iter().next().map(|it| &it.key_span)
}

/// Adds a field, after whatever its key has already.
fn add(fields: &mut Compound, field: Field) {
    let Some(own) = fields.get_mut(&field.key) else { return fields.insert(field) };
    own.data = Data::List([own.one_or_many(), field.value.one_or_many()].concat());
}

fn not_for_a_template(field: &Field) -> Diagnostic {
    let message =
        format!("the template is a variant of this part, and a template has no `{}`", field.key);
    Diagnostic::new(Rule::InvalidField, &field.key_span, message)
        .with_help("use the part in a state, or move this to a state inside it")
}

/// The problem with a key that two sides both give.
fn in_both(own: &Field, other: &Field) -> Diagnostic {
    let message = format!("the part that is used has `{}` too", own.key);
    let help = match &*own.key {
        "vars" => {
            "to add variables, give the part a parameter `more`, and one of its states `vars: \"$(more)\"`"
        }
        _ => {
            "only `transitions`, hooks, `defer`, `tags` and `children` add up; to vary another key, give the part a parameter"
        }
    };
    Diagnostic::new(Rule::InvalidField, &own.key_span, message)
        .with_related(&other.key_span, "the part's")
        .with_help(help)
}
