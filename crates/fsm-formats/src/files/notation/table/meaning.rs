//! What the text under `event`, `guard` and `action` means.
//!
//! It reads as in a diagram's label, except that what the game could take as it stands is left alone.

use std::collections::HashSet;

use fsm_template::keys::{HOOKS, hook_named};
use fsm_template::{Compound, Diagnostic, Rule, Span, Suggester, Value};

use super::columns::Cell;
use super::lines::lines;
use super::spelling::spells;
use crate::files::notation::label::text::{after_word, bracketed, split, unquoted};
use crate::files::notation::label::{
    AND, Label, Labels, OR, Source, is_assignment, is_comparison, is_else, is_in_word, literal,
    names,
};
use crate::files::notation::placed::{error, placed};

/// The hooks that a table can have.
pub(crate) const TABLE_HOOKS: [&str; 3] = ["on_enter", "on_tick", "on_exit"];

/// What follows `if` in an `execute` command.
const GAME_TESTS: [&str; 12] = [
    "biome",
    "block",
    "blocks",
    "data",
    "dimension",
    "entity",
    "function",
    "items",
    "loaded",
    "predicate",
    "score",
    "stopwatch",
];

/// Reads the cells of one table.
pub(crate) struct CellReader(Labels);

impl CellReader {
    pub(crate) fn new(variables: HashSet<String>, states: HashSet<String>) -> Self {
        let is_predicate = Box::new(move |text: &str| is_predicate(text, &states));
        Self(Labels { declared: variables, is_predicate: Some(is_predicate), ..Labels::default() })
    }

    /// Whether a text would be read as just that signal (`on`), predicate (`when`) or command (`action`).
    pub(crate) fn is_read_as_written(&mut self, key: &str, text: &str) -> bool {
        let cell = Cell { text: text.to_owned(), span: Span::default() };
        let value = match key {
            _ if lines(text) != [text] => None,
            "on" if hook_meant(text).is_some() => None,
            "on" => label(&cell)
                .and_then(|it| self.event(&it, &cell.span))
                .ok()
                .and_then(|it| it.get("on").cloned()),
            "when" => self.guard(&cell).ok().flatten(),
            _ => self.actions(&cell).ok().and_then(|mut it| it.pop()),
        };
        value.is_some_and(|it| it.as_str() == Some(text))
    }

    pub(super) fn has_seconds(&self) -> bool {
        self.0.has_seconds
    }

    /// The keys of a transition that the label under `event` gives.
    pub(super) fn event(&mut self, label: &Label<'_>, span: &Span) -> Result<Compound, Diagnostic> {
        self.0.span = span.clone();
        // Such as `<Esc>` name keys, and compare nothing.
        let is_key = label.trigger.starts_with(['<', '>', '=']);
        let quoted = is_key.then(|| in_quotes(label.trigger));
        let label = Label { trigger: quoted.as_deref().unwrap_or(label.trigger), ..*label };
        let fields = self.0.transition(&label, Source { is_choice: false, conditions: &[] })?;
        self.refuse_undeclared().map(|()| fields)
    }

    /// Nothing, for an `else`.
    pub(super) fn guard(&mut self, cell: &Cell) -> Result<Option<Value>, Diagnostic> {
        self.0.span = cell.span.clone();
        let text = match bracketed(&cell.text, ['[', ']']) {
            Some((inner, "")) if !inner.starts_with('{') => inner,
            _ => &cell.text,
        };
        if is_else(text) {
            return Ok(None);
        }
        let guard = self.0.guard(text)?;
        self.refuse_undeclared().map(|()| Some(guard))
    }

    /// A command may hold `;`, so only a line that begins with an assignment is split there.
    pub(super) fn actions(&mut self, cell: &Cell) -> Result<Vec<Value>, Diagnostic> {
        self.0.span = cell.span.clone();
        let mut actions = Vec::new();
        for line in lines(&cell.text) {
            let rest = line.trim_start_matches(is_in_word);
            let name = &line[..line.len() - rest.len()];
            let is_count =
                ["++", "--"].contains(&split(rest, &[";"])[0]) && self.0.declared.contains(name);
            if is_assignment(&line) || is_count {
                self.0.undeclared.push(name.to_owned());
                actions.extend(self.0.actions(&line));
            } else {
                actions.push(placed(literal(&line), &cell.span));
            }
        }
        self.refuse_undeclared().map(|()| actions)
    }

