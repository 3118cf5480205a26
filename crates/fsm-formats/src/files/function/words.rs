//! A command's arguments.

use std::ops::Range;

use fsm_template::{Diagnostic, Diagnostics, Rule, Suggester, Value, snbt};

use super::line::Line;
use crate::storage::{Address, AddressError, NbtPath};

/// A position in a command. As an iterator, it gives the words from there on.
#[derive(Clone)]
pub(super) struct Words<'a> {
    line: &'a Line,
    last: Range<usize>,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let start = self.line.text().len() - rest.len();
        self.last = start..start + word_length(rest);
        Some(&rest[..self.last.len()]).filter(|word| !word.is_empty())
    }
}

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a Line) -> Self {
        Self { line, last: 0..0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.line.text()[self.last.end..].trim_start()
    }

    pub(super) fn one_of(&mut self, choices: &[&'static str]) -> Result<&'static str, Diagnostic> {
        let word = self.next().unwrap_or_default();
        choices.iter().copied().find(|&choice| choice == word).ok_or_else(|| {
            let nearest = Suggester::default().nearest(word, choices.iter().copied());
            self.expected(&format!("`{}`", choices.join("` or `"))).with_suggestion(nearest)
        })
    }

    pub(super) fn index(&mut self) -> Result<isize, Diagnostic> {
        self.next().and_then(|word| word.parse().ok()).ok_or_else(|| self.expected("an index"))
    }

    pub(super) fn root(&mut self) -> Result<Address, Diagnostic> {
        let word = self.next().ok_or_else(|| self.expected("a storage id"))?;
        Ok(Address::new(word.parse().map_err(|it| self.malformed(it))?, NbtPath::default()))
    }

    pub(super) fn path_under(&mut self, root: &Address) -> Result<Address, Diagnostic> {
        let word = self.next().ok_or_else(|| self.expected("a path"))?;
        Ok(Address::new(root.id().clone(), word.parse().map_err(|it| self.malformed(it))?))
    }

    pub(super) fn value(&mut self, warnings: &mut Diagnostics) -> Result<Value, Diagnostic> {
        let text = self.rest();
        let start = self.line.text().len() - text.len();
        let locate = |bytes: Range<usize>| self.line.span(start + bytes.start..start + bytes.end);
        match snbt::parse_prefix(text, locate, warnings) {
            Ok((value, end)) => {
                self.last = start..start + end;
                Ok(value)
            }
            Err(error) if error.rule == Rule::Syntax && is_cut_short(text, &error) => {
                Err(self.cut_short())
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn end(&mut self) -> Result<(), Diagnostic> {
        self.next().map_or(Ok(()), |_| Err(self.expected("the end of the command")))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let error = Diagnostic::new(
            Rule::Syntax,
            &self.line.span(self.last.clone()),
            format!("expected {what}"),
        );
        if self.last.is_empty() { error.with_help(CONTINUE) } else { error }
    }

    fn malformed(&self, error: AddressError) -> Diagnostic {
        let span = self.line.span(self.last.start + error.offset..self.last.end);
        Diagnostic::new(Rule::Syntax, &span, error.cause)
    }

    fn cut_short(&self) -> Diagnostic {
        let text = self.line.text().trim_end();
        let last = text.floor_char_boundary(text.len().saturating_sub(1))..text.len();
        let message = "the command ends here, before its value is complete";
        Diagnostic::new(Rule::Syntax, &self.line.span(last), message)
            .with_detail(fsm_template::Detail::Unclosed)
            .with_help(format!("{CONTINUE}, or close what is still open"))
    }
}

const CONTINUE: &str = "end the line with a backslash to continue it on the next";

/// Whether the only thing wrong with a value is that its text stops too early.
fn is_cut_short(text: &str, error: &Diagnostic) -> bool {
    text.is_empty() || error.detail() == Some(fsm_template::Detail::Unclosed)
}

/// A word ends at white space that is outside quotes and brackets.
fn word_length(text: &str) -> usize {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 && c.is_whitespace() => return at,
            _ => {}
        }
    }
    text.len()
}
