//! The root of a template, which is written in braces, in a string as SNBT, or in another file.

use fsm_template::{Diagnostic, Rule, Value, snbt};
use proc_macro2::{Span, TokenTree};

use super::Parsed;
use super::entries::Entry;
use super::scan::{tokens_in, unwrapped};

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

    fn template_text(&mut self, token: &TokenTree) -> Option<Value> {
        let tokens = unwrapped(std::slice::from_ref(token));
        let Ok(literal) = syn::parse2::<syn::LitStr>(tokens.iter().cloned().collect()) else {
            return self.syntax(&tokens, "expected a template, in braces or in a raw string");
        };
        self.text = literal.span();
        let (name, padding) = origin(&literal.token().to_string(), literal.span());
        let parsed = snbt::parse_and_lint(name, padding + &literal.value(), &mut self.diagnostics);
        parsed.map_err(|problem| self.diagnostics.push(problem)).ok()
    }
}

fn take<'a>(entries: &mut Vec<Entry<'a>>, key: &str) -> Option<Entry<'a>> {
    entries.extract_if(.., |entry| entry.key == key).next()
}

/// The name for places in a string, and the white space that moves them to where they are in the
/// Rust file. Escapes would shift them, so that is only for a raw string.
fn origin(written: &str, span: Span) -> (String, String) {
    let opening =
        written.find('"').filter(|_| written.starts_with('r') && proc_macro::is_available());
    opening.map_or_else(
        || ("the template".to_owned(), String::new()),
        |quote| {
            let span = span.unwrap();
            (
                span.file(),
                "\n".repeat(span.line().saturating_sub(1)) + &" ".repeat(span.column() + quote),
            )
        },
    )
}
