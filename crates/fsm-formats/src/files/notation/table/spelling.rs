//! Comparing what people type with the keys of the language.

/// Whether `text` is `key` in any letter case, however its words are joined.
pub(super) fn spells(text: &str, key: &str) -> bool {
    let letters = text.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-'));
    letters.map(|c| c.to_ascii_lowercase()).eq(key.chars().filter(|&c| c != '_'))
}
