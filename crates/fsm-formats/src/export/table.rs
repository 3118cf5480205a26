//! Flat templates as transition tables.

use fsm_template::{Diagnostics, Dialect, Field, Level, SCHEMA_KEY, Span, Value, check};

use super::unwritable;
use crate::files;
use crate::files::notation::table::{CellReader, TABLE_HOOKS, in_quotes};

const HEADINGS: [&str; 9] =
    ["from", "event", "if", "guard", "after", "to", "set", "action", "priority"];
const TEMPLATE_KEYS: [&str; 6] =
    ["initial", "endless", "vars", "states", "transitions", SCHEMA_KEY];
const STATE_KEYS: [&str; 6] = ["name", "on_enter", "on_tick", "on_exit", "final", "transitions"];
const TRANSITION_KEYS: [&str; 8] =
    ["on", "if", "when", "after", "to", "action", "priority", "internal"];

/// A flat template as a transition table in CSV.
///
/// # Errors
///
/// The template cannot start, or it has what no cell can hold. Each of those is reported at its place.
pub fn to_table(template: &Value) -> Result<String, Diagnostics> {
    let mut errors = Diagnostics::default();
    check(template, Dialect::default(), &mut errors);
    errors.retain(|problem| problem.level() == Level::Error);
    if !errors.is_empty() {
        return Err(errors);
    }
    let rows = Table::rows(template)?;
    let lines = rows.iter().map(|row| row.cells.each_ref().map(|it| quoted(it)).join(","));
    let text = lines.fold(HEADINGS.join(",") + "\n", |text, line| text + &line + "\n");
    // The reader trims cells and passes over comments.
    let read_back = read(&text).unwrap_or_default();
    let is_misread =
        |&(place, row): &(usize, &Row)| read_back.get(place).is_none_or(|it| it.cells != row.cells);
    match rows.iter().enumerate().find(is_misread) {
        None => Ok(text),
        Some((_, row)) => {
            let span = if read_back.is_empty() { &template.span } else { &row.span };
            let help =
                "in a table, cells are trimmed, `# ` starts a comment, and a dash is an empty cell";
            Err(unwritable(span, "a table would not read back as this").with_help(help).into())
        }
    }
}

fn read(text: &str) -> Option<Vec<Row>> {
    let contents = files::parse("the output.csv", text.as_bytes()).ok()?;
    Table::rows(&contents.template(None).ok()?).ok()
}

fn quoted(cell: &str) -> String {
    if cell.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell.into()
    }
}

fn in_quotes_unless_word(text: String) -> String {
    let is_word = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "_-.:/".contains(c));
    if is_word { text } else { in_quotes(&text) }
}

struct Row {
    /// In the order of [`HEADINGS`].
    cells: [String; HEADINGS.len()],
    span: Span,
}

struct Table {
    reader: CellReader,
    rows: Vec<Row>,
    problems: Diagnostics,
}

impl Table {
    fn rows(template: &Value) -> Result<Vec<Row>, Diagnostics> {
        let variables =
            template.get("vars").into_iter().flat_map(Value::fields).map(|it| it.key.clone());
        let states = template.list("states").iter().filter_map(|it| it.get("name")?.as_str());
        let reader = CellReader::new(variables.collect(), states.map(str::to_owned).collect());
        let mut table = Self { reader, rows: Vec::new(), problems: Diagnostics::default() };
        table.template(template);
        table.problems.sort();
        if table.problems.is_empty() { Ok(table.rows) } else { Err(table.problems) }
    }

    fn template(&mut self, template: &Value) {
        self.refuse_other_keys(template, &TEMPLATE_KEYS);
        let initial = self.text(template, "initial");
        self.add(template, [("from", "[*]".into()), ("to", initial)]);
        for Field { key, value, .. } in
            template.get("vars").and_then(Value::as_compound).into_iter().flatten()
        {
            match value.as_number() {
                Some(start) => {
                    self.add(value, [("from", "[*]".into()), ("set", format!("{key} = {start}"))]);
                }
                None => self.refuse(&value.span, "variable with more than a start value"),
            }
        }
        let states = template.list("states");
        if let Some(endless) = template.get("endless").filter(|_| is_set(template, "endless"))
            && states.iter().any(|state| is_set(state, "final"))
        {
            self.refuse(&endless.span, "`endless` beside a final state");
        }
        for state in states {
            self.state(state);
        }
        for transition in template.list("transitions") {
            self.transition("*", transition);
        }
    }

    fn state(&mut self, state: &Value) {
        self.refuse_other_keys(state, &STATE_KEYS);
        let (name, rows_before) = (self.text(state, "name"), self.rows.len());
        if ["*", "[*]"].contains(&name.as_str()) {
            self.refuse(&state.span, &format!("state named `{name}`"));
        }
        for hook in TABLE_HOOKS {
            for action in actions(state.get(hook)) {
                let (set, command) = self.effects(&[action]);
                self.add(
                    action,
                    [
                        ("from", name.clone()),
                        ("event", hook.into()),
                        ("set", set),
                        ("action", command),
                    ],
                );
            }
        }
        for transition in state.list("transitions") {
            self.transition(&name, transition);
        }
        if is_set(state, "final") {
            self.add(state, [("from", name), ("to", "[*]".into())]);
        } else if self.rows.len() == rows_before {
            self.add(state, [("from", name)]);
        }
    }

