//! The order in which machines are served. That of a query would depend on what else has happened to their entities.

use std::iter::repeat_with;
use std::ops::Range;

/// Numbers are close together if their range is less than this many times their count.
const MOST_SPREAD: usize = 4;

/// Things that stand for machines, to be put in the order of those machines' numbers.
pub(crate) struct Order<T> {
    /// The numbers that have slots, and how many of those are filled.
    span: Span,
    slots: Vec<Option<T>>,
    /// Those for which there is no slot, or whose slot was taken.
    others: Vec<(u32, T)>,
}

/// What an [`Order`] comes to.
pub(crate) struct Ordered<T> {
    /// Least number first. If they are close together, there is a gap for each that is missing between them. That does not
    /// depend on which were expected.
    pub(crate) items: Vec<Option<T>>,
    pub(crate) span: Span,
}

/// Where some numbers lie, and so where to expect them next time. It is empty unless they are close together.
#[derive(Default)]
pub(crate) struct Span {
    numbers: Range<u32>,
    count: usize,
}

impl Span {
    /// Its numbers, and those that have been given out since if they are close to them.
    pub(crate) fn up_to(&self, last_number: u32) -> Range<u32> {
        let all = self.numbers.start..last_number.saturating_add(1);
        if are_close(all.len(), self.count) { all } else { self.numbers.clone() }
    }
}

impl<T> Order<T> {
    /// Distinct numbers that are expected need no sorting.
    pub(crate) fn expecting(numbers: Range<u32>) -> Self {
        let slots = repeat_with(|| None).take(numbers.len()).collect();
        Self { span: Span { numbers, count: 0 }, slots, others: Vec::new() }
    }

    #[inline]
    pub(crate) fn add(&mut self, number: u32, item: T) {
        match self.slots.get_mut(number.wrapping_sub(self.span.numbers.start) as usize) {
            Some(slot @ None) => (*slot, self.span.count) = (Some(item), self.span.count + 1),
            _ => self.others.push((number, item)),
        }
    }

    pub(crate) fn finish<K: Ord>(mut self, tie_break: impl Fn(&T) -> K) -> Ordered<T> {
        if !self.is_in_slots() {
            self = Self::fitting(self.into_numbered());
        }
        if !self.is_in_slots() {
            return Ordered {
                items: sorted(self.into_numbered(), tie_break),
                span: Span::default(),
            };
        }
        self.slots.drain(..self.slots.iter().take_while(|it| it.is_none()).count());
        Ordered { items: self.slots, span: self.span }
    }

    /// It expects just these, if they are close together.
    fn fitting(numbered: Vec<(u32, T)>) -> Self {
        let (least, most) = numbered
            .iter()
            .fold((u32::MAX, 0), |(least, most), it| (it.0.min(least), it.0.max(most)));
        let numbers = least..most.saturating_add(1);
        if !are_close(numbers.len(), numbered.len()) {
            return numbered.into();
        }
        let mut order = Self::expecting(numbers);
        for (number, item) in numbered {
            order.add(number, item);
        }
        order
    }

    fn is_in_slots(&self) -> bool {
        self.others.is_empty() && are_close(self.slots.len(), self.span.count)
    }

    fn into_numbered(self) -> Vec<(u32, T)> {
        let Self { span, slots, mut others } = self;
        others.extend(span.numbers.zip(slots).filter_map(|(number, it)| Some((number, it?))));
        others
    }
}

impl<T> From<Vec<(u32, T)>> for Order<T> {
    fn from(others: Vec<(u32, T)>) -> Self {
        Self { others, ..Self::expecting(0..0) }
    }
}

/// The items, least number first.
pub(crate) fn in_order<T, K: Ord>(numbered: Vec<(u32, T)>, tie_break: impl Fn(&T) -> K) -> Vec<T> {
    Order::from(numbered).finish(tie_break).items.into_iter().flatten().collect()
}

fn are_close(range: usize, count: usize) -> bool {
    range < count * MOST_SPREAD
}

fn sorted<T, K: Ord>(mut numbered: Vec<(u32, T)>, tie_break: impl Fn(&T) -> K) -> Vec<Option<T>> {
    if !numbered.is_sorted_by_key(|&(number, _)| number) {
        radsort::sort_by_key(&mut numbered, |&(number, _)| number);
    }
    for equal in numbered.chunk_by_mut(|a, b| a.0 == b.0) {
        equal.sort_by_cached_key(|(_, item)| tie_break(item));
    }
    numbered.into_iter().map(|(_, item)| Some(item)).collect()
}

#[cfg(test)]
mod tests {
    use super::{Order, in_order};

    #[test]
    fn numbers_come_in_order_however_they_are_spread() {
        let order = |numbers: &[u32]| {
            in_order(numbers.iter().copied().zip(0..).collect(), |&item: &usize| [5, 9, 7, 1][item])
        };
        assert_eq!(order(&[]), [0; 0]);
        assert_eq!(order(&[1, 5, 900]), [0, 1, 2]);
        assert_eq!(order(&[12, 10, 15, 11]), [1, 3, 0, 2]);
        assert_eq!(order(&[u32::MAX, 0, 70_000, 3]), [1, 3, 2, 0]);
        assert_eq!(order(&[4, 4, 3, 4]), [2, 3, 0, 1]);
    }

    /// The gaps decide where a tick's blocks end, and a rollback does not restore what is expected.
    #[test]
    fn items_and_gaps_do_not_depend_on_what_was_expected() {
        for numbers in [&[7, 3, 4][..], &[3, 14, 9], &[3, 13, 9], &[5, 5, 6], &[2, 30], &[6]] {
            let items = |expected| {
                let mut order = Order::expecting(expected);
                numbers.iter().zip(0..).for_each(|(&number, item)| order.add(number, item));
                let mut items = order.finish(|&item: &i32| -item).items;
                items.truncate(items.iter().rposition(Option::is_some).unwrap() + 1);
                items
            };
            for expected in (0..16).flat_map(|start| (start..32).map(move |end| start..end)) {
                assert_eq!(items(expected.clone()), items(0..0), "{numbers:?} in {expected:?}");
            }
        }
    }
}
