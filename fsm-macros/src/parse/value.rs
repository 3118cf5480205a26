//! Compounds, lists, literals and bare words.

use fsm_template::{Code, Data, Field, MAX_NESTING, Value, snbt};
use proc_macro2::{Delimiter, TokenTree};
use syn::Lit;
use syn::ext::IdentExt;

use super::Parsed;
use super::attributes::{attributes_len, without_docs};
use super::entries::Entry;
use super::keys::{KeysOf, is_transition_key, takes_formula};
use super::scan::{is_punct, starts_with_key, tokens_in, unwrapped, value_len};

impl Parsed {
    pub(super) fn compound(&mut self, entries: Vec<Entry<'_>>, depth: usize) -> Data {
        // A transition's `data` is a function, and a state's is a type.
        let is_transition = entries.iter().any(|it| is_transition_key(&it.key));
        let field = |Entry { key, key_token, value }: Entry<'_>| {
            let key_span = self.spans.add(key_token.span());
            let outer = self.keys_of;
            self.keys_of = outer.under(&key);
            if outer == KeysOf::Language {
                self.note_mentions(&key, value);
            }
            let value = match (outer, key.as_str()) {
                (KeysOf::Language, "data") if !is_transition => self.state_data(key_token, value),
                (KeysOf::Language, key) if takes_formula(key) => self.formula(value, depth + 1),
                (KeysOf::Language, "never") => self.invariants(value, depth + 1),
                _ => self.value(value, depth + 1),
            };
            self.keys_of = outer;
            Some(Field { key, key_span, value: value? })
        };
        let fields = entries.into_iter().filter_map(field).collect();
        Data::Compound(snbt::lint_compound(fields, &mut self.diagnostics))
    }

    /// Other compounds are placed at their opening brace, but what is said of an invariant is about all of it.
    fn invariants(&mut self, written: &[TokenTree], depth: usize) -> Option<Value> {
        let mut list = self.value(written, depth)?;
        if let ([TokenTree::Group(group)], Data::List(items)) =
            (&unwrapped(written)[..], &mut list.data)
        {
            let tokens = tokens_in(group);
            for (item, tokens) in items.iter_mut().zip(tokens.split(|it| is_punct(it, ','))) {
                if let [only] = without_docs(tokens) {
                    item.span = self.spans.add(only.span());
                }
            }
        }
        Some(list)
    }

    fn list(&mut self, mut tokens: &[TokenTree], depth: usize) -> Data {
        let mut items = Vec::new();
        while !tokens.is_empty() {
            let start = attributes_len(tokens);
            let end = start + value_len(&tokens[start..]);
            let item = match &tokens[start..end] {
                [] => self.syntax(&tokens[..1], "expected a value here"),
                _ if !self.is_configured(&tokens[..start]) => None,
                item => self.value(item, depth + 1),
            };
            items.extend(item.map(|item| self.with_attributes(item, &tokens[..start])));
            tokens = self.after_comma(tokens, end);
        }
        Data::List(items)
    }

    pub(super) fn value(&mut self, written: &[TokenTree], depth: usize) -> Option<Value> {
        let tokens = unwrapped(written);
        if depth > MAX_NESTING {
            return self
                .syntax(written, format!("this is nested more than {MAX_NESTING} levels deep"));
        }
        let span = match &tokens[..] {
            [TokenTree::Group(group)] => self.spans.add(group.span_open()),
            _ => self.spans.add_tokens(written),
        };
        let data = match &tokens[..] {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
                self.list(&tokens_in(group), depth)
            }
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
                let tokens = tokens_in(group);
                let entries = self.entries(&tokens);
                self.compound(entries, depth)
            }
            [TokenTree::Literal(literal)] => {
                self.literal(&Lit::new(literal.clone()), "", written)?
            }
            [minus, TokenTree::Literal(literal)] if is_punct(minus, '-') => {
                self.literal(&Lit::new(literal.clone()), "-", written)?
            }
            [TokenTree::Ident(word)] if word == "true" || word == "false" => {
                Data::Byte((word == "true").into())
            }
            _ if starts_with_key(&tokens) => {
                let text: String = tokens.iter().map(ToString::to_string).collect();
                return self
                    .syntax(written, format!("an id with a colon needs quotes: `{text:?}`"));
            }
            _ if is_unquoted_text(&tokens) => {
                return self.syntax(written, "text with spaces needs quotes");
            }
            _ => self.code(tokens),
        };
        Some(Value { data, span })
    }

    fn code(&mut self, tokens: Vec<TokenTree>) -> Data {
        let (id, word) = (self.fragments.expressions.len(), bare_word(&tokens));
        let expression = self.expression(tokens);
        let code = Code { id, word, is_function: expression.is_function() };
        self.fragments.expressions.push(expression);
        Data::Code(code)
    }

    fn literal(&mut self, literal: &Lit, sign: &str, written: &[TokenTree]) -> Option<Data> {
        let is_rust_suffix =
            !matches!(literal.suffix().len(), 1 | 2) || literal.suffix().ends_with('8');
        let float = |digits| format!("{sign}{digits}").parse().ok().map(Data::Double);
        let data = match literal {
            Lit::Str(text) if sign.is_empty() => Some(Data::String(text.value())),
            Lit::Char(letter) if sign.is_empty() => Some(Data::String(letter.value().into())),
            // syn takes `1f32` for an integer.
            Lit::Int(number) if matches!(number.suffix(), "f32" | "f64") => {
                float(number.base10_digits())
            }
            Lit::Int(number) if is_rust_suffix => {
                format!("{sign}{}", number.base10_digits()).parse().ok().map(Data::Long)
            }
            Lit::Float(number) if is_rust_suffix => float(number.base10_digits()),
            Lit::Int(_) | Lit::Float(_) => {
                let text: String = unwrapped(written).iter().map(ToString::to_string).collect();
                let span = self.spans.add_tokens(written);
                let parsed = snbt::parse_with(&text, |_| span.clone(), &mut self.diagnostics);
                return parsed
                    .map(|value| value.data)
                    .map_err(|problem| self.diagnostics.push(problem))
                    .ok();
            }
            _ => None,
        };
        data.or_else(|| self.syntax(written, "expected a string, or a number that fits in 64 bits"))
    }
}

