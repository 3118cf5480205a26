//! From moves, which stand for many lengths of waiting, to one script.

use fsm_core::{Fields, Number, TransitionId, Type};
use fsm_expression::{Probe, Source};
use fsm_template::{Caveat, Given, MAX_INPUT_BYTES, Step, Trace};

use crate::fuel::price;
use crate::play::samples::{float, spread};
use crate::play::script::Stimulus;
use crate::prover::Prover;
use crate::search::graph::{Graph, Move, MoveKind};
use crate::search::oracle::MOST_PROBES;
use crate::search::zone::{LENGTH, ZERO, Zone};

/// Some moves, each with what a script does to make it.
pub(super) type Timed<'g> = Vec<(&'g Move, Vec<Stimulus>)>;

/// The first move that the whole machine does not make as a slice did.
pub(super) struct Divergence {
    /// The transitions that fire only in the slice, and those that fire only in the whole.
    pub(super) imagined: Vec<TransitionId>,
    pub(super) overlooked: Vec<TransitionId>,
    /// By state, whether it was really active before that move.
    pub(super) active: Vec<bool>,
}

impl Prover<'_> {
    /// The way from the start up to and including a move.
    pub(super) fn witness_to(&mut self, graph: &Graph, last: usize) -> Option<Trace> {
        self.reserve.is_left().then(|| self.witness(graph, &graph.way_to(last)))?
    }

    /// The shortest timing of these moves. Nothing, if none fits, or if a loop in a frozen region would cut them short.
    pub(super) fn witness(&mut self, graph: &Graph, way: &[usize]) -> Option<Trace> {
        let timed = self.time(graph, way)?;
        let caveat = timed.iter().filter_map(|(step, _)| step.caveat).max();
        let may_loop = self.queues && !graph.slice.is_whole() && caveat.is_none();
        if may_loop && self.divergence(graph, &timed, &|_| false).is_some() {
            return None;
        }
        self.trace(&script(&timed), caveat)
    }

    /// Nothing, if long texts would make the script too large to read back.
    pub(super) fn trace(&mut self, script: &[Stimulus], caveat: Option<Caveat>) -> Option<Trace> {
        let (template, mut bytes, mut steps) = (self.template, 0, Vec::new());
        let mut copy = |text: &String| {
            self.reserve.spend(text.len() / 4);
            bytes += text.len();
            (bytes <= MAX_INPUT_BYTES).then(|| text.clone())
        };
        for &action in script {
            let step = match (action, steps.last_mut()) {
                (Stimulus::Luck(_), _) => continue,
                (Stimulus::Tick(count), Some(Step::Tick(earlier))) => {
                    *earlier += count;
                    continue;
                }
                (Stimulus::Tick(count), _) => Step::Tick(count),
                (Stimulus::Set(condition, true), _) => {
                    Step::Set(copy(&self.conditions.texts[condition])?)
                }
                (Stimulus::Set(condition, false), _) => {
                    Step::Unset(copy(&self.conditions.texts[condition])?)
                }
                (Stimulus::Input(input, value), _) => {
                    Step::Input(copy(&template.inputs[input].text)?, Given(value.into()))
                }
                (Stimulus::Emit(signal, fields), _) => {
                    let name = copy(&template.signals[signal.index()].text)?;
                    let given = template.payload(signal).iter().zip(fields);
                    let given = given.map(|(it, bits)| {
                        (it.name.text.clone(), Given(Number::from_bits(it.ty, bits)))
                    });
                    if fields == Fields::default() {
                        Step::Emit(name)
                    } else {
                        Step::EmitWith(name, given.collect())
                    }
                }
            };
            steps.push(step);
        }
        let unwritable = (!steps.iter().all(Step::is_writable)).then_some(Caveat::Unwritable);
        let mut trace = Trace::new(steps, caveat.max(unwritable));
        for action in script {
            if let &Stimulus::Emit(signal, _) = action {
                let fields: Vec<_> =
                    template.payload(signal).iter().map(|it| (&*it.name.text, it.ty)).collect();
                trace.declare(&template.signals[signal.index()].text, &fields);
            }
        }
        Some(trace)
    }

    /// Nothing, if no timing fits them all.
    pub(super) fn time<'g>(&mut self, graph: &'g Graph, way: &[usize]) -> Option<Timed<'g>> {
        let moves: Vec<_> = way.iter().map(|&step| &graph.moves[step]).collect();
        let has_waits = moves.iter().any(|step| !graph.bounds[step.bounds].is_empty());
        self.reserve.spend(moves.iter().map(|step| cost(graph, step, has_waits)).sum());
        let counts = if has_waits { counts(graph, &moves)? } else { vec![1; moves.len()] };
        let mut passes = vec![false; self.conditions.texts.len()];
        let mut inputs = vec![0.0; self.template.inputs.len()];
        let actions = |(step, count): (&'g Move, u64)| {
            let mut actions = Vec::new();
            for &(condition, answer) in &graph.conditions[step.conditions] {
                if std::mem::replace(&mut passes[condition], answer) != answer {
                    actions.push(Stimulus::Set(condition, answer));
                }
            }
            let (probes, mut fields) = (&graph.probes[step.probes], Fields::default());
            for &(Probe { source, ty, .. }, _) in probes {
                match source {
                    Source::Field(place) => {
                        fields[place] =
                            fitting(probes, source, Number::from_bits(ty, fields[place])).bits();
                    }
                    Source::Input(input) => {
                        let value = fitting(probes, source, inputs[input].into());
                        if let Number::Float(new) = value
                            && value != inputs[input].into()
                        {
                            inputs[input] = new;
                            actions.push(Stimulus::Input(input, new));
                        }
                    }
                    Source::Variable(_) | Source::Ticks => {}
                }
            }
            actions.extend(match step.kind {
                MoveKind::Start | MoveKind::StandIn => None,
                MoveKind::Signal(signal) => Some(Stimulus::Emit(signal, fields)),
                MoveKind::Tick | MoveKind::Wait => Some(Stimulus::Tick(count)),
            });
            (step, actions)
        };
        Some(moves.into_iter().zip(counts).map(actions).collect())
    }

    /// Plays moves on the whole machine, in which more may fire, but for what `is_expected` accepts. A way that cannot be
    /// played to its end gets the benefit of the doubt.
    pub(super) fn divergence(
        &mut self,
        graph: &Graph,
        timed: &Timed<'_>,
        is_expected: &dyn Fn(TransitionId) -> bool,
    ) -> Option<Divergence> {
        self.play_from_reserve(|player| {
            player.notes_fired = true;
            let mut game = player.start()?;
            let mut fired = player.fired.clone();
            for (step, actions) in timed {
                let before = player.copy(&game);
                if step.kind == MoveKind::StandIn {
                    fired.clear();
                }
                for &action in actions.iter().filter(|_| step.kind != MoveKind::Start) {
                    fired = player.fired_by(&mut game, action)?;
                }
                let planned = &graph.fired[step.fired];
                let imagined: Vec<_> =
                    planned.iter().copied().filter(|it| !fired.contains(it)).collect();
                let overlooked: Vec<_> = fired
                    .iter()
                    .copied()
                    .filter(|&it| is_expected(it) && !planned.contains(&it))
                    .collect();
                let faults_alike = game.life.status().fault().is_some() == step.fault.is_some();
                if !imagined.is_empty() || !overlooked.is_empty() || !faults_alike {
                    let overlooked = if faults_alike { overlooked } else { fired };
                    return Some(Divergence {
                        imagined,
                        overlooked,
                        active: player.active(&before),
                    });
                }
            }
            None
        })
    }
}

