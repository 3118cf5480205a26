//! Rust names for states and signals.

use std::collections::{HashMap, HashSet};

use fsm_core::StateId;
use fsm_template::ast::Name;
use fsm_template::{Diagnostic, Diagnostics, Rule};
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

use crate::spans::{Spans, generated_at};

/// A variant for each name. They all differ, even where that had to be reported. If they `exist` in an enum of the user's, a
/// name that begins with a capital is taken as it is.
pub(crate) fn variants<'a>(
    names: impl IntoIterator<Item = &'a Name>,
    exist: bool,
    spans: &Spans,
    diagnostics: &mut Diagnostics,
) -> Vec<Ident> {
    let (mut owners, mut by_name) =
        (HashMap::<String, &Name>::new(), HashMap::<&str, String>::new());
    let variant = |(index, name): (usize, &'a Name)| {
        // A state in a part is named after the one that uses it.
        let prefix = name.span.prefix();
        let user = prefix
            .strip_suffix('.')
            .and_then(|user| by_name.get(user).zip(name.text.strip_prefix(prefix)));
        let (user, own) = user.map_or(("", &*name.text), |(user, own)| (user, own));
        let is_variant = exist && own.starts_with(char::is_uppercase);
        let usual = || if is_variant { own.to_owned() } else { own.to_upper_camel_case() };
        let mut text =
            to_ident(&format!("{user}{}", requested(name, diagnostics).unwrap_or_else(usual)));
        by_name.insert(&name.text, text.clone());
        if let Some(first) = owners.get(&text) {
            diagnostics.extend((first.text != name.text).then(|| clash(first, name, &text)));
            text = format!("{text}__{index}");
        }
        owners.insert(text.clone(), name);
        let span =
            spans.get(&name.span).map_or_else(Span::call_site, |(first, _)| generated_at(first));
        Ident::new(&text, span)
    };
    names.into_iter().enumerate().map(variant).collect()
}

fn requested(name: &Name, diagnostics: &mut Diagnostics) -> Option<String> {
    let (text, span) = name.ident.as_ref()?;
    if to_ident(text) == *text {
        return Some(text.clone());
    }
    diagnostics.push(Diagnostic::new(
        Rule::InvalidField,
        span,
        format!("`{text}` cannot name a variant"),
    ));
    None
}

fn clash(first: &Name, second: &Name, variant: &str) -> Diagnostic {
    let message =
        format!("`{}` and `{}` are both the variant `{variant}`", first.text, second.text);
    let span = second.ident.as_ref().map_or(&second.span, |(_, span)| span);
    Diagnostic::new(Rule::DuplicateIdent, span, message)
        .with_help("add `ident: …` beside one of the names")
}

/// A field for the `data` of each state. `AB` and `Ab` are both `ab`, so the later gets a `_`.
pub(crate) fn fields<'a>(
    variants: impl Iterator<Item = (StateId, &'a Ident)>,
) -> HashMap<StateId, Ident> {
    let mut taken = HashSet::new();
    let field = |(state, variant): (StateId, &Ident)| {
        let mut text = to_ident(&variant.to_string().to_snake_case());
        while !taken.insert(text.clone()) {
            text.push('_');
        }
        (state, Ident::new(&text, variant.span()))
    };
    variants.map(field).collect()
}

/// A field for a variable or a payload. A keyword is raw where Rust allows that.
pub(crate) fn as_written(name: &str) -> Ident {
    if is_keyword(name) && !["self", "Self", "super", "crate", "_"].contains(&name) {
        return Ident::new_raw(name, Span::call_site());
    }
    Ident::new(&to_ident(name), Span::call_site())
}

/// The nearest valid identifier.
pub(crate) fn to_ident(text: &str) -> String {
    let text: String = text.chars().filter(|&c| unicode_ident::is_xid_continue(c)).collect();
    match text.chars().next() {
        None => "Unnamed".to_owned(),
        Some(first) if first != '_' && !unicode_ident::is_xid_start(first) => format!("_{text}"),
        Some(_) if is_keyword(&text) => format!("{text}_"),
        Some(_) => text,
    }
}

fn is_keyword(text: &str) -> bool {
    match text.chars().next() {
        _ if text.len() > 1 && text.contains('_') => false,
        Some('a'..='z' | '_') => text == "gen" || syn::parse_str::<Ident>(text).is_err(),
        _ => text == "Self",
    }
}

#[cfg(test)]
mod tests {
    use fsm_template::Rule;

    use crate::analyse::analyse;
    use crate::parse::parse;

    /// The program tests its other examples itself, but only the macro has this rule.
    #[test]
    fn the_examples_of_fsm_explain_hold() {
        let lessons = include_str!("../../fsm-cli/src/explain/errors.md");
        let lesson = lessons.split("## ").find(|it| it.starts_with("duplicate-ident")).unwrap();
        let (broken, fixed) = lesson.split_once("Broken:").unwrap().1.split_once("Fixed:").unwrap();
        let rules = |template| {
            let input = parse(format!("Lamp for () {template}").parse().unwrap()).unwrap();
            analyse(input).parsed.diagnostics.iter().map(|found| found.rule).collect::<Vec<_>>()
        };
        assert_eq!((rules(broken), rules(fixed)), (vec![Rule::DuplicateIdent], vec![]));
    }
}
