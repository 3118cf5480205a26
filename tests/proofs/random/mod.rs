//! Every verdict on a random chart agrees with brute force, and each kind comes up often.

mod brute;
mod case;
mod regions;
mod trial;

use std::collections::BTreeMap;

use self::trial::compare;
use crate::seeds::seeds;

/// Each kind of verdict, and the percentage of charts that must have it.
const EXPECTED: [(&str, usize); 9] = [
    ("plain", 20),
    ("compared", 70),
    ("holds", 30),
    ("violated", 30),
    ("violated later", 5),
    ("deadlock", 3),
    ("dead-transition", 10),
    ("signal-loop", 1),
    ("flicker", 1),
];

#[test]
fn exploring_agrees_with_brute_force() {
    let (seeds, mut tally) = (seeds(0..150), BTreeMap::<_, usize>::new());
    for seed in seeds.clone() {
        for verdict in compare(seed) {
            *tally.entry(verdict).or_default() += 1;
        }
    }
    println!("{tally:?}");
    let count = seeds.count();
    for (verdict, percent) in EXPECTED.into_iter().filter(|_| count >= 150) {
        assert!(tally.get(verdict) >= Some(&(count * percent / 100)), "few {verdict}: {tally:?}");
    }
}
