//! From a table's rows to a template.

use std::collections::HashMap;

use fsm_template::{Compound, Diagnostic, Field, MAX_VALUES, Rule, Span, Value, snbt};

use super::columns::{Cell, Row};
use super::spelling::spells;
use crate::files::placed::{list, one_or_list, placed};

const ANY: &str = "*";
const START_OR_END: &str = "[*]";
const HOOKS: [&str; 3] = ["on_enter", "on_tick", "on_exit"];

pub(super) struct Machine {
    span: Span,
    initial: Option<Cell>,
    variables: Compound,
    states: Vec<State>,
    by_name: HashMap<String, usize>,
    from_any: Vec<Value>,
    values: usize,
}

struct State {
    name: Value,
    hooks: [Vec<Value>; HOOKS.len()],
    transitions: Vec<Value>,
    /// The cell that marks the state as final.
    end: Option<Span>,
}

impl Machine {
    pub(super) fn new(span: Span) -> Self {
        let (variables, states, by_name, from_any) = Default::default();
        Self { span, initial: None, variables, states, by_name, from_any, values: 0 }
    }

    pub(super) fn add(&mut self, row: Row) -> Result<(), Diagnostic> {
        self.count(&row)?;
        let [from, event, guard, after, to, action, priority, test, set] = row;
        let Some(from) = from else {
            let rest = [&event, &guard, &after, &to, &action, &priority, &test, &set];
            return refuse(rest, "this row has no `from`; repeat the state's name in every row");
        };
        let hook =
            event.as_ref().and_then(|it| HOOKS.iter().position(|hook| spells(&it.text, hook)));
        if from.text == START_OR_END {
            refuse(
                [&event, &guard, &after, &action, &priority, &test],
                "a row from `[*]` takes only `to` and `set`",
            )?;
            set.iter().flat_map(assignments).try_for_each(|it| self.declare(&it))?;
            match (to, set) {
                (Some(to), _) => self.start(to),
                (None, Some(_)) => Ok(()),
                (None, None) => Err(invalid(&from, "a row from `[*]` needs a `to` or a `set`")),
            }
        } else if to.as_ref().is_some_and(|it| it.text == START_OR_END) {
            let message = "a row to `[*]` only marks its state as final; add a state to go to";
            refuse([&event, &guard, &after, &action, &priority, &test, &set], message)?;
            self.state(from).map(|state| state.end = to.map(|cell| cell.span))
        } else if let Some(hook) = hook {
            let message = "a hook's row takes only an `action` and a `set`";
            refuse([&guard, &after, &to, &priority, &test], message)?;
            self.state(from).map(|state| state.hooks[hook].extend(actions(set.as_ref(), action)))
        } else {
            let fields = [
                event.map(|it| Field::new("on", text(it))),
                test.map(|it| Field::new("if", text(it))),
                guard.map(|it| Field::new("when", text(it))),
                after.map(delay).transpose()?,
                to.map(|it| Field::new("to", text(it))),
                one_or_list("action", actions(set.as_ref(), action)),
                priority.map(|it| number("priority", &it)).transpose()?,
            ];
            self.transition(from, fields.into_iter().flatten().collect())
        }
    }

    pub(super) fn finish(self) -> Result<Value, Diagnostic> {
        let first = self.states.first().map(|state| state.name.clone());
        let first = first.ok_or_else(|| {
            Diagnostic::new(Rule::InvalidField, &self.span, "the table has no states")
        })?;
        let is_endless = self.states.iter().all(|state| state.end.is_none());
        let states: Vec<_> = self.states.into_iter().map(State::finish).collect();
        let fields = [
            Some(Field::new("initial", self.initial.map_or(first, text))),
            is_endless.then(|| Field::new("endless", placed(true, &self.span))),
            (!self.variables.is_empty())
                .then(|| Field::new("vars", placed(self.variables, &self.span))),
            Some(Field::new("states", placed(states, &self.span))),
            list("transitions", self.from_any),
        ];
        Ok(placed(fields.into_iter().flatten().collect::<Compound>(), &self.span))
    }

    fn count(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let [.., set] = row;
        self.values += row.iter().flatten().count();
        self.values += set.as_ref().map_or(0, |it| 2 * it.text.split(';').count());
        if self.values + 3 * self.states.len() <= MAX_VALUES {
            return Ok(());
        }
        Err(Diagnostic::new(
            Rule::TooLarge,
            &self.span,
            format!("there are more than {MAX_VALUES} values"),
        ))
    }

    /// A variable, from such as `ammo = 6`.
    fn declare(&mut self, cell: &Cell) -> Result<(), Diagnostic> {
        let declaration = cell.text.split_once('=').and_then(|(name, start)| {
            let start = snbt::parse("", start).ok().filter(|it| it.as_number().is_some())?;
            Some((name.trim(), start))
        });
        let (name, start) = declaration.ok_or_else(|| {
            invalid(cell, &format!("`{}` gives no variable a start value", cell.text))
                .with_help("write such as `ammo = 6`, `speed = 0.5` or `armed = true`")
        })?;
        if let Some(earlier) = self.variables.field(name) {
            let problem = invalid(cell, &format!("`{name}` has two start values"));
            return Err(problem
                .with_rule(Rule::DuplicateName)
                .with_related(&earlier.key_span, "the other"));
        }
        let (key_span, value) = (cell.span.clone(), placed(start, &cell.span));
        self.variables.insert(Field { key: name.into(), key_span, value });
        Ok(())
    }

