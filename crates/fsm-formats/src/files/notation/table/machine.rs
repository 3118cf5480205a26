//! From a table's rows to a template.

use std::collections::HashMap;

use fsm_template::{Compound, Diagnostic, Diagnostics, Field, Rule, Span, Value, snbt};

use super::columns::{Cell, Row, START_OR_END, invalid};
use super::lines::assignments;
use super::meaning::{CellReader, TABLE_HOOKS, hook_meant, label};
use super::numbers::{delay, number};
use super::spelling::spells;
use super::survey::{HookWords, Survey};
use crate::files::notation::label::{Label, TICK_RATE, is_else};
use crate::files::notation::placed::{list, one_or_list, placed};

const ANY: &str = "*";

pub(super) struct Machine {
    span: Span,
    initial: Option<Cell>,
    variables: Compound,
    states: Vec<State>,
    by_name: HashMap<String, usize>,
    from_any: Transitions,
    reader: CellReader,
    hook_words: HookWords,
}

struct State {
    name: Value,
    hooks: [Vec<Value>; TABLE_HOOKS.len()],
    transitions: Transitions,
    /// The cell that marks the state as final.
    end: Option<Span>,
}

/// Those with an `else` come last.
#[derive(Default)]
struct Transitions {
    ordinary: Vec<Value>,
    fallbacks: Vec<Value>,
}

impl Machine {
    pub(super) fn new(span: Span, survey: Survey) -> Self {
        let (reader, hook_words) =
            (CellReader::new(survey.variables, survey.states), survey.hook_words);
        let (variables, states, by_name, from_any) = Default::default();
        Self { span, initial: None, variables, states, by_name, from_any, reader, hook_words }
    }

