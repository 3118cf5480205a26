//! The words in a template that name a state or a signal.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::Parsed;

/// Such a word.
pub(crate) enum Mention {
    State(Ident),
    Signal(Ident),
}

impl Parsed {
    /// Notes those in a key's value, which may be a list.
    pub(super) fn note_mentions(&mut self, key: &str, value: &[TokenTree]) {
        let mention = match key {
            "initial" | "to" | "push" | "reset" | "in" => Mention::State,
            "on" | "raise" | "defer" | "signal" | "private" | "ok" | "err" | "done" => {
                Mention::Signal
            }
            _ => return,
        };
        match value {
            [TokenTree::Ident(word)] => self.mentions.push(mention(word.clone())),
            [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
                list.stream().into_iter().for_each(|item| self.note_mentions(key, &[item]));
            }
            _ => {}
        }
    }
}
