//! Measuring and wrapping text, which is set in a monospaced font so that no font file is needed.

/// Overestimates where it is unsure: most of what lies beyond the alphabets is twice as wide.
pub(super) fn columns(text: &str) -> usize {
    text.chars().map(|c| if c < '\u{1100}' || matches!(c, '…' | '→') { 1 } else { 2 }).sum()
}

/// Fills lines with phrases. A phrase is broken only if it is longer than a line.
pub(super) fn wrap(phrases: impl IntoIterator<Item: AsRef<str>>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        let mut rest = phrase.as_ref();
        if let Some(last) = lines.last_mut().filter(|it| columns(it) + columns(rest) < width) {
            last.extend([" ", rest]);
            continue;
        }
        while !rest.is_empty() {
            let (line, tail) = rest.split_at(line_end(rest, width));
            lines.push(line.trim_end().into());
            rest = tail.trim_start();
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

/// Ends a text with `…` where it would overflow.
pub(super) fn clip(mut text: String, width: usize) -> String {
    if columns(&text) > width {
        text.truncate(overflow(&text, width - 1).unwrap_or(text.len()));
        text.push('…');
    }
    text
}

/// Where the first character that does not fit begins.
fn overflow(text: &str, width: usize) -> Option<usize> {
    let mut used = 0;
    text.char_indices().find_map(|(at, c)| {
        used += columns(&text[at..at + c.len_utf8()]);
        (used > width).then_some(at)
    })
}

/// Prefers to break after a space, then after punctuation.
fn line_end(text: &str, width: usize) -> usize {
    let Some(end) = overflow(text, width) else { return text.len() };
    let after = |marks: &[char]| text[..end].rfind(marks).filter(|&at| at > end / 4);
    after(&[' ']).or_else(|| after(&[':', '/', '.', ',', '_', '('])).map_or(end, |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn breaks_between_phrases_then_words_then_anywhere() {
        assert_eq!(wrap(["hit", "[a]", "/ say ow"], 10), ["hit [a]", "/ say ow"]);
        assert_eq!(wrap(["say pack:long_name"], 10), ["say", "pack:long_", "name"]);
        assert_eq!(wrap(["巡回巡回巡"], 4), ["巡回", "巡回", "巡"]);
    }
}
