//! Attributes and doc comments inside a template.

use fsm_template::{ATTRIBUTES_KEY, Code, Data, Field, Value};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::Parsed;
use super::cfg::is_cfg;
use super::keys::is_state_key;
use super::scan::{is_group, is_punct, is_word, text_of};

impl Parsed {
    /// Attributes and doc comments on a state go on its variant. On anything else they are comments.
    pub(super) fn with_attributes(&mut self, mut item: Value, written: &[TokenTree]) -> Value {
        let attributes = without_cfg(written);
        let is_state = item.get("name").is_some() && item.fields().all(|it| is_state_key(&it.key));
        if let Data::Compound(fields) = &mut item.data
            && is_state
            && !attributes.is_empty()
        {
            let code = Code { id: self.fragments.attributes.len(), word: None, is_function: false };
            self.fragments.attributes.push(attributes);
            fields.insert(Field::new(ATTRIBUTES_KEY, Data::Code(code)));
        }
        item
    }
}

/// Those that go on a variant.
pub(super) fn without_cfg(attributes: &[TokenTree]) -> TokenStream {
    attributes.chunks(2).filter(|it| !is_cfg(it)).flatten().cloned().collect()
}

/// The length of the doc comments and `cfg`s that the tokens begin with, which are all that a key can have.
pub(super) fn key_attributes_len(tokens: &[TokenTree]) -> usize {
    let attributes = tokens[..attributes_len(tokens)].chunks(2);
    2 * attributes.take_while(|it| is_named(it, "doc") || is_cfg(it)).count()
}

pub(super) fn attributes_len(tokens: &[TokenTree]) -> usize {
    let is_attribute =
        |pair: &&[TokenTree]| is_punct(&pair[0], '#') && is_group(&pair[1], Delimiter::Bracket);
    2 * tokens.chunks_exact(2).take_while(is_attribute).count()
}

/// What follows the doc comments that the tokens begin with.
pub(super) fn without_docs(tokens: &[TokenTree]) -> &[TokenTree] {
    let attributes = tokens[..attributes_len(tokens)].chunks(2);
    &tokens[2 * attributes.take_while(|attribute| is_named(attribute, "doc")).count()..]
}

/// The text of the doc comments that the tokens begin with.
pub(super) fn doc_text(tokens: &[TokenTree]) -> String {
    let docs = &tokens[..tokens.len() - without_docs(tokens).len()];
    let lines = docs.iter().filter_map(|token| match token {
        TokenTree::Group(inside) => text_of(&inside.stream().into_iter().nth(2)?),
        _ => None,
    });
    lines.map(|line| line.trim().to_owned()).collect::<Vec<_>>().join("\n")
}

fn is_named(attribute: &[TokenTree], name: &str) -> bool {
    let [_, TokenTree::Group(inside)] = attribute else { return false };
    inside.stream().into_iter().next().is_some_and(|first| is_word(&first, name))
}
