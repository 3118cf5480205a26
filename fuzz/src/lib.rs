//! What the targets do with whatever a parser gives them. Each function panics on a fault.

use std::cell::Cell;
use std::hint::black_box;

use fsm_formats::files::{Contents, Functions};
use fsm_formats::{bookshelf, export, files};
use fsm_runtime::{Bindings, LoadedMachine, LoadedTemplate, Progress};
use fsm_template::{Diagnostic, Span, Value, snbt};

/// How many of an input's templates are played, and for how many ticks.
const TEMPLATES: usize = 4;
const TICKS: usize = 8;

/// The number of hooks that were called, by which their answers vary.
type Asked = Cell<usize>;

/// Reads a file as `fsm check` does, and plays its templates. `name` hints at the format.
pub fn read_and_play(name: &str, bytes: &[u8]) {
    match files::parse(name, bytes) {
        Ok(contents) => check_and_play(&contents),
        Err(problem) => show(&[problem]),
    }
}

/// Formats diagnostics, whose places must lie in their sources.
pub fn show(problems: &[Diagnostic]) {
    for problem in problems {
        assert_in_source(&problem.span);
        problem.related().for_each(|(span, _)| assert_in_source(span));
        black_box(problem.to_string());
    }
}

/// Writes a value as SNBT, on one line and indented, and reads each back.
///
/// # Panics
///
/// If SNBT can hold the value, and it does not come back equal.
pub fn assert_snbt_round_trip(value: &Value) {
    let Ok(indented) = export::to_snbt(value) else { return };
    for text in [indented, value.to_string()] {
        let read = snbt::parse("written.snbt", text);
        assert_eq!(&read.expect("written SNBT parses"), value);
    }
}

fn assert_in_source(span: &Span) {
    if let Some(text) = span.source().and_then(|source| source.contents()) {
        assert!(text.get(span.range()).is_some(), "{:?} is no part of {text:?}", span.range());
    }
}

fn check_and_play(contents: &Contents) {
    show(contents.diagnostics());
    show(&bookshelf::check(contents, None));
    show(contents.template(None).err().as_slice());
    for found in contents.templates().iter().take(TEMPLATES) {
        show(&contents.diagnostics_for(found.address.as_ref()));
        match LoadedTemplate::new(found.value, &bindings(contents.functions())) {
            Ok(template) => play(&template),
            Err(problems) => show(&files::with_table_help(&problems)),
        }
    }
}

fn bindings(functions: &Functions) -> Bindings<Asked> {
    let mut bindings = Bindings::<Asked>::new();
    bindings.functions(functions).other_commands(|asked, _| progress(asked));
    bindings.other_predicates(|asked, _| !count(asked).is_multiple_of(3));
    bindings.other_inputs(|asked, _| [0.0, 0.4, 7.0, f32::NAN][count(asked) % 4]);
    bindings.other_tasks(|asked, _| progress(asked)).blackboard("my");
    bindings
}

fn count(asked: &Asked) -> usize {
    asked.update(|count| count + 1);
    asked.get()
}

fn progress(asked: &Asked) -> Progress {
    [Progress::Running, Progress::Success, Progress::Failure][count(asked) % 3]
}

/// A hook may fail, as a `#bs.fsm:` call does outside a runtime, and the machine carries on.
fn play(template: &LoadedTemplate<Asked>) {
    show(template.diagnostics());
    let asked = &mut Asked::default();
    let mut machine = template.start(asked).unwrap_or_else(|failure| *failure.machine);
    for turn in 0..TICKS {
        let _ = machine.tick(asked);
        if let Some(signal) = heard_signal(&machine, turn) {
            let _ = machine.emit(signal.as_str(), asked);
        }
        assert!(machine.is_in(machine.state()), "{machine:?} is not in its own state");
        black_box((machine.ticks_until_due(), machine.running_nodes().count()));
    }
    let _ = machine.cancel(asked);
}

fn heard_signal(machine: &LoadedMachine<Asked>, turn: usize) -> Option<String> {
    let signals: Vec<_> = machine.signals().collect();
    Some(signals[turn.checked_rem(signals.len())?].to_owned())
}
