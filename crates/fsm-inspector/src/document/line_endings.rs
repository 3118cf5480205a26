//! A browser ends every line with `\n`, and a file keeps its own ways all the same.

use std::collections::HashMap;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Gives a text the byte order mark and the line endings of the old one. A line keeps its own ending,
/// and a new one gets that of the first line.
pub(super) fn with_line_endings_of(old: &str, text: &str) -> String {
    let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let (old, mut new) = (lines(&old[mark.len()..]), lines(text));
    let usual = old.first().map(|&(_, ending)| ending).filter(|it| !it.is_empty()).unwrap_or("\n");
    let shared_end = new.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a.0 == b.0).count();
    let (old_rest, new_rest) = (old.len() - shared_end, new.len() - shared_end);
    // Lines that read the same are told apart by their order.
    let mut endings = HashMap::<_, Vec<_>>::new();
    old[..old_rest]
        .iter()
        .rev()
        .for_each(|&(line, end)| endings.entry(line).or_default().push(end));
    for (index, (line, ending)) in new.iter_mut().enumerate().filter(|(_, it)| !it.1.is_empty()) {
        let own = match index.checked_sub(new_rest) {
            Some(offset) => Some(old[old_rest + offset].1),
            None => endings.get_mut(line).and_then(Vec::pop),
        };
        *ending = own.filter(|it| !it.is_empty()).unwrap_or(usual);
    }
    std::iter::once(mark).chain(new.into_iter().flat_map(<[_; 2]>::from)).collect()
}

/// Each line and its ending.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (ending, rest) =
            rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        lines.push((line, ending));
        text = rest;
    }
    lines
}
