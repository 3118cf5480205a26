//! What a machine waits for in one combination of states.

use super::lanes::{States, skip_switches, state_in};
use crate::code::{Code, Instruction, Label};

/// It bounds the time and the memory of a load.
const MOST_DELAYS: usize = 48;

/// What a machine waits for, as far as the combination tells.
#[derive(Debug)]
pub(crate) struct Waits {
    pub(crate) polls: bool,
    /// The clock and the ticks of each.
    pub(crate) delays: Box<[(u32, u64)]>,
    /// Where the routine goes on after those.
    pub(crate) end: Label,
}

impl Waits {
    pub(super) fn new(code: &Code, states: &States) -> Self {
        let (mut polls, mut delays, mut end) =
            (false, Vec::new(), skip_switches(code, states, code.wake));
        while let Some(step) = code.steps.get(end as usize).filter(|_| delays.len() < MOST_DELAYS) {
            match step.instruction {
                Instruction::Poll => polls = true,
                Instruction::Await { clock, wait } => delays.push((clock, wait)),
                Instruction::AwaitListed { clock, table }
                    if let timetable = &code.timetables[table as usize]
                        && let Some(state) = state_in(states, timetable.lane) =>
                {
                    let wait = timetable.of(state);
                    delays.extend((wait != 0 && wait != u64::MAX).then_some((clock, wait)));
                }
                _ => break,
            }
            end = skip_switches(code, states, step.next);
        }
        Self { polls, delays: delays.into(), end }
    }
}
