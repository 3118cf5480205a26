//! Finding what was saved among what a template has now.

use fsm_core::{Identity, Likeness};

/// For each of `saved`, its place in `current`, if it is there. No place is given twice, and the surer
/// likeness wins. O(saved × current).
pub(super) fn pair(saved: &[Identity], current: &[Identity]) -> Vec<Option<usize>> {
    let (mut places, mut is_taken) = (vec![None; saved.len()], vec![false; current.len()]);
    for likeness in Likeness::ALL {
        for (saved, place) in saved.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            *place = (0..current.len())
                .find(|&it| !is_taken[it] && saved.is_like(current[it], likeness));
            if let Some(found) = *place {
                is_taken[found] = true;
            }
        }
    }
    places
}
