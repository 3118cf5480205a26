//! Random things to do to a machine.

use fastrand::Rng;

use crate::chart::{FLAGS, SIGNALS};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Line {
    Tick,
    Emit(&'static str),
    /// Flips the predicates and commands that begin with this flag.
    Toggle(&'static str),
    Cancel,
}

pub(crate) fn script(seed: u64) -> Vec<Line> {
    let mut rng = Rng::with_seed(!seed);
    let mut lines = Vec::new();
    for _ in 0..60 {
        let (line, times) = match rng.u16(..600) {
            // Long enough to outlast a one-byte clock.
            0 => (Line::Tick, 300),
            1..30 => (Line::Tick, 8),
            30..230 => (Line::Tick, 1),
            230..500 => (Line::Emit(SIGNALS[rng.usize(..SIGNALS.len())]), 1),
            _ => (Line::Toggle(FLAGS[rng.usize(..FLAGS.len())]), 1),
        };
        lines.extend(std::iter::repeat_n(line, times));
    }
    lines.extend([Line::Cancel, Line::Tick, Line::Emit(SIGNALS[0]), Line::Cancel]);
    lines
}
