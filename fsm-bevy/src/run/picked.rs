//! The order in which machines are served. That of a query would depend on what else has happened to their entities.

use bevy_ecs::prelude::*;

use crate::{Chart, StateMachine};

pub(crate) type Held<'a, C> = (Entity, Mut<'a, StateMachine<C>>);

/// Numbers are placed directly if their range is at most this many times their count.
const MOST_SPREAD: usize = 4;

/// Some of a chart's machines.
pub(crate) struct Picked<'a, C: Chart> {
    /// As the query gave them. They are too large to be sorted on each tick.
    pub(crate) machines: Vec<Held<'a, C>>,
    /// Their places in that list, in the order of their numbers.
    pub(crate) order: Vec<u32>,
}

impl<'a, C: Chart> Picked<'a, C> {
    /// Those that `is_meant` picks.
    #[inline(never)]
    pub(crate) fn new(
        all: impl Iterator<Item = Held<'a, C>>,
        mut is_meant: impl FnMut(&mut StateMachine<C>) -> bool,
    ) -> Self {
        let most = all.size_hint().0;
        let (mut machines, mut numbers) = (Vec::with_capacity(most), Vec::with_capacity(most));
        all.for_each(|(entity, mut component)| {
            if is_meant(component.bypass_change_detection()) {
                numbers.push(component.number);
                machines.push((entity, component));
            }
        });
        let order = order_of(&numbers, |place| machines[place].0.index_u32());
        Self { machines, order }
    }
}

/// The places of the numbers, least first. `rank` tells equal ones apart, by their places.
fn order_of(numbers: &[u32], rank: impl Fn(usize) -> u32) -> Vec<u32> {
    if numbers.is_sorted_by(|a, b| a < b) {
        return (0..).take(numbers.len()).collect();
    }
    placed(numbers).unwrap_or_else(|| {
        let mut sorted: Vec<(u32, u32)> = numbers.iter().copied().zip(0..).collect();
        radsort::sort_by_key(&mut sorted, |&(number, _)| number);
        for equal in sorted.chunk_by_mut(|a, b| a.0 == b.0) {
            equal.sort_unstable_by_key(|&(_, place)| rank(place as usize));
        }
        sorted.into_iter().map(|(_, place)| place).collect()
    })
}

/// The order of numbers that are distinct and close together, found in one pass.
fn placed(numbers: &[u32]) -> Option<Vec<u32>> {
    const VACANT: u32 = u32::MAX;
    let (least, most) = (numbers.iter().copied().min()?, numbers.iter().copied().max()?);
    let range = Some((most - least) as usize).filter(|&it| it < numbers.len() * MOST_SPREAD)?;
    let mut order = vec![VACANT; range + 1];
    for (number, place) in numbers.iter().zip(0..) {
        order[(number - least) as usize] = place;
    }
    order.retain(|&place| place != VACANT);
    (order.len() == numbers.len()).then_some(order)
}

#[cfg(test)]
mod tests {
    use super::order_of;

    #[test]
    fn numbers_come_in_order_however_they_are_spread() {
        let order = |numbers: &[u32]| order_of(numbers, |place| [5, 9, 7, 1][place]);
        assert_eq!(order(&[]), [0; 0]);
        assert_eq!(order(&[1, 5, 900]), [0, 1, 2]);
        assert_eq!(order(&[12, 10, 15, 11]), [1, 3, 0, 2]);
        assert_eq!(order(&[u32::MAX, 0, 70_000, 3]), [1, 3, 2, 0]);
        assert_eq!(order(&[4, 4, 3, 4]), [2, 3, 0, 1]);
    }
}
