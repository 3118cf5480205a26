//! A lesson on each rule.
//!
//! A lesson is a Markdown section under the rule's id: a summary of one line, the reasons, and a
//! broken and a fixed example.

use fsm_template::{Level, Rule};

const LESSONS: &str = concat!(include_str!("errors.md"), "\n", include_str!("advice.md"));

pub(crate) fn lesson(rule: Rule) -> String {
    let silence = match rule.level() {
        Level::Error => String::new(),
        // These are about a file, which has no `allow`.
        _ if matches!(rule, Rule::SkippedCommand | Rule::GameDiffers) => String::new(),
        _ => format!("\nTo silence it, add `allow: [\"{rule}\"]` to the template.\n"),
    };
    format!("{rule} ({})\n\n{}\n{silence}", rule.level(), section(rule))
}

/// One line for each rule.
pub(crate) fn index() -> String {
    let width = Rule::ALL.iter().map(|rule| rule.id().len()).max().unwrap_or(0);
    let line = |&rule: &Rule| {
        let summary = section(rule).lines().next().unwrap_or_default();
        format!("{:width$}  {:7}  {summary}", rule.id(), rule.level())
    };
    Rule::ALL.iter().map(line).collect::<Vec<_>>().join("\n") + "\n"
}

fn section(rule: Rule) -> &'static str {
    let mut sections = LESSONS.split("## ").filter_map(|section| section.split_once('\n'));
    sections.find(|(id, _)| id.trim() == rule.id()).map_or("", |(_, text)| text.trim())
}