/// Whether the tokens begin as a command or a name does, and as no Rust expression can.
fn is_unquoted_text(tokens: &[TokenTree]) -> bool {
    let is_name = |token: &TokenTree| {
        matches!(token, TokenTree::Ident(_))
            && syn::parse2::<syn::Ident>(token.clone().into()).is_ok()
    };
    let [first, second, ..] = tokens else { return false };
    let is_argument =
        matches!(second, TokenTree::Literal(_)) || is_punct(second, '@') || is_punct(second, '~');
    is_name(first) && (is_name(second) || is_argument)
}

/// A word such as `Idle`, `bs.entity` or `no-final-state`.
fn bare_word(tokens: &[TokenTree]) -> Option<String> {
    let part = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(word) if index % 2 == 0 => Some(word.unraw().to_string()),
        TokenTree::Punct(joint) if index % 2 == 1 && "-.".contains(joint.as_char()) => {
            Some(joint.to_string())
        }
        _ => None,
    };
    tokens
        .iter()
        .enumerate()
        .map(part)
        .collect::<Option<String>>()
        .filter(|_| tokens.len() % 2 == 1)
}

#[cfg(test)]
mod tests {
    use fsm_template::Data;

    fn read(literal: &str) -> Data {
        let input = format!("M for () {{ it: {literal} }}").parse().unwrap();
        crate::parse::parse(input).unwrap().template.unwrap().get("it").unwrap().data.clone()
    }

    #[test]
    fn a_number_has_the_type_that_its_suffix_gives_it_in_rust() {
        for (literal, value) in [("1f32", 1.0), ("-3_f64", -3.0), ("2.5f32", 2.5)] {
            let data = read(literal);
            assert!(
                matches!(data, Data::Double(it) if it.total_cmp(&value).is_eq()),
                "{literal} is {data:?}"
            );
        }
        assert!(matches!(read("7u32"), Data::Long(7)));
        assert!(matches!(read("0x1f32"), Data::Long(0x1f32)));
    }
}
