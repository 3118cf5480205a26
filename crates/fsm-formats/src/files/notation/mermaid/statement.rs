//! What one line of a diagram says.

use crate::files::notation::label::text::after_word;

/// Where a state begins or ends.
pub(super) const START_OR_END: &str = "[*]";

/// The first words of lines that only change how a diagram looks.
const LOOKS: [&str; 8] =
    ["direction", "classDef", "class", "style", "click", "scale", "hide", "title"];

pub(super) enum Statement<'a> {
    Arrow {
        from: &'a str,
        to: &'a str,
        label: &'a str,
    },
    /// `id`, or `id : text`.
    Mention {
        id: &'a str,
        text: &'a str,
    },
    /// A line that begins with `state`. `body` is what follows a `{`.
    State {
        id: &'a str,
        title: Option<&'a str>,
        stereotype: Option<&'a str>,
        text: &'a str,
        body: Option<&'a str>,
    },
    /// A `{` below its state.
    Open,
    Close,
    /// `--`
    NextRegion,
    /// It means nothing to a machine, and goes on to the line that ends in this.
    Passage(&'static str),
    Nothing,
}

/// The error is what to write instead.
pub(super) fn parse(line: &str) -> Result<Statement<'_>, &'static str> {
    if line.starts_with("%%{") && !line.contains("}%%") {
        return Ok(Statement::Passage("}%%"));
    }
    let line = without_end(line);
    if line.starts_with("accDescr") && line.contains('{') && !line.contains('}') {
        return Ok(Statement::Passage("}"));
    }
    let (first, rest) = id(line);
    Ok(match (line, rest.strip_prefix("-->"), rest.strip_prefix(':')) {
        ("{", ..) => Statement::Open,
        ("}", ..) => Statement::Close,
        ("--", ..) => Statement::NextRegion,
        _ if line.is_empty() || matches!(first, "accTitle" | "accDescr") => Statement::Nothing,
        _ if first.is_empty() => return Err("begin it with the name of a state"),
        (_, Some(rest), _) => match id(rest.trim_start()) {
            ("", _) => return Err("name the state that the arrow leads to"),
            (to, "") => Statement::Arrow { from: first, to, label: "" },
            (to, rest) => {
                let help = "write one arrow on a line, as `A --> B : label`; a name has no spaces";
                let label = rest.strip_prefix(':').filter(|it| !it.contains("-->"));
                Statement::Arrow { from: first, to, label: label.ok_or(help)? }
            }
        },
        (_, _, text) if text.is_some() || rest.is_empty() => {
            Statement::Mention { id: first, text: text.unwrap_or_default() }
        }
        _ if let Some(rest) = after_word(line, "state") => state(rest)?,
        _ if let Some(rest) = after_word(line, "note") => {
            if rest.contains([':', '"']) {
                Statement::Nothing
            } else {
                Statement::Passage("end note")
            }
        }
        _ if LOOKS.iter().any(|word| after_word(line, word).is_some()) => Statement::Nothing,
        _ => return Err("write `A --> B : label`, `A : text` or `state \"a long name\" as A`"),
    })
}

fn state(text: &str) -> Result<Statement<'_>, &'static str> {
    const HELP: &str =
        "write `state A`, `state \"a long name\" as A`, `state A {` or `state A <<choice>>`";
    let (title, rest) = match text.strip_prefix('"') {
        Some(quoted) => {
            let (title, rest) = quoted.split_once('"').ok_or(HELP)?;
            (Some(title), after_word(rest.trim_start(), "as").ok_or(HELP)?)
        }
        None => (None, text),
    };
    let (id, rest) = id(rest);
    let between = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
    let stereotype = between("<<", ">>").or_else(|| between("[[", "]]"));
    let (text, body) = (rest.strip_prefix(':'), rest.strip_prefix('{').map(str::trim));
    let is_known = rest.is_empty() || stereotype.or(text).or(body).is_some();
    let statement =
        Statement::State { id, title, stereotype, text: text.unwrap_or_default(), body };
    (is_known && !id.is_empty()).then_some(statement).ok_or(HELP)
}

/// The id that a text begins with, and what follows that and its `:::class`.
fn id(text: &str) -> (&str, &str) {
    fn word(text: &str) -> (&str, &str) {
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace()
                || ":{}\"<>;".contains(c)
                || ["--", "->", "[["].iter().any(|it| text[at..].starts_with(it))
        };
        text.split_at(text.char_indices().find(ends).map_or(text.len(), |it| it.0))
    }
    let (id, rest) = word(text);
    let rest = rest.trim_start();
    (id, rest.strip_prefix(":::").map_or(rest, |class| word(class.trim_start()).1.trim_start()))
}

/// Without a comment, and without a last `;` that ends no entity.
fn without_end(line: &str) -> &str {
    let comment =
        line.match_indices("%%").find(|&(at, _)| !line[..at].ends_with(char::is_alphanumeric));
    let line = line[..comment.map_or(line.len(), |it| it.0)].trim_end();
    let is_entity =
        |it: &&str| it.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).ends_with(['#', '&']);
    line.strip_suffix(';').filter(|it| !is_entity(it)).map_or(line, str::trim_end)
}
