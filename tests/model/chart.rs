//! A chart as plain data, which the generator makes and the model runs.

pub(crate) const SIGNALS: [&str; 4] = ["go", "hit", "stop", "wake"];
pub(crate) const FLAGS: [&str; 3] = ["test:calm", "test:near", "test:warm"];

/// The signal that has a field, and that field. Only a chart with variables knows them.
pub(crate) const HURT: &str = "hurt";
pub(crate) const DAMAGE: &str = "damage";
pub(crate) const INPUT: &str = "heat";
pub(crate) const TAGS: [&str; 2] = ["busy", "safe"];

/// A state's place in document order.
pub(crate) type Id = usize;

/// The template itself, as the outermost state.
pub(crate) const ROOT: Id = 0;

#[derive(Default)]
pub(crate) struct Chart {
    pub(crate) states: Vec<State>,
    pub(crate) on_cancel: Vec<Action>,
    pub(crate) parameters: Vec<(&'static str, Value)>,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) name: String,
    pub(crate) parent: Option<Id>,
    pub(crate) kind: Kind,
    pub(crate) children: Vec<Id>,
    pub(crate) initial: Vec<Id>,
    pub(crate) is_final: bool,
    pub(crate) hooks: Hooks,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) deferrals: Vec<Deferral>,
    pub(crate) tags: Vec<&'static str>,
}

/// No two in a chart have one name.
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) start: Value,
    pub(crate) range: Option<(Value, Value)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
}

pub(crate) struct Deferral {
    pub(crate) signal: &'static str,
    pub(crate) expiry: Option<u64>,
    pub(crate) room: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Leaf,
    Compound,
    Parallel,
    ShallowHistory,
    DeepHistory,
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) enter: Vec<Action>,
    pub(crate) tick: Vec<Action>,
    pub(crate) exit: Vec<Action>,
    pub(crate) pause: Vec<Action>,
    pub(crate) resume: Vec<Action>,
}

pub(crate) struct Transition {
    pub(crate) trigger: Trigger,
    pub(crate) guard: Option<Condition>,
    pub(crate) effect: Effect,
    pub(crate) reset: Option<Id>,
    pub(crate) action: Vec<Action>,
    pub(crate) priority: i32,
}

pub(crate) enum Trigger {
    On(String),
    Done,
    After(u64),
    Every(u64),
    Computed {
        ticks: Expression,
        repeats: bool,
    },
    Always,
    Becomes(Condition),
    /// The guard alone.
    When,
}

pub(crate) enum Effect {
    To(Vec<Id>),
    Internal(Vec<Id>),
    Stay,
    Push(Id),
    Pop,
}

pub(crate) enum Condition {
    Predicate(String),
    Command(String),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    In(Id),
    Chance(f64),
    If(Expression),
    Tag(&'static str),
}

pub(crate) enum Action {
    Command(String),
    Raise(String),
    /// The operator is what stands before `=`, if anything.
    Set {
        variable: String,
        operator: &'static str,
        value: Expression,
    },
}

/// Operators and functions go by how they are written.
pub(crate) enum Expression {
    Literal(Value),
    Name(String),
    Prefix(&'static str, Box<Expression>),
    Infix(&'static str, Box<[Expression; 2]>),
    Call(&'static str, Vec<Expression>),
}

impl std::ops::Index<Id> for Chart {
    type Output = State;

    fn index(&self, id: Id) -> &State {
        &self.states[id]
    }
}

impl Chart {
    pub(crate) fn has_numbers(&self) -> bool {
        self.variables().next().is_some()
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.states.iter().flat_map(|state| &state.variables)
    }

    /// The state, and then its ancestors from the inside out.
    pub(crate) fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    pub(crate) fn is_inside(&self, id: Id, outer: Id) -> bool {
        self.lineage(id).skip(1).any(|ancestor| ancestor == outer)
    }

    pub(crate) fn descendants(&self, outer: Id) -> impl Iterator<Item = Id> {
        (outer + 1..self.states.len()).take_while(move |&id| self.is_inside(id, outer))
    }

    pub(crate) fn is_history(&self, id: Id) -> bool {
        matches!(self[id].kind, Kind::ShallowHistory | Kind::DeepHistory)
    }

    /// The children that can be active.
    pub(crate) fn substates(&self, id: Id) -> impl Iterator<Item = Id> {
        self[id].children.iter().copied().filter(|&child| !self.is_history(child))
    }
}
