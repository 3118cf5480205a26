//! What inputs, and the actions and tasks of behaviors, say.

use std::collections::BTreeMap;

use fsm_runtime::Progress;
use fsm_template::ast::{HookBody, HookKind, Template};

const WORDS: [(&str, Progress); 3] = [
    ("success", Progress::Success),
    ("failure", Progress::Failure),
    ("running", Progress::Running),
];

/// Each is under its text.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) actions: BTreeMap<String, Progress>,
    pub(super) inputs: BTreeMap<String, f64>,
}

impl Answers {
    pub(super) fn new(template: &Template) -> Self {
        let mut answers = Self::default();
        for hook in &template.hooks {
            let HookBody::Text(text) = &hook.body else { continue };
            match hook.kind {
                HookKind::Leaf | HookKind::Task => {
                    answers.actions.insert(text.clone(), Progress::Success);
                }
                HookKind::Input => _ = answers.inputs.insert(text.clone(), 0.0),
                _ => {}
            }
        }
        answers
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.actions.keys().chain(self.inputs.keys()).map(String::as_str)
    }

    /// Takes `TEXT = VALUE`, and tells whether the template has that text.
    pub(super) fn assign(&mut self, line: &str) -> Result<bool, String> {
        let (text, value) = split(line);
        let text = if self.has(text) { text } else { text.trim() };
        let progress = WORDS.iter().find(|(word, _)| *word == value);
        if let Some((answer, &(_, progress))) = self.actions.get_mut(text).zip(progress) {
            *answer = progress;
        } else if let Some((answer, number)) = self.inputs.get_mut(text).zip(value.parse().ok()) {
            *answer = number;
        } else if let Some(usage) = self.usage(text) {
            return Err(usage);
        }
        Ok(self.has(text))
    }

    /// How to set an action, a task or an input.
    pub(super) fn usage(&self, text: &str) -> Option<String> {
        let is_input = self.inputs.contains_key(text);
        let values = if is_input { "a number" } else { "`running`, `success` or `failure`" };
        self.has(text).then(|| format!("write `set {text} = VALUE`, with {values}"))
    }

    fn has(&self, text: &str) -> bool {
        self.actions.contains_key(text) || self.inputs.contains_key(text)
    }
}

/// The text may have a `=` of its own. The value is empty if there is none.
pub(super) fn split(line: &str) -> (&str, &str) {
    let (text, value) = line.rsplit_once('=').unwrap_or((line, ""));
    (text.strip_suffix(' ').unwrap_or(text), value.trim())
}