/// A value that gives as many as it can of the first answers about a name. `usual` is preferred.
fn fitting(probes: &[(Probe, bool)], source: Source, usual: Number) -> Number {
    let told: Vec<_> = probes.iter().filter(|it| it.0.source == source).take(MOST_PROBES).collect();
    let fits = |value| told.iter().take_while(|(it, answer)| it.holds(value) == *answer).count();
    let mut best = usual;
    let mut offer = |value: Number| {
        best = value.to_type(usual.ty()).filter(|&it| fits(it) > fits(best)).unwrap_or(best);
    };
    if usual.ty() == Type::Float {
        let constants: Vec<_> = told.iter().filter_map(|it| float(it.0.constant)).collect();
        for round in spread(&constants, &[]) {
            offer(round.into());
        }
    }
    for (probe, _) in &told {
        probe.neighbours().into_iter().for_each(&mut offer);
    }
    best
}

pub(super) fn script(timed: &Timed<'_>) -> Vec<Stimulus> {
    let mut script = Vec::new();
    for (_, actions) in timed {
        script.extend_from_slice(actions);
    }
    script
}

/// Whether a trace may be no way that any game can go.
pub(super) fn is_guess(trace: &Trace) -> bool {
    trace.caveat == Some(Caveat::Expression)
}

fn cost(graph: &Graph, step: &Move, has_waits: bool) -> usize {
    let clocks = graph.origins[step.origins].len();
    let timing = if has_waits { price::CALL + clocks.pow(2) * (8 + clocks) } else { 0 };
    price::QUERY + timing + graph.conditions[step.conditions].len() * price::INSTRUCTION
}

/// The readings on the first call of a move and on its last, and which clocks it adds to.
struct Passage {
    first: Zone,
    last: Zone,
    runs: Vec<bool>,
}

/// How many calls each move stands for. The zones are worked out again without widening, and then
/// one reading is followed back through them.
fn counts(graph: &Graph, moves: &[&Move]) -> Option<Vec<u64>> {
    let (mut zone, mut passages) = (Zone::start(), Vec::new());
    for step in moves {
        let passage = passage(graph, step, &zone)?;
        zone.select(&passage.last, &graph.origins[step.origins]);
        passages.push(passage);
    }
    let (mut reading, mut counts) = (zone.lowest()?, Vec::new());
    for (step, Passage { first, mut last, runs }) in moves.iter().zip(passages).rev() {
        let origins = graph.origins[step.origins].iter();
        let mut kept = origins.zip(&reading).filter(|&(&origin, _)| origin != ZERO);
        reading =
            kept.all(|(&origin, &ticks)| last.fix(origin, ticks)).then(|| last.lowest())??;
        let count = 1 + first.ticks_to(&reading, &runs)?;
        for (ticks, _) in reading.iter_mut().zip(runs).filter(|(_, runs)| *runs) {
            *ticks -= count;
        }
        counts.push(count.cast_unsigned());
    }
    counts.reverse();
    Some(counts)
}

fn passage(graph: &Graph, step: &Move, before: &Zone) -> Option<Passage> {
    let restricted = |mut zone: Zone| {
        graph.bounds[step.bounds].iter().all(|&bound| zone.restrict(bound)).then_some(zone)
    };
    let (mut first, mut runs) = (Zone::start(), vec![false; 2]);
    if let Some(from) = step.from {
        runs = graph.configuration(from).runs.to_vec();
        if !step.kind.takes_time() {
            runs[LENGTH + 1..].fill(false);
        }
        first.advance(before, Some(&runs));
    }
    let first = restricted(first)?;
    let mut last = first.clone();
    if step.kind == MoveKind::Wait {
        last.let_run(&runs);
    }
    Some(Passage { first, last: restricted(last)?, runs })
}
