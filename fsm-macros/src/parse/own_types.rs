//! The `types` of a vocabulary: a game's own types, and how each is made of words.

use std::rc::Rc;
use std::sync::Arc;

use fsm_template::vocabulary::{Primitive, Words};
use proc_macro2::{Ident, TokenTree};
use syn::Type;
use syn::parse::Parse;

use super::Parsed;
use super::bindings::Row;
use super::scan::text_of;
use crate::arguments::{Arguments, Member, OwnType, Source};

const EXPECTED: &str = "expected `Type: { \"word\": value, … }` or `Type(u32): function`";
const EXPECTED_WORD: &str = "expected `\"word\": value`";

impl Parsed {
    pub(super) fn own_types(&mut self, value: &[TokenTree]) {
        let tokens = self.braced(value, "`types` takes `{ Type: { \"word\": value, … }, … }`");
        for row in self.rows(&tokens, EXPECTED) {
            let own = self.own_type(&row);
            self.bindings.types.extend(own.map(Rc::new));
        }
    }

    fn own_type(&mut self, &Row { head, value, .. }: &Row<'_>) -> Option<OwnType> {
        let name = self.rust(&head[0], &head[..1], Ident::parse)?;
        let text = name.to_string();
        let is_rusts = Primitive::named(&text).is_some() || ["str", "Vec"].contains(&&*text);
        if is_rusts || self.bindings.types.iter().any(|earlier| earlier.name == name) {
            return self.syntax(&head[..1], format!("`{name}` is a type of arguments already"));
        }
        let source = match &head[1..] {
            [] => self.words(text, value)?,
            written => Source::Function(self.members(written)?, value.iter().cloned().collect()),
        };
        Some(OwnType { name, source })
    }

    fn words(&mut self, name: String, value: &[TokenTree]) -> Option<Source> {
        let (before, tokens) = (self.diagnostics.len(), self.braced(value, EXPECTED));
        let (mut words, mut values) = (Vec::new(), Vec::new());
        for Row { head, value, .. } in self.rows(&tokens, EXPECTED_WORD) {
            let word = text_of(&head[0]).filter(|_| head.len() == 1);
            let word = word.or_else(|| self.syntax(head, EXPECTED_WORD))?;
            if words.contains(&word) {
                return self.syntax(head, format!("`{word}` is listed twice"));
            }
            words.push(word);
            values.push(value.iter().cloned().collect());
        }
        if words.is_empty() && self.diagnostics.len() == before {
            return self.syntax(value, format!("`{name}` needs at least one word"));
        }
        (!words.is_empty()).then(|| Source::Words(Arc::new(Words { name, words }), values))
    }

    /// The types in `(i32, i32)`.
    fn members(&mut self, written: &[TokenTree]) -> Option<Vec<Member>> {
        let ty = self.rust(&written[0], written, Type::parse)?;
        let members = match Arguments::of(&ty, &self.bindings.types) {
            Some(Arguments::One(member)) => vec![member],
            Some(Arguments::Tuple(members)) => members,
            Some(Arguments::String) => {
                Primitive::named("String").map(Member::Primitive).into_iter().collect()
            }
            _ => Vec::new(),
        };
        let expected = "a type is made of one or more numbers, `bool`s, `char`s, `String`s and types listed before it";
        if members.is_empty() { self.syntax(written, expected) } else { Some(members) }
    }
}