    /// The actions after the `/` of a hook's label.
    pub(super) fn label_actions(&mut self, label: &Label<'_>, span: &Span) -> Vec<Value> {
        self.0.span = span.clone();
        self.0.actions(label.action)
    }

    pub(super) fn both(&self, first: Value, second: Value) -> Value {
        self.0.one("all", vec![first, second])
    }

    fn refuse_undeclared(&mut self) -> Result<(), Diagnostic> {
        let Labels { declared, undeclared, span, .. } = &mut self.0;
        let Some(name) =
            std::mem::take(undeclared).into_iter().filter(|it| !declared.contains(it)).min()
        else {
            return Ok(());
        };
        let mut known: Vec<_> = declared.iter().map(String::as_str).collect();
        known.sort_unstable();
        let help = format!(
            "declare it in a row from `[*]`, with a `set` such as `{name} = 0`; if this text is for your game, put it in double quotes, which a CSV file triples"
        );
        Err(Diagnostic::new(Rule::UnknownName, span, format!("the table has no variable `{name}`"))
            .with_help(help)
            .with_suggestion(Suggester::default().nearest(&name, known)))
    }
}

/// The parts of the text under `event`. A signal's own name may be such as `demo:door/open` or `slot[0]`.
pub(super) fn label(cell: &Cell) -> Result<Label<'_>, Diagnostic> {
    const FORM: &str = "write `signal [guard] / action`, or put the name of a signal in quotes";
    let text = cell.text.as_str();
    let is_guard =
        |after: &str| !after.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(']');
    let has_parts = text.split('[').skip(1).any(is_guard)
        || text.split_once('/').is_some_and(|(before, after)| {
            before.ends_with(' ') || after.starts_with(' ') || is_entry(before)
        });
    if !has_parts || text == "[" || unquoted(text).is_some() {
        return Ok(Label { trigger: text, ..Label::default() });
    }
    match Label::parse(text) {
        Ok(Label { manner: Some(manner), .. }) => Err(error(
            &cell.span,
            format!("a table has no `({manner})`"),
            "leave `to` empty to stay in the state; `push` and `pop` need SNBT or JSON",
        )),
        label => label.map_err(|problem| error(&cell.span, problem, FORM)),
    }
}

/// The key of the hook that an event may be meant for. `pause`, `resume` and `cancel` are everyday signals.
pub(super) fn hook_meant(event: &str) -> Option<&'static str> {
    let (key, _) = HOOKS[hook_named(event)?];
    (TABLE_HOOKS.contains(&key) || spells(event, key)).then_some(key)
}

/// Whether it is UML's word for `on_enter`.
pub(super) fn is_entry(event: &str) -> bool {
    spells(event, "entry") || spells(event, "on_entry")
}

/// Always in double quotes, and on one line.
pub(crate) fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn is_predicate(text: &str, states: &HashSet<String>) -> bool {
    let is_one_test = || split(text, &[AND, OR].concat()).len() == 1;
    let is_call = || {
        text.trim_start_matches(is_in_word).starts_with('(')
            && text.starts_with(is_in_word)
            && after_word(text, "not").is_none()
            && !is_comparison(text)
            && names(text).next().is_none()
    };
    let has_no_meaning_here = || match text.split_once(' ') {
        Some(("in", state)) => !states.contains(&literal(state.trim())),
        Some(("tag", _)) => true,
        Some(("command", command)) => !is_game_text(command.trim_start_matches([' ', '"'])),
        _ => is_call(),
    };
    is_game_text(text) || has_no_meaning_here() && is_one_test()
}

/// A command, a part of an `execute`, or a predicate that is written inline.
fn is_game_text(text: &str) -> bool {
    let is_test =
        |rest| !is_comparison(rest) && GAME_TESTS.iter().any(|it| after_word(rest, it).is_some());
    ["execute ", "function ", "/"].iter().any(|it| text.starts_with(it))
        || text.trim_start_matches(['[', ' ', '\n']).starts_with('{')
        || after_word(text, "if").is_some_and(is_test)
}
