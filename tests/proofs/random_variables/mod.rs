//! What exploring says of random charts with variables, against brute force and against random runs of them.

mod generate;

use std::collections::{BTreeMap, HashSet, VecDeque};

use fastrand::Rng;
use fsm_runtime::Fault;
use fsm_runtime::template::prove::{Budget, Given, Step, Trace, paths};
use fsm_runtime::template::{Diagnostics, Rule};
use serde_json::Value as Json;

use self::generate::{SIGNALS, charts};
use crate::game::{Game, load};
use crate::seeds::seeds;
use crate::text::{check, check_within, parse};

const SMALL_BUDGET: u64 = 4_000;
const MOST_NODES: usize = 300;
/// No delay of these charts is as long.
const PATIENCE: u64 = 5;

/// Every call that these charts can tell apart.
fn calls() -> Vec<Step> {
    let hit =
        |it: i64| Step::EmitWith(SIGNALS[2].into(), vec![("damage".into(), Given(it.into()))]);
    let plain = SIGNALS[..2].iter().map(|&it| Step::Emit(it.into()));
    plain.chain([0, 2, 3, 4].map(hit)).chain([Step::Tick(1)]).collect()
}

/// The same for what the host can say.
fn worlds() -> Vec<[Step; 2]> {
    let levels = |ready: Step| {
        [0.0, 0.5, 1.0]
            .map(|it: f64| [ready.clone(), Step::Input("level".into(), Given(it.into()))])
    };
    [Step::Unset("ready".into()), Step::Set("ready".into())].map(levels).concat()
}

fn wander(game: &mut Game, rng: &mut Rng) -> Vec<usize> {
    let (calls, worlds) = (calls(), worlds());
    let turn = |_| {
        let call =
            if rng.u8(..3) == 0 { Step::Tick(1) } else { calls[rng.usize(..calls.len())].clone() };
        worlds[rng.usize(..worlds.len())].clone().into_iter().chain([call])
    };
    game.play(&(0..30).flat_map(turn).collect::<Vec<_>>()).into_iter().collect()
}

/// The verdict on the one `never`, and its script.
fn verdict(found: &Diagnostics) -> (&'static str, Option<&Trace>) {
    let Some(found) =
        found.iter().find(|it| matches!(it.rule, Rule::InvariantViolated | Rule::Unproven))
    else {
        return ("proved", None);
    };
    match found.trace.as_deref().filter(|it| it.caveat.is_none()) {
        Some(script) => ("violated", Some(script)),
        None if found.rule == Rule::Unproven => ("unproven", None),
        None => ("violated with a caveat", None),
    }
}

fn compare_with_runs(seed: u64) -> &'static str {
    let ([free, bound], rng) = (charts(seed), &mut Rng::with_seed(seed));
    let (unchecked, checked) = (load(&parse(&free)), load(&parse(&bound)));
    let found = check_within(&bound, SMALL_BUDGET);
    let ((verdict, script), about) = (verdict(&found), format!("seed {seed}: {found}\n{bound}"));
    if let Some(script) = script {
        let fault = Game::seeded(&checked, seed).after(script).machine.fault();
        assert_eq!(fault, Some(Fault::InvariantViolated), "{about}");
    }
    for trace in
        found.iter().filter(|it| it.rule == Rule::SignalLoop).filter_map(|it| it.trace.as_deref())
    {
        let settles = Game::seeded(&unchecked, seed).after(trace).machine.fault().is_none();
        assert!(trace.caveat.is_some() || !settles, "{about}");
    }
    let ways = paths(&parse(&free), Budget::new(SMALL_BUDGET)).unwrap();
    for _ in 0..20 {
        let mut game = Game::seeded(&checked, rng.u64(..));
        wander(&mut game, rng);
        assert!(
            verdict != "proved" || game.machine.fault() != Some(Fault::InvariantViolated),
            "{about}"
        );
        let fired = wander(&mut Game::seeded(&unchecked, rng.u64(..)), rng);
        assert!(!ways.impossible.iter().any(|it| fired.contains(it)), "{fired:?}, {about}");
    }
    verdict
}

/// A machine, and for how many ticks it has had the tag.
#[derive(Clone)]
struct Watched {
    game: Game,
    marked: Option<u64>,
}

impl Watched {
    fn start(text: &str) -> Self {
        Self { game: Game::seeded(&load(&parse(text)), 0), marked: None }.noting(0)
    }

