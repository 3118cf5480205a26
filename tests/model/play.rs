//! Playing a script on any kind of machine, and comparing the results.

use std::collections::BTreeMap;

use fsm_runtime::{Number, StateView, Status};

use crate::chart::{Chart, Id, State, TAGS, Value};
use crate::recorder::Recorder;
use crate::script::{Line, Sent};

pub(crate) trait Player {
    fn tick(&mut self, host: &mut Recorder);

    fn advance(&mut self, ticks: u64, host: &mut Recorder);

    fn go_to(&mut self, state: usize, host: &mut Recorder);

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool;

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool;

    fn set(&mut self, name: &str, value: Value, host: &mut Recorder);

    fn cancel(&mut self, host: &mut Recorder) -> bool;

    fn status(&self) -> Status;

    /// It is `None` once a runtime has dropped the machine.
    fn position(&self) -> Option<Position>;
}

#[derive(Debug, PartialEq)]
pub(crate) struct Position {
    pub(crate) leaves: Vec<String>,
    pub(crate) ticks_in_state: u64,
    /// The ticks in each active state.
    pub(crate) active: BTreeMap<String, u64>,
    pub(crate) ticks_until_due: Option<u64>,
    pub(crate) numbers: Numbers,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Numbers {
    /// Those of the template and of the active states.
    pub(crate) variables: BTreeMap<String, Value>,
    pub(crate) tags: [bool; TAGS.len()],
    /// Those of a machine that has stopped are left out.
    pub(crate) kept: Vec<String>,
}

impl Numbers {
    pub(crate) fn of(chart: &Chart, view: StateView<'_>) -> Self {
        let value = |name: &String| Some((name.clone(), view.var(name)?.into()));
        Self {
            variables: chart.variables().filter_map(|it| value(&it.name)).collect(),
            tags: TAGS.map(|tag| view.has_tag(tag)),
            kept: view.kept().filter(|_| view.is_running()).map(String::from).collect(),
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Bool(it) => Self::Bool(it),
            Number::Int(it) => Self::Int(it),
            Number::Float(it) => Self::Float(it),
        }
    }
}

impl From<Value> for Number {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(it) => Self::Bool(it),
            Value::Int(it) => Self::Int(it),
            Value::Float(it) => Self::Float(it),
        }
    }
}

/// The state that a [`Line::GoTo`] means.
pub(crate) fn nth_state(chart: &Chart, count: usize) -> Id {
    1 + count % (chart.states.len() - 1)
}

/// Asks a machine for the ticks in each state, and keeps those that are active.
pub(crate) fn ages(chart: &Chart, ticks_in: impl Fn(&str) -> Option<u64>) -> BTreeMap<String, u64> {
    let age = |state: &State| ticks_in(&state.name).map(|ticks| (state.name.clone(), ticks));
    chart.states[1..].iter().filter_map(age).collect()
}

/// All that can be seen of the start, or of one line of a script.
pub(crate) struct Row {
    line: Option<Line>,
    effects: Effects,
    position: Option<Position>,
}

#[derive(Debug, PartialEq)]
struct Effects {
    calls: Vec<String>,
    transitions: Vec<String>,
    taken: bool,
    status: Status,
}

pub(crate) fn play<P: Player>(script: &[Line], start: impl FnOnce(&mut Recorder) -> P) -> Vec<Row> {
    let host = &mut Recorder::default();
    let mut player = start(host);
    // A standalone machine cannot be observed until it has started.
    host.take_transitions();
    let mut rows = vec![row(None, false, &player, host)];
    let mut has_written = false;
    for &line in script {
        let (mut taken, was_running) = (false, player.status().is_running());
        match line {
            Line::Tick => player.tick(host),
            Line::Advance(ticks) => player.advance(ticks, host),
            Line::GoTo(state) => {
                player.go_to(state, host);
                // A compiled machine on its own is not observed in this call.
                host.take_transitions();
            }
            Line::Emit(signal) => taken = player.emit(signal, host),
            Line::Can(signal) => {
                taken = player.can(signal, host);
                // How much is read to find out is the engine's choice.
                host.forget_readings();
            }
            Line::Set(name, value) if was_running => player.set(name, value, host),
            Line::Set(..) => {}
            Line::Toggle(flag) => host.toggle(flag),
            Line::Cancel => taken = player.cancel(host),
        }
        // A fault in the `always` that follows a write leaves a machine on its own no way to answer.
        taken |= has_written
            && was_running
            && matches!(line, Line::Emit(_))
            && player.status().fault().is_some();
        has_written = match line {
            Line::Set(..) => true,
            Line::Tick | Line::Advance(1..) | Line::GoTo(_) | Line::Emit(_) => false,
            _ => has_written,
        };
        rows.push(row(Some(line), taken, &player, host));
    }
    rows
}

fn row(line: Option<Line>, taken: bool, player: &impl Player, host: &Recorder) -> Row {
    let (calls, transitions) = (host.take_calls(), host.take_transitions());
    let effects = Effects { calls, transitions, taken, status: player.status() };
    Row { line, effects, position: player.position() }
}

/// `case` is printed if the two differ.
pub(crate) fn assert_same(actual: &[Row], expected: &[Row], case: &str) {
    for (number, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let line = actual.line;
        assert_eq!(actual.effects, expected.effects, "line {number}, {line:?}, of {case}");
        if actual.position.is_some() || actual.effects.status.is_running() {
            assert_eq!(actual.position, expected.position, "line {number}, {line:?}, of {case}");
        }
    }
}

pub(crate) fn assert_no_early_delay(rows: &[Row], case: &str) {
    for (number, [before, after]) in (1..).zip(rows.array_windows()) {
        let transitions = &after.effects.transitions;
        // The `always` after a write comes before the tick, and may start a delay.
        let has_caught_up = transitions.first().is_some_and(|fired| fired.ends_with("(always)"));
        if matches!(after.line, Some(Line::Tick))
            && !has_caught_up
            && transitions.iter().any(|fired| fired.ends_with("(delay)"))
        {
            let deadline = before.position.as_ref().and_then(|position| position.ticks_until_due);
            assert_eq!(deadline, Some(1), "the deadline before line {number} of {case}");
        }
    }
}
