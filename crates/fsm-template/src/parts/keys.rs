//! The keys of a file that others import, and those that would otherwise be passed over without a word.

use fsm_value::{Diagnostic, Field, Rule, SCHEMA_KEY, Value, is_near_miss};

/// The keys of a file that only holds what others import.
const LIBRARY_KEYS: [&str; 4] = ["parts", "subtrees", "import", SCHEMA_KEY];

/// What a template declares for all of its states, and an import does not bring.
const DECLARATIONS: [&str; 7] = ["params", "vars", "reads", "signals", "private", "defer", "never"];

/// Whether a value only holds parts and subtrees, for templates to import.
#[must_use]
pub fn is_library(value: &Value) -> bool {
    value.fields().any(|it| it.key != SCHEMA_KEY)
        && value.fields().all(|it| LIBRARY_KEYS.contains(&&*it.key))
}

/// The first key of an imported value that was meant to have an effect, and would have none. In a file that is a
/// template too, the declarations are that template's.
#[must_use]
pub fn lost_on_import(file: &Value) -> Option<Diagnostic> {
    let is_template = file.get("states").or(file.get("use")).is_some();
    let declaration = file.fields().find(|it| !is_template && DECLARATIONS.contains(&&*it.key));
    let lost = declaration.map(|Field { key, key_span, .. }| {
        let message = format!(
            "an import brings only `parts` and `subtrees`, so `{key}` would have no effect"
        );
        Diagnostic::new(Rule::InvalidImport, key_span, message)
            .with_help("move it into a part, or to the template that imports this")
    });
    lost.or_else(|| misspelt(file))
}

/// The first key that can only be a misspelling of `import`, `parts` or `subtrees`.
pub(super) fn misspelt(file: &Value) -> Option<Diagnostic> {
    let mut others = file.fields().filter(|it| !LIBRARY_KEYS.contains(&&*it.key));
    others.find_map(|Field { key, key_span, .. }| {
        let meant =
            ["import", "parts", "subtrees"].into_iter().find(|known| is_near_miss(key, known))?;
        let problem =
            Diagnostic::new(Rule::UnknownKey, key_span, format!("there is no key `{key}`"));
        Some(problem.with_suggestion(Some(meant)).into_error())
    })
}
