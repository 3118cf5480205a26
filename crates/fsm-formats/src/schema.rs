//! The JSON Schema of a template, which editors and the inspector's forms follow.

use fsm_template::Rule;

/// The schema, as JSON.
#[must_use]
pub fn schema() -> String {
    let ids: Vec<_> = Rule::ALL.iter().map(|rule| format!("\"{}\"", rule.id())).collect();
    include_str!("schema.json").replace("\"RULE_IDS\"", &ids.join(","))
}