    pub(super) fn add(&mut self, row: Row, warnings: &mut Diagnostics) -> Result<(), Diagnostic> {
        let [from, event, guard, after, to, action, priority, test, set] = row;
        let Some(from) = from else {
            let rest = [&event, &guard, &after, &to, &action, &priority, &test, &set];
            return refuse(rest, "this row has no `from`; repeat the state's name in every row");
        };
        let label = event.as_ref().map(label).transpose()?.unwrap_or_default();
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
        } else if let Some(event) = &event
            && let Some(hook) = self.hook(label.trigger, &event.span, to.is_some(), warnings)
        {
            let message = "a hook's row takes only an `action` and a `set`";
            refuse([&guard, &after, &to, &priority, &test], message)?;
            if !label.guard.is_empty() {
                return Err(invalid(event, message));
            }
            let labelled = self.reader.label_actions(&label, &event.span);
            let actions = self.actions(set.as_ref(), labelled, action.as_ref())?;
            self.state(from).map(|state| state.hooks[hook].extend(actions))
        } else {
            let (mut fields, is_fallback) =
                self.trigger(event.as_ref().map(|it| (it, &label)), test, guard.as_ref(), after)?;
            let labelled =
                fields.get("action").into_iter().flat_map(Value::one_or_many).cloned().collect();
            let others = [
                to.map(|it| Field::new("to", text(it))),
                one_or_list("action", self.actions(set.as_ref(), labelled, action.as_ref())?),
                priority.map(|it| number("priority", &it)).transpose()?,
            ];
            others.into_iter().flatten().for_each(|it| fields.insert(it));
            self.transition(from, fields, is_fallback)
        }
    }

    /// The place in [`TABLE_HOOKS`] of the hook that an event names. Where it could be a signal too, it is one, with a warning.
    fn hook(
        &self,
        event: &str,
        span: &Span,
        has_target: bool,
        warnings: &mut Diagnostics,
    ) -> Option<usize> {
        let key = hook_meant(event)?;
        let hook = TABLE_HOOKS.iter().position(|it| *it == key);
        let (is_uml, is_signal) =
            (self.hook_words.has_entry, self.hook_words.signals.contains(event));
        if hook.is_some() && (spells(event, key) || is_uml && !is_signal) {
            return hook;
        }
        if !has_target && (is_uml || !is_signal) {
            let for_hook =
                if hook.is_some() { format!("write `{key}`") } else { "use SNBT or JSON".into() };
            let message = format!("`{event}` is read as a signal, and not as a hook");
            let help =
                format!("for the hook, {for_hook}; for a signal, put its name in double quotes");
            warnings.push(Diagnostic::new(Rule::UnknownSignal, span, message).with_help(help));
        }
        None
    }

    /// The keys that say when a row is taken, and whether it has an `else`.
    fn trigger(
        &mut self,
        event: Option<(&Cell, &Label<'_>)>,
        test: Option<Cell>,
        guard: Option<&Cell>,
        after: Option<Cell>,
    ) -> Result<(Compound, bool), Diagnostic> {
        let (mut fields, mut fallback) = (Compound::default(), None);
        if let Some((cell, label)) = event {
            fields = self.reader.event(label, &cell.span)?;
            fallback = (is_else(label.trigger) || is_else(label.guard)).then_some(cell);
        }
        if let Some(cell) = test {
            fields.insert(Field::new("if", text(cell)));
        }
        if let Some(cell) = guard {
            match (fields.get("when").cloned(), self.reader.guard(cell)?) {
                (Some(first), Some(second)) => {
                    fields.insert(Field::new("when", self.reader.both(first, second)));
                }
                (None, Some(only)) => fields.insert(Field::new("when", only)),
                (_, None) => fallback = Some(cell),
            }
        }
        if let Some(cell) = after {
            if fields.get("after").is_some() {
                return Err(invalid(&cell, "this row has a delay under `event` too; remove one"));
            }
            fields.insert(delay(cell)?);
        }
        if let Some(cell) = fallback.filter(|_| fields.iter().all(|it| it.key == "action")) {
            return Err(invalid(cell, "nothing says when this `else` is taken")
                .with_help("give it the `event` of the rows that it follows, such as `always`, and write `else` under `guard`"));
        }
        Ok((fields, fallback.is_some()))
    }

    /// The assignments come first, so that the commands see them.
    fn actions(
        &mut self,
        set: Option<&Cell>,
        labelled: Vec<Value>,
        action: Option<&Cell>,
    ) -> Result<Vec<Value>, Diagnostic> {
        let assignment = |cell: Cell| {
            let span = cell.span.clone();
            placed(Compound::from_iter([Field::new("set", text(cell))]), &span)
        };
        let commands = action.map(|it| self.reader.actions(it)).transpose()?.unwrap_or_default();
        Ok(set
            .into_iter()
            .flat_map(assignments)
            .map(assignment)
            .chain(labelled)
            .chain(commands)
            .collect())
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
            self.from_any.finish(),
            self.reader
                .has_seconds()
                .then(|| Field::new("tick_rate", placed(TICK_RATE, &self.span))),
        ];
        Ok(placed(fields.into_iter().flatten().collect::<Compound>(), &self.span))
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
    fn transition(
        &mut self,
        from: Cell,
        mut fields: Compound,
        is_fallback: bool,
    ) -> Result<(), Diagnostic> {
        let span = from.span.clone();
        if fields.get("to").is_none() && fields.get("action").is_some() {
            fields.insert(Field::new("internal", placed(true, &span)));
        }
        let all =
            if from.text == ANY { &mut self.from_any } else { &mut self.state(from)?.transitions };
        let list = if is_fallback { &mut all.fallbacks } else { &mut all.ordinary };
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
        for (key, actions) in TABLE_HOOKS.into_iter().zip(self.hooks) {
            fields.extend(one_or_list(key, actions));
        }
        fields.extend(self.transitions.finish());
        fields.extend(self.end.map(|span| Field::new("final", placed(true, &span))));
        placed(Compound::from_iter(fields), &span)
    }
}

impl Transitions {
    fn finish(mut self) -> Option<Field> {
        self.ordinary.append(&mut self.fallbacks);
        list("transitions", self.ordinary)
    }
}

fn text(cell: Cell) -> Value {
    placed(cell.text, &cell.span)
}

/// Fails if any of the cells is filled in.
fn refuse<const N: usize>(cells: [&Option<Cell>; N], message: &str) -> Result<(), Diagnostic> {
    cells.into_iter().flatten().next().map_or(Ok(()), |cell| Err(invalid(cell, message)))
}
