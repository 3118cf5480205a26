//! Draws, and picking an option.

use crate::random::chart::Choice;
use crate::script::Script;

/// `SplitMix64`.
pub(super) struct Dice(pub(super) u64);

impl Dice {
    #[expect(clippy::cast_precision_loss, reason = "it has 53 bits")]
    pub(super) fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ bits >> 31) >> 11) as f64 / 2_f64.powi(53)
    }

    /// `running` is an option and its margin.
    pub(super) fn choose(
        &mut self,
        choice: &Choice,
        running: Option<(usize, f32)>,
        script: &Script,
    ) -> Option<usize> {
        let weigh = |so_far, &input| if so_far > 0.0 { so_far * script.read(input) } else { 0.0 };
        let scores: Vec<f32> = choice
            .scores
            .iter()
            .map(|(weight, inputs)| inputs.iter().fold(*weight, weigh))
            .collect();
        let is_by_weight = choice.scores.iter().all(|(_, inputs)| inputs.is_empty());
        let among = choice.among.unwrap_or(if is_by_weight { scores.len() } else { 1 });
        if let Some((option, margin)) = running.filter(|&(option, _)| scores[option] > 0.0)
            && scores.iter().filter(|&&rival| rival > scores[option] + margin).count() < among
        {
            return Some(option);
        }
        let mut best: Vec<_> = (0..scores.len()).filter(|&it| scores[it] > 0.0).collect();
        best.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        best.truncate(among);
        best.sort_unstable();
        if among == 1 || best.is_empty() {
            return best.pop();
        }
        let mut left = self.fraction() * best.iter().map(|&it| f64::from(scores[it])).sum::<f64>();
        best.into_iter().find(|&option| {
            left -= f64::from(scores[option]);
            left < 0.0
        })
    }
}
