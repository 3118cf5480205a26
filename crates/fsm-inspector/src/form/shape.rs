//! What the language's JSON Schema says of one value. The forms and their edits know the keys from nowhere else.

use std::sync::LazyLock;

use fsm_template::{Value, snbt};

use crate::path::Step;

/// JSON is SNBT too, and a `Value` keeps the order of its keys.
static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| snbt::parse("schema", fsm_formats::schema()).expect("the schema parses"));

/// The schemas that a value may follow. With none, it can be anything.
#[derive(Clone, Default)]
pub(crate) struct Shape(Vec<&'static Value>);

impl Shape {
    pub(crate) fn at(path: &[Step]) -> Self {
        match path {
            [parts, Step::Key(_), rest @ ..] if parts.is("parts") => {
                rest.iter().fold(Self::part(), |it, step| it.inside(step))
            }
            _ => path.iter().fold(Self::of(Some(&SCHEMA)), |it, step| it.inside(step)),
        }
    }

    /// It has the keys of a state, and those of a template if that is a variant of it.
    fn part() -> Self {
        Self(definition("state").into_iter().chain([&*SCHEMA]).collect())
    }

    fn of(schema: Option<&'static Value>) -> Self {
        let (mut all, mut open) = (Vec::new(), Vec::from_iter(schema));
        while let Some(schema) = open.pop() {
            all.push(schema);
            let branches = ["else", "then"].into_iter().filter_map(|key| schema.get(key));
            let choices = schema.list("anyOf").iter().chain(schema.list("allOf")).rev();
            // Those that only require keys are rules, and say nothing of what there can be.
            open.extend(branches.chain(choices).filter(|it| it.get("required").is_none()));
            open.extend(schema.get("$ref").and_then(Value::as_str).and_then(resolve));
        }
        Self(all)
    }

    pub(crate) fn inside(&self, step: &Step) -> Self {
        Self::of(match step {
            Step::Index(_) => self.get("items"),
            Step::Key(key) => self.each("properties").find_map(|it| it.get(key)).or_else(|| {
                self.each("additionalProperties").find(|it| it.as_compound().is_some())
            }),
        })
    }

    fn each(&self, keyword: &'static str) -> impl Iterator<Item = &'static Value> {
        self.0.iter().filter_map(move |it| it.get(keyword))
    }

    fn get(&self, keyword: &'static str) -> Option<&'static Value> {
        self.each(keyword).next()
    }

    pub(crate) fn description(&self) -> Option<&'static str> {
        self.get("description")?.as_str()
    }

    /// Whether it can have a type of JSON.
    pub(crate) fn admits(&self, wanted: &str) -> bool {
        let types = self.each("type").chain(self.each("if").filter_map(|it| it.get("type")));
        let mut types = types.flat_map(Value::one_or_many).filter_map(Value::as_str).peekable();
        match wanted {
            "boolean" if self.is_flag() => true,
            "string" if !self.words().is_empty() => true,
            _ if types.peek().is_none() => self.get("enum").is_none(),
            _ => types.any(|it| it == wanted || (it, wanted) == ("integer", "number")),
        }
    }

    pub(crate) fn admits_scalar(&self) -> bool {
        ["string", "number", "boolean"].into_iter().any(|it| self.admits(it))
    }

    pub(crate) fn is_flag(&self) -> bool {
        self.get("enum").is_some_and(|it| it.items().any(|it| it.as_str().is_none()))
    }

    /// The texts that mean something here.
    pub(crate) fn words(&self) -> Vec<&'static str> {
        self.each("enum")
            .flat_map(Value::items)
            .chain(self.each("const"))
            .filter_map(Value::as_str)
            .collect()
    }

    /// Whether it is one of its [`words`](Self::words), and nothing else.
    pub(crate) fn is_word(&self) -> bool {
        !self.words().is_empty() && self.get("type").is_none()
    }

    pub(crate) fn example(&self) -> Option<&'static str> {
        self.get("examples").and_then(|it| it.items().next()?.as_str())
    }

    pub(crate) fn minimum(&self) -> Option<f64> {
        self.get("minimum")
            .or_else(|| self.get("exclusiveMinimum"))?
            .as_number()?
            .to_type(fsm_core::Type::Float)?
            .as_float()
    }

    pub(crate) fn keys(&self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        for field in self.each("properties").flat_map(Value::fields) {
            keys.extend((!keys.contains(&&*field.key)).then_some(&*field.key));
        }
        keys
    }

    /// Whether its keys are names of the user's.
    pub(crate) fn is_map(&self) -> bool {
        self.keys().is_empty() && self.admits("object")
    }

    pub(crate) fn required(&self) -> impl Iterator<Item = &'static str> {
        self.get("required").into_iter().flat_map(Value::items).filter_map(Value::as_str)
    }

    /// The keys of which it has exactly one.
    pub(crate) fn kinds(&self) -> Vec<&'static str> {
        if self.get("maxProperties").and_then(Value::as_integer) == Some(1) {
            return self.keys();
        }
        self.choices().filter_map(|it| it.list("required").first()?.as_str()).collect()
    }

    /// What it is called if it may have none of its [`kinds`](Self::kinds).
    pub(crate) fn plain_kind(&self) -> Option<&'static str> {
        self.choices().find_map(|it| it.get("title")?.as_str())
    }

    fn choices(&self) -> impl Iterator<Item = &'static Value> {
        self.each("oneOf").flat_map(Value::items)
    }

    /// The keys that have to come with one.
    pub(crate) fn companions(&self, key: &str) -> impl Iterator<Item = &'static str> {
        self.dependency(key).into_iter().flat_map(Value::items).filter_map(Value::as_str)
    }

    /// Whether a key makes sense beside those that `has` accepts.
    pub(crate) fn allows(&self, key: &str, has: impl Fn(&str) -> bool) -> bool {
        let has_all = |keys: &[Value]| keys.iter().filter_map(Value::as_str).all(&has);
        self.dependency(key).is_none_or(|needs| match needs.as_list() {
            Some(keys) => has_all(keys),
            None => needs.list("anyOf").iter().any(|it| has_all(it.list("required"))),
        })
    }

    fn dependency(&self, key: &str) -> Option<&'static Value> {
        self.get("dependencies")?.get(key)
    }

    /// Whether the two take the same values, whatever they mean by them.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let rules = |it: &Self| {
            let fields = it.0.iter().flat_map(|it| it.fields());
            let rules = fields.filter(|it| !["description", "$ref"].contains(&&*it.key));
            rules.map(|it| (&it.key, &it.value)).collect::<Vec<_>>()
        };
        rules(self) == rules(other)
    }
}

fn definition(name: &str) -> Option<&'static Value> {
    SCHEMA.get("definitions")?.get(name)
}

fn resolve(pointer: &str) -> Option<&'static Value> {
    pointer.split('/').skip(1).try_fold(&*SCHEMA, |value, key| value.get(key))
}
