//! Splitting a command into a name and arguments, the same way for `Bindings` and for `fsm!`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::Suggester;

/// Things by the names that commands begin with. A name may be several words.
#[derive(Clone, Debug)]
pub struct Names<T> {
    by_name: BTreeMap<String, T>,
    longest: usize,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new(), longest: 0 }
    }
}

impl<T> Names<T> {
    /// Adds a name, and gives what it stood for before.
    pub fn insert(&mut self, name: &str, item: T) -> Option<T> {
        self.longest = self.longest.max(name.len());
        self.by_name.insert(name.trim().to_owned(), item)
    }

    /// The longest name that a text begins with, its item, and the rest of the text.
    #[must_use]
    pub fn find<'t>(&self, text: &'t str) -> Option<(&'t str, &T, &'t str)> {
        let text = text.trim();
        let word_ends =
            text.match_indices(char::is_whitespace).map(|(at, _)| at).chain([text.len()]);
        let named = word_ends.take_while(|&end| end <= self.longest).filter_map(|end| {
            let (name, args) = text.split_at(end);
            Some((name, self.by_name.get(name)?, args.trim_start()))
        });
        named.last()
    }

    /// The name that a text was probably meant to begin with.
    pub fn nearest(&self, text: &str, suggester: &mut Suggester) -> Option<&str> {
        let word = text.split_whitespace().next().unwrap_or_default();
        suggester.nearest(text, self.names()).or_else(|| suggester.nearest(word, self.names()))
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

/// Parses one argument.
///
/// # Errors
///
/// Says why it does not fit the type.
pub fn parse_word<T: FromStr<Err: Display>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|reason| format!("`{word}` does not fit: {reason}"))
}

/// The [`words`] of a text that must have `count` of them.
///
/// # Errors
///
/// It has another number, or as for [`words`].
pub fn exactly(count: usize, text: &str) -> Result<Vec<&str>, String> {
    let (found, plural) = (words(text)?, if count == 1 { "" } else { "s" });
    if found.len() != count {
        return Err(format!("it takes {count} argument{plural}, but has {}", found.len()));
    }
    Ok(found)
}

/// Splits a trimmed text at white space. Double quotes keep several words together.
///
/// # Errors
///
/// A quote is not closed.
pub fn words(mut text: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quote is not closed")?,
            None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word);
        text = rest.trim_start();
    }
    Ok(words)
}
