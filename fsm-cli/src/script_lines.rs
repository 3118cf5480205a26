//! The steps that exploring found, as the lines of a script.

use fsm_template::{Step, Trace};

/// The most ticks that one step gives a running machine, and the most commands that it collects.
pub(crate) const STEP_BUDGET: usize = 10_000_000;

/// A wait that is longer than the player takes at once becomes several lines.
pub(crate) fn lines_of(trace: &Trace) -> Vec<String> {
    let mut lines = Vec::new();
    for step in &trace.steps {
        match *step {
            Step::Tick(count) => lines.extend(waits(count).map(|it| Step::Tick(it).to_string())),
            _ => lines.push(trace.line(step)),
        }
    }
    lines
}

fn waits(ticks: u64) -> impl Iterator<Item = u64> {
    (0..ticks).step_by(STEP_BUDGET).map(move |done| (ticks - done).min(STEP_BUDGET as u64))
}
