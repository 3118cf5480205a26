//! What is reported of a text, and where.

use fsm_runtime::template::{Diagnostic, Diagnostics, Location, snbt, validate};

/// Texts, each with the rule and the place of all that is reported.
pub(crate) type Table = &'static [(&'static str, &'static [&'static str])];

pub(crate) fn places(diagnostics: &Diagnostics) -> Vec<String> {
    let place = |found: &Diagnostic| match found.location() {
        Some(Location::Text { line, column, .. }) => format!("{} {line}:{column}", found.rule),
        _ => found.rule.to_string(),
    };
    diagnostics.iter().map(place).collect()
}

pub(crate) fn check(text: &str) -> Vec<String> {
    let mut diagnostics = Diagnostics::default();
    match snbt::parse_and_lint("test", text, &mut diagnostics) {
        Ok(template) => diagnostics.extend(validate(&template)),
        Err(error) => diagnostics.push(error),
    }
    places(&diagnostics)
}

/// `template` puts a row's text into a whole template.
pub(crate) fn assert_reports(table: Table, template: fn(&str) -> String) {
    let wrong = table.iter().filter_map(|&(row, wanted)| {
        let text = template(row);
        let found = check(&text);
        (found != wanted).then(|| format!("{text}\n  found {found:?}, wanted {wanted:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
