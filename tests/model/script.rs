//! Random things to do to a machine.

use fastrand::Rng;
use fsm_runtime::NamedSignal;

use crate::chart::{DAMAGE, FLAGS, HURT, SIGNALS, Value};

/// A signal, and the field that it has if it is [`HURT`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sent<'a> {
    pub(crate) name: &'a str,
    pub(crate) damage: i64,
}

impl<'a> Sent<'a> {
    pub(crate) fn bare(name: &'a str) -> Self {
        Self { name, damage: 0 }
    }

    pub(crate) fn named(self) -> NamedSignal {
        let signal = NamedSignal::new(self.name);
        if self.name == HURT { signal.with_field(DAMAGE, self.damage) } else { signal }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Line {
    Tick,
    Advance(u64),
    /// To a state, counted round the chart's.
    GoTo(usize),
    Emit(Sent<'static>),
    Can(Sent<'static>),
    Set(&'static str, Value),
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
            1..15 => (Line::Tick, 8),
            15..30 => (Line::Advance(rng.u64(..40)), 1),
            30..230 => (Line::Tick, 1),
            230..500 => (Line::Emit(Sent::bare(SIGNALS[rng.usize(..SIGNALS.len())])), 1),
            500..515 => (Line::GoTo(rng.usize(..100)), 1),
            _ => (Line::Toggle(FLAGS[rng.usize(..FLAGS.len())]), 1),
        };
        lines.extend(std::iter::repeat_n(line, times));
    }
    lines.extend([Line::Cancel, Line::Tick, Line::Emit(Sent::bare(SIGNALS[0])), Line::Cancel]);
    lines
}

/// A script for a chart with variables, which also sends fields, asks and sets.
pub(crate) fn with_numbers(seed: u64) -> Vec<Line> {
    let (mut rng, mut lines) = (Rng::with_seed(seed), Vec::new());
    for line in script(seed) {
        let int = if rng.u8(..20) == 0 { rng.i64(..) } else { rng.i64(-2..9) };
        let hurt = Sent { name: HURT, damage: int };
        let float = [-7.0, 0.0, 0.5, 1.5, f64::INFINITY, f64::NAN][rng.usize(..6)];
        lines.extend(match (rng.u8(..30), line) {
            (0..2, _) => Some(Line::Emit(hurt)),
            (2, _) => Some(Line::Can(hurt)),
            (3, _) => Some(Line::Set("armed", Value::Bool(true))),
            (4, _) => Some(Line::Set("count", Value::Int(int))),
            (5, _) => Some(Line::Set("level", Value::Float(float))),
            (6..20, Line::Emit(signal)) => Some(Line::Can(signal)),
            _ => None,
        });
        lines.push(line);
    }
    lines
}
