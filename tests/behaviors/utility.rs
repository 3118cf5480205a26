//! Curves, scores and draws.

use fsm_runtime::{Bindings, LoadedTemplate, Progress};

use crate::text::{load, looping};

#[derive(Default)]
struct World {
    inputs: [f32; 3],
    picked: Vec<usize>,
}

/// `pick` ends at once, and `hold` never does.
fn template(text: &str) -> LoadedTemplate<World> {
    let mut bindings = Bindings::<World>::new();
    bindings
        .input_with("x", |cx, &place: &usize| cx.inputs[place])
        .command_with("pick", |cx, &option: &usize| cx.picked.push(option))
        .command_with("hold", |cx, &option: &usize| {
            cx.picked.push(option);
            Progress::Running
        });
    load(text, &bindings)
}

fn picks(
    template: &LoadedTemplate<World>,
    seed: u64,
    inputs: impl IntoIterator<Item = [f32; 3]>,
) -> Vec<usize> {
    let mut world = World::default();
    let mut machine = template.setup().seed(seed).start(&mut world).unwrap();
    for inputs in inputs {
        world.inputs = inputs;
        machine.tick(&mut world).unwrap();
    }
    world.picked
}

fn three(verb: &str, keys: &str) -> LoadedTemplate<World> {
    let options = [0, 1, 2].map(|it| format!(r#"{{ score: "x {it}", do: "{verb} {it}" }}"#));
    template(&looping(&format!("{{ utility: [{}], {keys} }}", options.join(", "))))
}

/// Finds a score by bisection, against a rival whose score is known.
fn score(keys: &str, input: f32) -> f32 {
    let template = template(&looping(&format!(
        r#"{{ utility: [{{ score: {{ input: "x 0", {keys} }}, do: "pick 0" }}, {{ score: "x 1", do: "pick 1" }}] }}"#
    )));
    let halve = |(low, high), _| {
        let rival = f32::midpoint(low, high);
        if picks(&template, 0, [[input, rival, 0.0]]) == [0] { (rival, high) } else { (low, rival) }
    };
    (0..20).fold((0.0, 1.0), halve).0
}

#[track_caller]
fn assert_curve(keys: &str, inputs: &[f32], formula: impl Fn(f32) -> f32) {
    for &input in inputs {
        let (found, expected) = (score(keys, input), formula(input));
        assert!(
            (found - expected).abs() < 1e-4,
            "{keys} gives {found} for {input}, not {expected}"
        );
    }
}

#[track_caller]
fn assert_shares(picked: &[usize], expected: [usize; 3]) {
    let shares =
        [0, 1, 2].map(|it| picked.iter().filter(|&&x| x == it).count() * 100 / picked.len());
    assert!(shares.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3), "{shares:?}");
    assert!((0..3).all(|it| picked.contains(&it) == (expected[it] > 0)));
}

const UNIT: &[f32] = &[0.0, 0.2, 0.5, 0.9, 1.0];

#[test]
fn each_curve_follows_its_formula() {
    let exponential = |k: f32| move |x: f32| (k * x).exp_m1() / k.exp_m1();
    let logistic = |k: f32, a: f32| move |x: f32| 1.0 / (1.0 + (k * (a - x)).exp());
    assert_curve("curve: linear", UNIT, |x| x);
    assert_curve("curve: inverse", UNIT, |x| 1.0 - x);
    assert_curve("curve: quadratic", UNIT, |x| x * x);
    assert_curve("curve: exponential", UNIT, exponential(4.0));
    assert_curve("curve: exponential, steepness: -80", UNIT, exponential(-80.0));
    assert_curve("curve: exponential, steepness: 80", UNIT, exponential(80.0));
    assert_curve("curve: logistic", UNIT, logistic(10.0, 0.5));
    assert_curve("curve: logistic, steepness: -3, at: 0.2", UNIT, logistic(-3.0, 0.2));
    assert_curve("curve: step", UNIT, |x| (x >= 0.5).into());
}

#[test]
fn a_range_scales_clamps_and_mirrors() {
    let inputs = &[f32::NEG_INFINITY, -5.0, 10.0, 13.0, 15.0, 30.0, 99.0, f32::INFINITY];
    assert_curve("range: [10, 30]", inputs, |x| ((x - 10.0) / 20.0).clamp(0.0, 1.0));
    assert_curve("range: [30, 10]", inputs, |x| ((30.0 - x) / 20.0).clamp(0.0, 1.0));
    assert_curve("range: [10, 30], curve: step, at: 13", inputs, |x| (x >= 13.0).into());
    assert_curve("range: [30, 10], curve: step, at: 13", inputs, |x| (x <= 13.0).into());
}

#[test]
fn nan_scores_nothing_on_any_curve() {
    for curve in ["linear", "inverse", "quadratic", "exponential", "logistic", "step"] {
        assert_curve(&format!("curve: {curve}"), &[f32::NAN], |_| 0.0);
    }
}

#[test]
fn the_earliest_of_the_best_is_picked_and_none_if_all_are_zero() {
    let inputs = [[0.1, 0.2, 0.3], [0.2, 0.5, 0.5], [0.0; 3], [2.0, 9.0, 1.0]];
    assert_eq!(picks(&three("pick", ""), 0, inputs), [2, 1, 0]);
}

#[test]
fn a_margin_keeps_the_running_option_until_it_is_clearly_beaten_or_scores_nothing() {
    let inputs = [[0.5, 0.25, 0.0], [0.5, 0.75, 0.0], [0.5, 0.8, 0.0], [0.1, 0.0, 0.0]];
    assert_eq!(picks(&three("hold", "margin: 0.25"), 0, inputs), [0, 0, 1, 0]);
    assert_eq!(picks(&three("pick", "margin: 0.25"), 0, inputs), [0, 1, 1, 0]);
}

#[test]
fn among_draws_from_the_best_by_their_scores() {
    let picked = picks(&three("pick", "among: 2"), 1, vec![[0.2, 0.1, 0.6]; 4_000]);
    assert_shares(&picked, [25, 0, 75]);
}

#[test]
fn among_keeps_the_running_option_until_that_many_beat_it() {
    let inputs = [[0.0, 0.0, 0.1], [0.9, 0.0, 0.1], [0.9, 0.1, 0.1], [0.9, 0.2, 0.1]];
    let picked = picks(&three("hold", "among: 2"), 0, inputs);
    assert!(picked[..3] == [2, 2, 2] && picked[3] != 2, "{picked:?}");
}

#[test]
fn weights_alone_pick_in_proportion_and_by_the_seed() {
    let options = r#"{ weight: 7, do: "pick 0" }, { weight: 2, do: "pick 1" }, { do: "pick 2" }"#;
    let template = template(&looping(&format!("{{ utility: [{options}] }}")));
    let run = |seed| picks(&template, seed, vec![[0.0; 3]; 3_000]);
    assert_shares(&run(1), [70, 20, 10]);
    assert!(run(1) == run(1) && run(1) != run(2));
}

#[test]
fn a_markov_chain_visits_its_states_in_proportion() {
    let chain = template(
        r#"{ initial: a, endless: true,
             transitions: [{ every: 1, choose: [{ to: a, weight: 7 }, { to: b, weight: 2 }, { to: c }] }],
             states: [{ name: a, on_enter: "pick 0" }, { name: b, on_enter: "pick 1" }, { name: c, on_enter: "pick 2" }] }"#,
    );
    assert_shares(&picks(&chain, 5, vec![[0.0; 3]; 4_000]), [70, 20, 10]);
}
