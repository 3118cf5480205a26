//! Finding the parts of a page of Markdown. A file that is none is one section.

use std::ops::Range;

use crate::files::lines::lines;

/// What lies between code fences, inside them or outside, and not in HTML's comments.
pub(in crate::files) fn sections(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut sections, mut start) = (lines(text, 0..text.len()), Vec::new(), 0);
    while let Some((at, first)) = lines.find(|(_, line)| is_fence(line) || line.starts_with("<!--"))
    {
        sections.push(start..at);
        let is_open = first.starts_with("<!--") && !first.contains("-->");
        let last = if is_open { lines.find(|it| it.1.ends_with("-->")) } else { Some((at, first)) };
        start = last.map_or(text.len(), |(at, line)| at + line.len());
    }
    sections.push(start..text.len());
    sections
}

/// A text without the code fence around all of it, as when it was copied from a page. All else stays in its place.
pub(in crate::files) fn unfenced(mut text: String) -> String {
    let mut filled = lines(&text, 0..text.len()).filter(|(_, line)| !line.is_empty());
    let ends = [filled.next(), filled.last()]
        .map(|end| end.filter(|it| is_fence(it.1)).map(|(at, line)| at..at + line.len()));
    for fence in ends.into_iter().flatten() {
        text.replace_range(fence.clone(), &" ".repeat(fence.len()));
    }
    text
}

/// What a line in a quote says.
pub(in crate::files) fn quoted(line: &str) -> Option<&str> {
    line.starts_with('>').then(|| line.trim_start_matches(['>', ' ', '\t']))
}

/// A page with a space for each `>` that begins a quote, so that all else stays in its place. In code, `>` is only text.
pub(super) fn without_quote_marks(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    // The fence of the code block that is open, and how many quotes are around it.
    let mut open: Option<(&str, usize)> = None;
    for line in text.split_inclusive('\n') {
        // A fence may follow the mark of a list's item.
        let content =
            line.trim_start_matches(|c: char| c.is_ascii_digit() || "> \t-*+.)".contains(c));
        let margin = &line[..line.len() - line.trim_start_matches(['>', ' ', '\t']).len()];
        let marks = margin.matches('>').count();
        open.take_if(|(_, depth)| marks < *depth);
        plain.push_str(&margin.replacen('>', " ", open.map_or(marks, |(_, depth)| depth)));
        plain.push_str(&line[margin.len()..]);
        let (fence, info) =
            content.split_at(content.len() - content.trim_start_matches(['`', '~']).len());
        open = match open {
            Some((start, _)) if fence.starts_with(start) && info.trim().is_empty() => None,
            None if fence.len() >= 3 && !info.contains('`') => Some((fence, marks)),
            open => open,
        };
    }
    plain
}

pub(in crate::files) fn is_fence(line: &str) -> bool {
    ["```", "~~~", ":::", "<pre", "</pre", "<div", "</div"].iter().any(|it| line.starts_with(it))
}
