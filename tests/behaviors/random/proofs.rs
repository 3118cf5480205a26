//! What exploring says of random trees, against playing them.

use fsm_runtime::template::{Rule, validate};

use super::generate;
use super::play::{play, undisturbed};
use super::players::{alone, template};
use super::print::list;
use crate::seeds::seeds;
use crate::text::parse;

#[test]
fn no_state_that_a_random_chart_comes_to_is_proved_impossible() {
    for seed in seeds(0..12) {
        let chart = &generate::chart(seed);
        let played = play(seed, |script| alone(&template(chart), script), undisturbed);
        let mut leaves: Vec<_> =
            played.into_iter().filter_map(|it| it.2).flat_map(|it| it.leaves).collect();
        leaves.sort();
        leaves.dedup();
        let never = list(&leaves, |leaf| format!("{{ in: {leaf} }}"));
        let text =
            chart.to_snbt().replace("endless: true", &format!("endless: true, never: {never}"));
        let found = validate(&parse(&text.replace(", unproven]", "]")));
        let doubted =
            found.iter().filter(|it| matches!(it.rule, Rule::InvariantViolated | Rule::Unproven));
        assert!(doubted.count() >= leaves.len(), "seed {seed}: {found}\n{text}");
    }
}
