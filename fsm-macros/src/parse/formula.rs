//! An expression that is written without quotes, as the text that the language reads.

use fsm_template::{Data, MAX_NESTING, Value};
use proc_macro2::{Delimiter, Spacing, Span, TokenTree};
use syn::ext::IdentExt;

use super::Parsed;
use super::scan::{tokens_in, unwrapped};

/// A text, and the token that each of its bytes is from.
#[derive(Default)]
struct Spelling {
    text: String,
    spans: Vec<Span>,
    /// Whether the next token follows without a space.
    is_joined: bool,
    /// Whether the last token ended an operand.
    follows_operand: bool,
}

impl Parsed {
    pub(super) fn formula(&mut self, tokens: &[TokenTree], depth: usize) -> Option<Value> {
        if let [TokenTree::Literal(_)] = &unwrapped(tokens)[..] {
            return self.value(tokens, depth);
        }
        let mut spelling = Spelling { is_joined: true, ..Spelling::default() };
        if spelling.tokens(&unwrapped(tokens), depth).is_none() {
            return self
                .syntax(tokens, format!("this is nested more than {MAX_NESTING} levels deep"));
        }
        Some(Value { span: self.spans.add_text(spelling.spans), data: Data::String(spelling.text) })
    }
}

impl Spelling {
    fn tokens(&mut self, tokens: &[TokenTree], depth: usize) -> Option<()> {
        for token in tokens {
            match token {
                TokenTree::Ident(name) => self.push(&name.unraw().to_string(), name.span(), true),
                TokenTree::Literal(literal) => {
                    self.push(&literal.to_string(), literal.span(), true);
                }
                TokenTree::Punct(punct) => {
                    let is_prefix = !self.follows_operand && "-!".contains(punct.as_char());
                    self.is_joined |= punct.as_char() == ',';
                    self.push(&punct.to_string(), punct.span(), false);
                    self.is_joined = is_prefix || punct.spacing() == Spacing::Joint;
                }
                TokenTree::Group(_) if depth > MAX_NESTING => return None,
                TokenTree::Group(group) => {
                    let inner = tokens_in(group);
                    let (open, close) = match group.delimiter() {
                        Delimiter::None if inner.len() == 1 => {
                            self.tokens(&inner, depth + 1)?;
                            continue;
                        }
                        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                    };
                    self.is_joined |= self.follows_operand;
                    self.push(open, group.span_open(), false);
                    self.is_joined = true;
                    self.tokens(&inner, depth + 1)?;
                    self.is_joined = true;
                    self.push(close, group.span_close(), true);
                }
            }
        }
        Some(())
    }

    fn push(&mut self, text: &str, span: Span, ends_operand: bool) {
        self.text.push_str(if self.is_joined { "" } else { " " });
        self.text.push_str(text);
        self.spans.resize(self.text.len(), span);
        (self.is_joined, self.follows_operand) = (false, ends_operand);
    }
}
