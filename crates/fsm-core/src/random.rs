//! Random draws, which are the same in both engines and on every platform.

const GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// The `SplitMix64` hash of `seed` and `counter`.
#[inline]
#[must_use]
pub const fn mix(seed: u64, counter: u64) -> u64 {
    let mut bits = seed.wrapping_add(counter.wrapping_mul(GAMMA));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// Makes a machine's next draw, and tells whether it passes a [`chance_threshold`].
///
/// `state` starts as the seed. The nth draw is the top 53 bits of `mix(seed, n)`.
#[inline]
pub const fn draw(state: &mut u64, threshold: u64) -> bool {
    roll(state) < threshold
}

/// Makes a machine's next draw, which is below 2^53.
#[inline]
pub const fn roll(state: &mut u64) -> u64 {
    *state = state.wrapping_add(GAMMA);
    mix(*state, 0) >> 11
}

/// An int from `low` to `high`, both included, from a machine's next draw. It is `low` if `high` is less.
#[inline]
pub const fn random(state: &mut u64, low: i64, high: i64) -> i64 {
    *state = state.wrapping_add(GAMMA);
    let count = if high < low { 1 } else { high.abs_diff(low) as u128 + 1 };
    low.wrapping_add_unsigned(((mix(*state, 0) as u128 * count) >> 64) as u64)
}

/// The threshold for a probability from 0 to 1.
#[must_use]
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it is 0 to 2^53")]
pub const fn chance_threshold(probability: f64) -> u64 {
    (probability * 9_007_199_254_740_992.0) as u64
}

#[cfg(test)]
mod tests {
    use super::{chance_threshold, draw, mix, random};

    #[test]
    fn the_hash_is_splitmix64() {
        assert_eq!(mix(0, 1), 0xE220_A839_7B1D_CDAF);
    }

    #[test]
    fn a_random_int_takes_each_value_of_its_range_and_no_other() {
        let (mut state, mut counts) = (7, [0; 3]);
        (0..3000)
            .for_each(|_| counts[usize::try_from(random(&mut state, -1, 1) + 1).unwrap()] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
        assert_eq!(random(&mut state, 5, 4), 5);
        assert_ne!(random(&mut state, i64::MIN, i64::MAX), random(&mut state, i64::MIN, i64::MAX));
    }

    #[test]
    fn draws_follow_their_probability() {
        let passes = |probability| {
            let mut state = 7;
            (0..10_000).filter(|_| draw(&mut state, chance_threshold(probability))).count()
        };
        assert_eq!((passes(0.0), passes(1.0)), (0, 10_000));
        assert!((2_350..2_650).contains(&passes(0.25)));
    }
}