    fn transition(&mut self, from: &str, transition: &Value) {
        self.refuse_other_keys(transition, &TRANSITION_KEYS);
        let (set, command) = self.effects(&actions(transition.get("action")));
        let is_idle = set.is_empty() && command.is_empty();
        if is_set(transition, "internal") && (is_idle || transition.get("to").is_some()) {
            self.refuse(
                &transition.span,
                "`internal` transition with a target, or without an action",
            );
        }
        let cells = [
            ("from", from.into()),
            ("event", self.text(transition, "on")),
            ("if", self.text(transition, "if")),
            ("guard", transition.get("when").map(|it| self.guard(it)).unwrap_or_default()),
            ("after", self.text(transition, "after")),
            ("to", self.text(transition, "to")),
            ("set", set),
            ("action", command),
            ("priority", self.text(transition, "priority")),
        ];
        self.add(transition, cells);
    }

    fn guard(&mut self, condition: &Value) -> String {
        let Some(Field { key, key_span, value }) = condition.fields().next() else {
            return self.cell(condition, "when");
        };
        match key.as_str() {
            "not" => format!("not {}", self.operand(value)),
            "all" => self.joined(value, " and ").unwrap_or_else(|| "always".into()),
            "any" => self.joined(value, " or ").unwrap_or_else(|| "never".into()),
            "if" => self.cell(value, key),
            "chance" => format!("chance {}", self.cell(value, key)),
            "in" | "command" => format!("{key} {}", in_quotes_unless_word(self.cell(value, key))),
            _ => {
                self.refuse(key_span, &format!("`{key}` here"));
                String::new()
            }
        }
    }

    fn joined(&mut self, conditions: &Value, word: &str) -> Option<String> {
        let parts: Vec<_> = match conditions.as_list()? {
            [] => return None,
            [only] => return Some(self.guard(only)),
            all => all.iter().map(|it| self.operand(it)).collect(),
        };
        Some(parts.join(word))
    }

    fn operand(&mut self, condition: &Value) -> String {
        let text = self.guard(condition);
        match condition.as_str() {
            Some(predicate) if predicate == text => in_quotes_unless_word(text),
            _ if ["all", "any", "if"].iter().any(|it| condition.get(it).is_some()) => {
                format!("({text})")
            }
            _ => text,
        }
    }

    /// The cells `set` and `action`, which run in that order.
    fn effects(&mut self, actions: &[&Value]) -> (String, String) {
        let (mut assignments, mut lines) = (Vec::new(), Vec::new());
        for &action in actions {
            if action.as_compound().is_some() {
                self.refuse_other_keys(action, &["set"]);
                let cell = if lines.is_empty() { &mut assignments } else { &mut lines };
                cell.push(self.text(action, "set"));
            } else {
                lines.push(self.cell(action, "action"));
            }
        }
        (assignments.join("; "), lines.join("\n"))
    }

    /// The cell for a key, which is blank if there is none.
    fn text(&mut self, owner: &Value, key: &str) -> String {
        owner.get(key).map(|value| self.cell(value, key)).unwrap_or_default()
    }

    fn cell(&mut self, value: &Value, key: &str) -> String {
        let number = || match key {
            "if" => Some(value.as_number()?.to_string()),
            _ => value
                .as_integer()
                .map(|it| it.to_string())
                .or_else(|| Some(value.as_float()?.to_string())),
        };
        let text = value.as_str().map(str::to_owned).or_else(number).unwrap_or_default();
        if text.trim().is_empty() {
            let what = if value.as_str().is_some() { "blank" } else { value.type_name() };
            self.refuse(&value.span, &format!("`{key}` that is {what}"));
        }
        let is_label = ["on", "when", "action"].contains(&key);
        if is_label && !self.reader.is_read_as_written(key, &text) {
            in_quotes(&text)
        } else {
            text
        }
    }

    fn add<const N: usize>(&mut self, source: &Value, mut filled: [(&str, String); N]) {
        let cell = |heading| {
            filled.iter_mut().find(|it| it.0 == heading).map(|it| std::mem::take(&mut it.1))
        };
        let cells = HEADINGS.map(cell).map(Option::unwrap_or_default);
        self.rows.push(Row { cells, span: source.span.clone() });
    }

    fn refuse_other_keys(&mut self, owner: &Value, keys: &[&str]) {
        for field in owner.fields().filter(|it| !keys.contains(&it.key.as_str())) {
            self.refuse(&field.key_span, &format!("`{}` here", field.key));
        }
    }

    fn refuse(&mut self, span: &Span, feature: &str) {
        self.problems.push(unwritable(span, format!("a table has no {feature}")));
    }
}

fn is_set(owner: &Value, flag: &str) -> bool {
    owner.get(flag).and_then(Value::as_integer) == Some(1)
}

/// The single actions of one that may be a list of lists.
fn actions(action: Option<&Value>) -> Vec<&Value> {
    match action.and_then(Value::as_list) {
        Some(items) => items.iter().flat_map(|item| actions(Some(item))).collect(),
        None => Vec::from_iter(action),
    }
}
