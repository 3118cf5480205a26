//! Curves, scores, and picking one of several.

use fsm_core::{CellKind, CellsMut, Curve, Picking, Response, roll};

/// Multiplies a score by one more consideration. Once it is 0, no input is read.
#[inline]
pub fn weigh(score: f32, response: Response, input: impl FnOnce() -> f64) -> f32 {
    if score > 0.0 { score * respond(response, input()) } else { 0.0 }
}

/// `libm` gives the same bits on every platform, which replays need.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "scores have single precision")]
pub(crate) fn respond(Response { range: (from, to), curve }: Response, input: f64) -> f32 {
    let x = ((input as f32 - from) / (to - from)).clamp(0.0, 1.0);
    match curve {
        _ if x.is_nan() => 0.0,
        Curve::Linear => x,
        Curve::Inverse => 1.0 - x,
        Curve::Quadratic => x * x,
        Curve::Exponential { steepness } => libm::expm1f(steepness * x) / libm::expm1f(steepness),
        Curve::Logistic { steepness, at } => 1.0 / (1.0 + libm::expf(steepness * (at - x))),
        Curve::Step { at } => (x >= at).into(),
    }
}

/// Marks the option to run and no other, and tells whether there is one. If it `resumes`, the marks
/// say beforehand which is running. `random` is the word of the generator.
#[inline]
pub(crate) fn choose<C: CellsMut + ?Sized>(
    scores: &[f32],
    Picking { among, margin }: Picking,
    (marks, resumes): (&mut [bool], bool),
    (cells, random): (&mut C, Option<u32>),
) -> bool {
    let (marks, among) = (&mut marks[..scores.len()], among as usize);
    let holds_out = |&running: &usize| {
        let rivals = scores.iter().filter(|&&rival| rival > scores[running] + margin);
        resumes && scores[running] > 0.0 && rivals.count() < among
    };
    let picked = marks.iter().position(|&mark| mark).filter(holds_out).or_else(|| {
        match random.filter(|_| among > 1) {
            Some(word) => lottery(scores, among, || fraction(cells, word)),
            None => best(scores),
        }
    });
    marks.iter_mut().enumerate().for_each(|(option, mark)| *mark = Some(option) == picked);
    picked.is_some()
}

/// The first of the highest, unless all are 0.
#[inline]
fn best(scores: &[f32]) -> Option<usize> {
    let better = |(best, top), (option, &score)| {
        if score > top { (Some(option), score) } else { (best, top) }
    };
    scores.iter().enumerate().fold((None, 0.0), better).0
}

/// One of the `among` best, as likely as its score is high. O(n²), and n is at most 64.
fn lottery(scores: &[f32], among: usize, draw: impl FnOnce() -> f64) -> Option<usize> {
    let rank = |option: usize| {
        let (earlier, rest) = scores.split_at(option);
        earlier
            .iter()
            .filter(|&&it| it >= rest[0])
            .chain(rest.iter().filter(|&&it| it > rest[0]))
            .count()
    };
    let entrants = (0..scores.len())
        .filter(|&it| scores[it] > 0.0 && (among >= scores.len() || rank(it) < among));
    let last = entrants.clone().next_back()?;
    let mut left = draw() * entrants.clone().map(|it| f64::from(scores[it])).sum::<f64>();
    let is_reached = |&option: &usize| {
        left -= f64::from(scores[option]);
        left < 0.0
    };
    entrants.clone().find(is_reached).or(Some(last))
}

/// The machine's next draw, from 0 to below 1.
#[expect(clippy::cast_precision_loss, reason = "it has 53 bits")]
fn fraction<C: CellsMut + ?Sized>(cells: &mut C, word: u32) -> f64 {
    let mut generator = cells.get(CellKind::Word, word);
    let bits = roll(&mut generator);
    cells.set(CellKind::Word, word, generator);
    bits as f64 / (1_u64 << 53) as f64
}
