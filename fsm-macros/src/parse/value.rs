//! Compounds, lists, literals and bare words.

use fsm_template::{Code, Data, Diagnostic, Field, MAX_NESTING, Rule, Value, snbt};
use proc_macro2::{Delimiter, Group, Span, TokenTree};
use syn::Lit;
use syn::ext::IdentExt;

use super::attributes::{attributes_len, key_attributes_len, without_docs};
use super::declarations::is_transition_key;
use super::formula::takes_formula;
use super::scan::{
    expression_len, is_closure, is_group, is_punct, starts_with_key, type_len, unwrapped,
};
use super::{KeysOf, Parsed};

/// One `key: value` of a compound.
pub(super) struct Entry<'a> {
    pub(super) key: String,
    pub(super) key_token: &'a TokenTree,
    pub(super) value: &'a [TokenTree],
}

pub(super) fn tokens_in(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// The text of a bare word or a string.
pub(super) fn text_of(token: &TokenTree) -> Option<String> {
    match &unwrapped(std::slice::from_ref(token))[..] {
        [TokenTree::Ident(word)] => Some(word.unraw().to_string()),
        [TokenTree::Literal(literal)] => match Lit::new(literal.clone()) {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        _ => None,
    }
}

impl Parsed {
    /// The root takes the place of the machine's name, for errors about the template as a whole.
    pub(super) fn template(&mut self, body: &TokenTree, name: Span) -> Option<Value> {
        let [TokenTree::Group(group)] = &unwrapped(std::slice::from_ref(body))[..] else {
            return self.template_text(body);
        };
        let tokens = tokens_in(group);
        if let [only @ (TokenTree::Literal(_) | TokenTree::Group(_))] = &tokens[..] {
            return self.template(only, name);
        }
        let mut entries = self.entries(&tokens);
        self.take_declarations(&mut entries);
        self.take_bindings(&mut entries);
        if let Some(path) = take(&mut entries, "include") {
            let (uses, with) = (take(&mut entries, "uses"), take(&mut entries, "with"));
            self.refuse_beside(&entries, "`include`");
            let template = self.include(path.value, uses.map(|uses| uses.value))?;
            return self.with_arguments(template, with);
        }
        if let Some(text) = take(&mut entries, "template") {
            self.refuse_beside(&entries, "`template`");
            return match text.value {
                [only] => self.template_text(only),
                tokens => self.syntax(tokens, "`template` takes one string"),
            };
        }
        Some(Value { span: self.spans.add(name), data: self.compound(entries, 0) })
    }

    fn with_arguments(&mut self, template: Value, with: Option<Entry<'_>>) -> Option<Value> {
        let Some(with) = with else { return Some(template) };
        let (tokens, given) = (with.value, Value::from(self.compound(vec![with], 0)));
        let arguments = given
            .get("with")?
            .as_compound()
            .or_else(|| self.syntax(tokens, "`with` takes `{ name: value }`"))?;
        Some(template.with_fields(arguments.iter().cloned()))
    }

    fn refuse_beside(&mut self, entries: &[Entry<'_>], source: &str) {
        for Entry { key, key_token, .. } in entries {
            let (span, message) =
                (self.spans.add(key_token.span()), format!("`{key}` cannot stand beside {source}"));
            let help = "only `signals`, `data`, `entity`, `error`, `vocabulary`, `commands`, `predicates`, `inputs`, `tasks` and `others` can";
            self.diagnostics
                .push(Diagnostic::new(Rule::InvalidField, &span, message).with_help(help));
        }
    }

    /// Splits a compound. After a mistake it goes on at the next comma.
    pub(super) fn entries<'a>(&mut self, mut tokens: &'a [TokenTree]) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        loop {
            let attributes;
            (attributes, tokens) = tokens.split_at(key_attributes_len(tokens));
            if tokens.is_empty() {
                return entries;
            }
            let entry = self.entry(tokens);
            let skipped =
                || tokens.iter().position(|token| is_punct(token, ',')).unwrap_or(tokens.len());
            let len = entry.as_ref().map_or_else(skipped, |entry| 2 + entry.value.len());
            tokens = self.after_comma(tokens, len);
            entries.extend(entry.filter(|_| self.is_configured(attributes)));
        }
    }

    fn entry<'a>(&mut self, tokens: &'a [TokenTree]) -> Option<Entry<'a>> {
        let (key, rest) = match (text_of(&tokens[0]), tokens) {
            (Some(key), [_, colon, rest @ ..]) if is_punct(colon, ':') => (key, rest),
            (Some(key), _) => {
                return self
                    .syntax(&tokens[..1], format!("expected `:` and a value after `{key}`"));
            }
            (None, _) => return self.syntax(&tokens[..1], "expected a key, such as `name`"),
        };
        let len = match () {
            () if self.keys_of != KeysOf::Language => value_len(rest),
            () if key == "data" && is_closure(rest) => value_len(rest),
            () if key == "signals" => signals_len(rest),
            () if super::types::takes_type(&key) => super::types::typed_len(rest),
            () if takes_formula(&key) => {
                rest.iter().position(|it| is_punct(it, ',')).unwrap_or(rest.len())
            }
            () => value_len(rest),
        };
        if len == 0 {
            return self.syntax(&tokens[..2], format!("`{key}` has no value"));
        }
        Some(Entry { key, key_token: &tokens[0], value: &rest[..len] })
    }

    /// What follows the first `len` tokens and their comma.
    pub(super) fn after_comma<'a>(
        &mut self,
        tokens: &'a [TokenTree],
        len: usize,
    ) -> &'a [TokenTree] {
        match &tokens[len..] {
            [comma, rest @ ..] if is_punct(comma, ',') => rest,
            [] => &[],
            rest => {
                self.syntax::<()>(&rest[..1], "expected `,` before this");
                &rest[usize::from(len == 0 || is_punct(&rest[0], ';'))..]
            }
        }
    }

    fn compound(&mut self, entries: Vec<Entry<'_>>, depth: usize) -> Data {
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
        let data = match literal {
            Lit::Str(text) if sign.is_empty() => Some(Data::String(text.value())),
            Lit::Char(letter) if sign.is_empty() => Some(Data::String(letter.value().into())),
            Lit::Int(number) if is_rust_suffix => {
                format!("{sign}{}", number.base10_digits()).parse().ok().map(Data::Long)
            }
            Lit::Float(number) if is_rust_suffix => {
                format!("{sign}{}", number.base10_digits()).parse().ok().map(Data::Double)
            }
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

fn take<'a>(entries: &mut Vec<Entry<'a>>, key: &str) -> Option<Entry<'a>> {
    entries.extract_if(.., |entry| entry.key == key).next()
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

/// A compound, a list, or a type and then perhaps a list.
fn signals_len(tokens: &[TokenTree]) -> usize {
    let is_list =
        |it: &TokenTree| is_group(it, Delimiter::Brace) || is_group(it, Delimiter::Bracket);
    let len = type_len(tokens, |it| is_punct(it, ',') || is_list(it));
    len + usize::from(tokens.get(len).is_some_and(is_list))
}

fn value_len(tokens: &[TokenTree]) -> usize {
    match tokens {
        [first, ..] if is_group(first, Delimiter::Brace) || is_group(first, Delimiter::Bracket) => {
            1
        }
        [TokenTree::Literal(_), next, ..]
            if !matches!(next, TokenTree::Punct(_)) && !super::scan::is_word(next, "as") =>
        {
            1
        }
        _ => expression_len(tokens),
    }
}
