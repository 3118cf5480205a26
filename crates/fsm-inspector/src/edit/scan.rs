//! Finding the way in text that is known to parse, as SNBT or as JSON.

use std::ops::Range;

/// Skips white space, comments, and the backslashes that continue a line.
pub(super) fn skip_trivia(text: &str, at: usize) -> usize {
    let mut rest = &text[at..];
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\\');
        let (opener, closer) = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => (1, "\n"),
            [b'/', b'*', ..] => (2, "*/"),
            _ => return text.len() - rest.len(),
        };
        rest = rest[opener..].split_once(closer).map_or("", |(_, after)| after);
    }
}

/// All that stands between the commas of a list or a compound. A parsed one lacks repeated keys,
/// `$schema`, and the keys that are `null`.
pub(super) fn members(text: &str, container: &Range<usize>) -> Vec<Range<usize>> {
    let (mut members, mut member, mut depth) = (Vec::new(), None::<Range<usize>>, 0);
    for atom in atoms(&text[..container.end - 1], container.start + 1) {
        match &text[atom.clone()] {
            "," if depth == 0 => {
                members.extend(member.take());
                continue;
            }
            "[" | "{" | "(" => depth += 1,
            "]" | "}" | ")" => depth -= 1,
            _ => {}
        }
        member.get_or_insert(atom.clone()).end = atom.end;
    }
    members.extend(member);
    members
}

/// A line break inside a string is a part of that, and ends no line.
pub(super) fn lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start, mut done) = (Vec::new(), 0, 0);
    for atom in atoms(text, 0).chain(std::iter::once(text.len()..text.len())) {
        for (offset, _) in text[done..atom.start].match_indices('\n') {
            lines.push(&text[start..done + offset]);
            start = done + offset + 1;
        }
        done = atom.end;
    }
    lines.push(&text[start..]);
    lines
}

/// Each string in quotes, and each other character that means something.
fn atoms(text: &str, mut at: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = skip_trivia(text, at);
        let mut rest = text[start..].chars();
        if let quote @ ('"' | '\'') = rest.next()? {
            while let Some(inside) = rest.next().filter(|&it| it != quote) {
                if inside == '\\' {
                    rest.next();
                }
            }
        }
        at = text.len() - rest.as_str().len();
        Some(start..at)
    })
}
