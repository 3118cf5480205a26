//! What has to be known of a whole table before a row can be understood.

use std::collections::HashSet;

use fsm_template::{Diagnostic, MAX_VALUES, Rule};

use super::columns::{Cell, Row, START_OR_END};
use super::lines::assignments;
use super::meaning::{hook_meant, is_entry, label};

#[derive(Default)]
pub(super) struct Survey {
    pub(super) variables: HashSet<String>,
    pub(super) states: HashSet<String>,
    pub(super) hook_words: HookWords,
    values: usize,
}

/// How a table uses words such as `entry` and `exit`, which may be hooks or signals.
#[derive(Default)]
pub(super) struct HookWords {
    /// Those in a row that has a `to`, as no hook does.
    pub(super) signals: HashSet<String>,
    /// Whether a row has `entry` and no `to`, so that the table speaks as UML does.
    pub(super) has_entry: bool,
}

impl Survey {
    pub(super) fn add(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let [from, event, _, _, to, .., set] = row;
        match from {
            Some(from) if from.text == START_OR_END => {
                let name = |it: Cell| Some(it.text.split_once('=')?.0.trim().to_owned());
                self.variables.extend(set.iter().flat_map(assignments).filter_map(name));
            }
            _ => self.states.extend(from.iter().map(|it| it.text.clone())),
        }
        if let Some(event) = event
            && let word = label(event)?.trigger
            && hook_meant(word).is_some()
        {
            self.hook_words.signals.extend(to.is_some().then(|| word.to_owned()));
            self.hook_words.has_entry |= to.is_none() && is_entry(word);
        }
        self.count(row)
    }

    fn count(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let [_, event, guard, _, _, action, .., set] = row;
        let marks = |cell: &Option<Cell>, marks: &[char]| {
            cell.as_ref().map_or(0, |it| it.text.matches(marks).count())
        };
        let conditions = [event, guard].map(|it| marks(it, &[' ', '&', '|', '!', ';']));
        let actions = [action, set].map(|it| marks(it, &[';', '\n', '<']));
        let parts = conditions.iter().chain(&actions).sum::<usize>() + usize::from(set.is_some());
        self.values += row.iter().flatten().count() + 2 * parts;
        match row.iter().flatten().next() {
            Some(cell) if self.values + 3 * self.states.len() > MAX_VALUES => {
                let message = format!("there are more than {MAX_VALUES} values");
                Err(Diagnostic::new(Rule::TooLarge, &cell.span, message))
            }
            _ => Ok(()),
        }
    }
}
