//! Doing random things to a machine, and comparing what comes of it.

use fastrand::Rng;
use fsm_runtime::behavior::NodeInfo;

use super::chart::Chart;
use crate::script::Script;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Line {
    Tick,
    Emit(&'static str),
    /// A machine in a runtime is suspended for some ticks.
    Away,
    Cancel,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Position {
    pub(crate) leaves: Vec<String>,
    pub(crate) running: Vec<String>,
}

impl Position {
    pub(crate) fn new<'a>(
        leaves: impl Iterator<Item = &'a str>,
        running: impl Iterator<Item = NodeInfo<'a>>,
    ) -> Self {
        let running = running.map(|node| format!("{} {} {}", node.state, node.label, node.depth));
        Self { leaves: leaves.map(String::from).collect(), running: running.collect() }
    }
}

pub(crate) trait Player {
    fn play(&mut self, line: Line, script: &mut Script);

    fn position(&self) -> Position;
}

/// A line, the calls and node events that it led to, and where the machine then stood.
pub(crate) type Moment = (Line, Vec<String>, Option<Position>);

fn lines(seed: u64) -> impl Iterator<Item = Line> {
    let mut rng = Rng::with_seed(!seed);
    let line = move |_| match rng.u8(..40) {
        0 => Line::Emit("pause"),
        1 => Line::Emit("ping"),
        2 => Line::Away,
        3..7 => Line::Emit("go"),
        _ => Line::Tick,
    };
    (0..120).map(line).chain([Line::Cancel])
}

/// `disturb` comes before about every fourth line.
pub(crate) fn play<P: Player>(
    seed: u64,
    start: impl FnOnce(&mut Script) -> P,
    mut disturb: impl FnMut(&mut P, &mut Script),
) -> Vec<Moment> {
    let (mut script, mut rng) = (Script::default(), Rng::with_seed(seed));
    script.seed = seed;
    let mut player = start(&mut script);
    let moment = |line| {
        script.time += 1;
        if rng.u8(..4) == 0 && script.time > 1 {
            disturb(&mut player, &mut script);
        }
        player.play(line, &mut script);
        (line, script.take_log(), (line != Line::Cancel).then(|| player.position()))
    };
    lines(seed).map(moment).collect()
}

pub(crate) fn undisturbed<P>(_: &mut P, _: &mut Script) {}

#[track_caller]
pub(crate) fn assert_same(chart: &Chart, seed: u64, played: &[Moment], expected: &[Moment]) {
    for (time, (played, expected)) in played.iter().zip(expected).enumerate() {
        assert_eq!(played, expected, "at line {time} of seed {seed}:\n{}", chart.to_snbt());
    }
}