    fn start(&mut self, to: Cell) -> Result<(), Diagnostic> {
        if let Some(earlier) = self.initial.as_ref().filter(|earlier| earlier.text != to.text) {
            return Err(invalid(&to, "the table has two initial states")
                .with_related(&earlier.span, "the other"));
        }
        self.initial = Some(to);
        Ok(())
    }

    /// A row with nothing but `from` only declares its state, and one with an action and no target
    /// stays in it.
    fn transition(&mut self, from: Cell, mut fields: Compound) -> Result<(), Diagnostic> {
        let span = from.span.clone();
        if fields.get("to").is_none() && fields.get("action").is_some() {
            fields.insert(Field::new("internal", placed(true, &span)));
        }
        let list =
            if from.text == ANY { &mut self.from_any } else { &mut self.state(from)?.transitions };
        list.extend((!fields.is_empty()).then(|| placed(fields, &span)));
        Ok(())
    }

    fn state(&mut self, name: Cell) -> Result<&mut State, Diagnostic> {
        if name.text == ANY {
            return Err(invalid(
                &name,
                "`*` can have transitions, but no hooks, and cannot be final",
            ));
        }
        let index = *self.by_name.entry(name.text.clone()).or_insert(self.states.len());
        if index == self.states.len() {
            let (hooks, transitions) = Default::default();
            self.states.push(State { name: text(name), hooks, transitions, end: None });
        }
        Ok(&mut self.states[index])
    }
}

impl State {
    fn finish(self) -> Value {
        let span = self.name.span.clone();
        let mut fields = vec![Field::new("name", self.name)];
        for (key, actions) in HOOKS.into_iter().zip(self.hooks) {
            fields.extend(one_or_list(key, actions));
        }
        fields.extend(list("transitions", self.transitions));
        fields.extend(self.end.map(|span| Field::new("final", placed(true, &span))));
        placed(Compound::from_iter(fields), &span)
    }
}

fn text(cell: Cell) -> Value {
    placed(cell.text, &cell.span)
}

/// The parts of a `set` cell, between its semicolons.
fn assignments(cell: &Cell) -> impl Iterator<Item = Cell> {
    let parts = cell.text.split(';').map(str::trim).filter(|it| !it.is_empty());
    parts.map(|part| Cell { text: part.into(), span: cell.span.clone() })
}

/// The assignments come first, so that the command sees them.
fn actions(set: Option<&Cell>, command: Option<Cell>) -> Vec<Value> {
    let action = |cell: Cell| {
        let span = cell.span.clone();
        placed(Compound::from_iter([Field::new("set", text(cell))]), &span)
    };
    set.into_iter().flat_map(assignments).map(action).chain(command.map(text)).collect()
}

/// What looks like a number, such as `1,000` or `20 ticks`, is not taken for an expression.
fn delay(cell: Cell) -> Result<Field, Diagnostic> {
    let is_expression = cell.text.starts_with(|c: char| c.is_alphabetic() || "_(".contains(c))
        || cell.text.chars().skip(1).any(|c| "+-*/%".contains(c))
            && cell.text.contains(char::is_alphabetic);
    match number("after", &cell) {
        Err(_) if is_expression => Ok(Field::new("after", text(cell))),
        number => number,
    }
}

/// `20.0`, `20,00` and `2E+01` are 20, but `1,000` and `1.000` depend on the country.
fn number(key: &str, cell: &Cell) -> Result<Field, Diagnostic> {
    let (whole, decimals) = cell.text.split_once(['.', ',']).unwrap_or((&cell.text, ""));
    let is_whole = decimals.len() != 3 && decimals.bytes().all(|digit| digit == b'0');
    let scientific = || {
        let float = cell.text.replace(',', ".").parse::<f64>().ok()?;
        float.to_string().parse().ok().filter(|_| cell.text.contains(['e', 'E']))
    };
    let number = whole.parse().ok().filter(|_| is_whole).or_else(scientific).ok_or_else(|| {
        invalid(cell, &format!("`{key}` must be a whole number, but this is `{}`", cell.text))
            .with_help("write plain digits, with no separator or unit; a second is 20 ticks")
    })?;
    Ok(Field::new(key, placed(Value::of_integer(number), &cell.span)))
}

/// Fails if any of the cells is filled in.
fn refuse<const N: usize>(cells: [&Option<Cell>; N], message: &str) -> Result<(), Diagnostic> {
    cells.into_iter().flatten().next().map_or(Ok(()), |cell| Err(invalid(cell, message)))
}

fn invalid(cell: &Cell, message: &str) -> Diagnostic {
    Diagnostic::new(Rule::InvalidField, &cell.span, message)
}
