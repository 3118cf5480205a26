//! Growing a list that has an item for each machine.

/// Appends to a column and returns the index. Columns grow by an eighth, because doubling could
/// leave half of a large crowd's memory unused.
///
/// # Panics
///
/// Past 2^32 items.
pub(crate) fn push<T>(column: &mut Vec<T>, item: T) -> u32 {
    if column.len() == column.capacity() {
        column.reserve_exact((column.len() / 8).max(8));
    }
    column.push(item);
    u32::try_from(column.len() - 1).expect("a pool holds fewer than 2^32 machines")
}
