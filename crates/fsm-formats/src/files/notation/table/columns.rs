//! A table's header, and sorting a row's cells by it.

use fsm_template::keys::{STATE_KEYS, TEMPLATE_KEYS, TRANSITION_KEYS};
use fsm_template::{Diagnostic, Diagnostics, Rule, Span, Suggester};

use super::spelling::spells;

pub(super) const COLUMNS: [&str; 9] =
    ["from", "event", "guard", "after", "to", "action", "priority", "if", "set"];
/// These are so short that many a heading of notes, such as `id`, is nearly one of them.
const SHORT_COLUMNS: [&str; 2] = ["if", "set"];
/// The language's own names for some of the columns.
const ALIASES: [(&str, &str); 3] = [("on", "event"), ("when", "guard"), ("condition", "guard")];
/// The keys inside conditions and actions.
const INNER_KEYS: &[&str] =
    &["wait", "chance", "command", "raise", "not", "all", "any", "in", "tag"];

/// Under `from` it is where a machine starts, and under `to` where it ends.
pub(super) const START_OR_END: &str = "[*]";

/// As many as a spreadsheet has.
pub(super) const MAX_COLUMNS: usize = 16_384;

/// A cell that is not blank, without its padding.
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) span: Span,
}

/// The cells of a row, as they are written.
pub(super) type Cells = Vec<Option<Cell>>;

/// The same, in the order of [`COLUMNS`].
pub(super) type Row = [Option<Cell>; COLUMNS.len()];

/// For each of the file's columns, its place in a [`Row`].
#[derive(Default, PartialEq)]
pub(super) struct Columns(Vec<Option<usize>>);

pub(super) fn is_header(cells: impl Iterator<Item: AsRef<str>>) -> bool {
    let is = |cell: &str, name| cell.eq_ignore_ascii_case(name);
    let (has_from, has_to) = cells.fold((false, false), |(from, to), it| {
        (from || is(it.as_ref(), "from"), to || is(it.as_ref(), "to"))
    });
    has_from && has_to
}

/// Whether a cell is part of the line under a Markdown table's header.
pub(super) fn is_rule(cell: &str) -> bool {
    cell.contains('-') && cell.trim_matches(':').chars().all(|c| c == '-')
}

pub(super) fn invalid(cell: &Cell, message: &str) -> Diagnostic {
    Diagnostic::new(Rule::InvalidField, &cell.span, message)
}

pub(super) fn too_many_cells(row: &Span) -> Diagnostic {
    Diagnostic::new(Rule::TooLarge, row, format!("this row has more than {MAX_COLUMNS} cells"))
}

impl Columns {
    pub(super) fn read(header: Cells, warnings: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let mut columns = Vec::new();
        for cell in header {
            let column = cell.as_ref().and_then(|cell| column_of(cell, warnings));
            if let Some(cell) = cell.filter(|_| column.is_some() && columns.contains(&column)) {
                let message = format!("the column `{}` is repeated", cell.text);
                return Err(Diagnostic::new(Rule::Syntax, &cell.span, message));
            }
            columns.push(column);
        }
        Ok(Self(columns))
    }

    pub(super) fn row(&self, cells: Cells) -> Result<Row, Diagnostic> {
        let mut row = Row::default();
        for (index, cell) in cells.into_iter().enumerate() {
            match (self.0.get(index), cell) {
                (Some(&Some(column)), cell) => row[column] = cell,
                (None, Some(cell)) => {
                    let help = "add a heading, or put quotes around a cell that holds the delimiter; in Markdown, write `\\|`";
                    let problem =
                        Diagnostic::new(Rule::Syntax, &cell.span, "this cell has no heading");
                    return Err(problem.with_help(help));
                }
                _ => {}
            }
        }
        Ok(row)
    }
}

fn column_of(heading: &Cell, warnings: &mut Diagnostics) -> Option<usize> {
    let name = heading.text.to_lowercase();
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(&*name, |(_, name)| name);
    let column = COLUMNS.iter().position(|known| *known == name);
    if column.is_none() {
        warnings
            .extend(unread_key(heading).or_else(|| synonym(heading)).or_else(|| misspelt(heading)));
    }
    column
}

/// Whoever heads a column with a key of the language expects it to take effect. A unit may follow the key, as in `every (ticks)`.
fn unread_key(heading: &Cell) -> Option<Diagnostic> {
    let name = heading.text.split(['(', '[', '?', ':']).next()?;
    let keys = [TEMPLATE_KEYS, STATE_KEYS, TRANSITION_KEYS, INNER_KEYS].into_iter().flatten();
    let is_read = |key: &str| COLUMNS.contains(&key) || ALIASES.iter().any(|it| it.0 == key);
    let key = keys.filter(|key| !is_read(key)).find(|key| spells(name, key))?;
    let message =
        format!("the column `{}` is not read: tables have no `{key}` column", heading.text);
    let help = match *key {
        "on_enter" | "on_tick" | "on_exit" => format!("add a row whose `event` is `{key}`"),
        "initial" => "add a row from `[*]` to the initial state".into(),
        "vars" => "add a row from `[*]` whose `set` is such as `ammo = 6`".into(),
        "final" => "add a row from each final state to `[*]`".into(),
        "internal" => "a row with an `action` and no `to` is internal".into(),
        _ => format!("use SNBT or JSON for `{key}`, or rename the column if it holds notes"),
    };
    Some(Diagnostic::new(Rule::UnknownKey, &heading.span, message).with_help(help))
}

fn synonym(heading: &Cell) -> Option<Diagnostic> {
    let words = [
        ("delay", "after"),
        ("timeout", "after"),
        ("effect", "action"),
        ("trigger", "event"),
        ("signal", "event"),
    ];
    let (_, column) = words.iter().find(|it| spells(&heading.text, it.0))?;
    let message = format!("the column `{}` is passed over", heading.text);
    Some(Diagnostic::new(Rule::UnknownKey, &heading.span, message).with_suggestion(Some(column)))
}

/// Other columns are notes, but one whose heading is nearly known is probably a mistake.
fn misspelt(heading: &Cell) -> Option<Diagnostic> {
    let first_word = heading.text.split(|c: char| !c.is_alphabetic()).next()?;
    let known =
        COLUMNS.into_iter().filter(|it| !SHORT_COLUMNS.contains(it) || spells(first_word, it));
    let nearest = Suggester::default().nearest(first_word, known.chain(["condition"]))?;
    let message = format!("the column `{}` is passed over", heading.text);
    let problem =
        Diagnostic::new(Rule::UnknownKey, &heading.span, message).with_suggestion(Some(nearest));
    Some(if fsm_template::is_near_miss(&heading.text, nearest) {
        problem.into_error()
    } else {
        problem
    })
}