    fn noting(mut self, ticks: u64) -> Self {
        let is_marked =
            self.game.machine.status().is_running() && self.game.machine.has_tag("marked");
        self.marked = is_marked.then(|| self.marked.map_or(0, |it| it + ticks));
        self
    }

    fn after(mut self, step: &Step) -> Self {
        let &Step::Tick(count) = step else {
            self.game.apply(step);
            return self.noting(0);
        };
        (0..count).fold(self, |mut this, _| {
            this.game.apply(&Step::Tick(1));
            this.noting(1)
        })
    }

    fn key(&self, minds_tag: bool) -> String {
        let mut json = serde_json::to_value(self.game.machine.snapshot("case").unwrap()).unwrap();
        cap(&mut json["machine"]);
        format!("{} {:?}", json["machine"], self.marked.filter(|_| minds_tag))
    }
}

fn cap(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(cap),
        Json::Object(fields) => {
            fields.values_mut().for_each(cap);
            if let Some(ticks) = fields.get_mut("ticks").filter(|it| it.as_u64() > Some(PATIENCE)) {
                *ticks = PATIENCE.into();
            }
        }
        _ => {}
    }
}

/// Whether any run gets there. Nothing, if there are too many to try.
fn can_reach(start: &Watched, minds_tag: bool, is_goal: impl Fn(&Watched) -> bool) -> Option<bool> {
    let (mut open, mut seen) = (VecDeque::from([start.clone()]), HashSet::new());
    let (calls, worlds) = (calls(), worlds());
    while let Some(from) = open.pop_front() {
        if is_goal(&from) {
            return Some(true);
        }
        for call in calls.iter().filter(|_| from.game.machine.status().is_running()) {
            for world in &worlds {
                let next = world.iter().chain([call]).fold(from.clone(), Watched::after);
                let (asks, loops) =
                    (next.game.flags.were_asked.take(), next.game.machine.fault().is_some());
                if is_goal(&next) {
                    return Some(true);
                }
                open.extend((!loops && seen.insert(next.key(minds_tag))).then_some(next));
                if !asks {
                    break;
                }
            }
        }
        (seen.len() <= MOST_NODES).then_some(())?;
    }
    Some(false)
}

/// Every other chart has a bound in time in place of its own `never`.
fn compare_with_brute_force(seed: u64) -> Option<&'static str> {
    let without_draws =
        |it: String| it.replace("random(0, 2) == 0", "ticks == 2").replace("random(0, 3)", "n");
    let ([free, mut text], limit) =
        (charts(seed).map(without_draws), (seed % 2 == 1).then_some(1 + seed % 7));
    if let Some(limit) = limit {
        text =
            free.replace("never: []", &format!("never: [{{ tag: marked, longer_than: {limit} }}]"));
    }
    let is_broken = |it: &Watched| match limit {
        Some(_) => it.marked >= limit,
        None => it.game.machine.fault() == Some(Fault::InvariantViolated),
    };
    let start = Watched::start(&text);
    let (breaks, found) = (can_reach(&start, limit.is_some(), is_broken)?, check(&text));
    let ((verdict, script), about) = (verdict(&found), format!("seed {seed}: {found}\n{text}"));
    assert_ne!(verdict, if breaks { "proved" } else { "violated" }, "{about}");
    assert!(
        script.is_none_or(|it| is_broken(&it.steps.iter().fold(start, Watched::after))),
        "{about}"
    );
    Some(verdict)
}

fn tally(verdict: impl Fn(u64) -> Option<&'static str>) -> impl Fn(&str) -> usize {
    let mut tally = BTreeMap::<_, usize>::new();
    seeds(0..150).filter_map(verdict).for_each(|it| *tally.entry(it).or_default() += 1);
    println!("{tally:?}");
    move |verdict| 100 * tally.get(verdict).unwrap_or(&0) / tally.values().sum::<usize>()
}

#[test]
fn no_run_breaks_a_proof_and_every_script_replays() {
    let percent = tally(|seed| Some(compare_with_runs(seed)));
    assert!(percent("proved") >= 10 && percent("violated") >= 10);
}

#[test]
fn proofs_and_bounds_in_time_agree_with_brute_force() {
    let percent = tally(compare_with_brute_force);
    assert!(percent("proved") >= 20 && percent("violated") >= 20 && percent("unproven") <= 3);
}
