//! The order in which machines are served. That of a query would depend on what else has happened to their entities.

/// Numbers are placed directly if their range is at most this many times their count.
const MOST_SPREAD: usize = 4;

/// It is no index.
const GAP: u32 = u32::MAX;

/// Something that stands for a machine, with that machine's number.
#[derive(Clone, Copy)]
pub(crate) struct Numbered<T> {
    pub(crate) number: u32,
    pub(crate) item: T,
}

/// The indices of the machines, least number first. There may be gaps, which are out of the list's range.
pub(crate) fn order_of<T, K: Ord>(
    machines: &[Numbered<T>],
    tie_break: impl Fn(&T) -> K,
) -> Vec<u32> {
    placed(machines).unwrap_or_else(|| {
        let mut sorted: Vec<(u32, u32)> = machines.iter().map(|it| it.number).zip(0..).collect();
        if !sorted.is_sorted() {
            radsort::sort_by_key(&mut sorted, |&(number, _)| number);
        }
        for equal in sorted.chunk_by_mut(|a, b| a.0 == b.0) {
            equal.sort_by_cached_key(|&(_, index)| tie_break(&machines[index as usize].item));
        }
        sorted.into_iter().map(|(_, index)| index).collect()
    })
}

/// Their items, in that order.
pub(crate) fn in_order<T: Copy, K: Ord>(
    machines: &[Numbered<T>],
    tie_break: impl Fn(&T) -> K,
) -> Vec<T> {
    let order = order_of(machines, tie_break).into_iter();
    order.filter_map(|index| Some(machines.get(index as usize)?.item)).collect()
}

/// The order of numbers that are distinct and close together, with a gap for each that is missing.
fn placed<T>(machines: &[Numbered<T>]) -> Option<Vec<u32>> {
    let numbers = || machines.iter().map(|it| it.number);
    let (least, most) =
        numbers().fold((u32::MAX, 0), |(least, most), it| (it.min(least), it.max(most)));
    let range = most.checked_sub(least)? as usize;
    if range >= machines.len() * MOST_SPREAD {
        return None;
    }
    let (mut order, mut replaced) = (vec![GAP; range + 1], GAP);
    for (number, index) in numbers().zip(0..) {
        replaced &= std::mem::replace(&mut order[(number - least) as usize], index);
    }
    (replaced == GAP).then_some(order)
}

#[cfg(test)]
mod tests {
    use super::{Numbered, in_order};

    #[test]
    fn numbers_come_in_order_however_they_are_spread() {
        let order = |numbers: &[u32]| {
            let machines: Vec<_> =
                numbers.iter().zip(0..).map(|(&number, item)| Numbered { number, item }).collect();
            in_order(&machines, |&item: &usize| [5, 9, 7, 1][item])
        };
        assert_eq!(order(&[]), [0; 0]);
        assert_eq!(order(&[1, 5, 900]), [0, 1, 2]);
        assert_eq!(order(&[12, 10, 15, 11]), [1, 3, 0, 2]);
        assert_eq!(order(&[u32::MAX, 0, 70_000, 3]), [1, 3, 2, 0]);
        assert_eq!(order(&[4, 4, 3, 4]), [2, 3, 0, 1]);
    }
}
