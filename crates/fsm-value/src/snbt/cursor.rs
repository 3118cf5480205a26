//! A position in the text, and what lies between tokens.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::rule::Rule;
use crate::span::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// The game's grammar.
    Command,
    /// The game's grammar, with comments and continued lines.
    File,
}

pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    /// Always on a character boundary.
    pub(super) at: usize,
    dialect: Dialect,
    locate: &'a dyn Fn(Range<usize>) -> Span,
}

pub(super) fn is_bare(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '+')
}

impl<'a> Cursor<'a> {
    pub(super) fn new(
        text: &'a str,
        dialect: Dialect,
        locate: &'a dyn Fn(Range<usize>) -> Span,
    ) -> Self {
        Self { text, at: 0, dialect, locate }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn peek(&self) -> Option<char> {
        match *self.text.as_bytes().get(self.at)? {
            // A shortcut that matters in `fsm!`, which runs unoptimised.
            byte @ ..0x80 => Some(byte as char),
            _ => self.rest().chars().next(),
        }
    }

    pub(super) fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    pub(super) fn eat(&mut self, expected: char) -> bool {
        self.peek() == Some(expected) && self.bump().is_some()
    }

    pub(super) fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        while let Some(next) = self.peek()
            && accept(next)
        {
            self.at += next.len_utf8();
        }
        &self.text[start..self.at]
    }

    /// Skips white space, comments and continuation backslashes.
    pub(super) fn skip_trivia(&mut self) {
        loop {
            self.take_while(char::is_whitespace);
            if self.is_at_comment() {
                self.take_while(|c| !matches!(c, '\n' | '\r'));
            } else if !self.eat_continuation() {
                return;
            }
        }
    }

    pub(super) fn is_at_comment(&self) -> bool {
        self.dialect == Dialect::File
            && matches!(self.text.as_bytes()[self.at..], [b'#', ..] | [b'/', b'/', ..])
    }

    /// Skips a backslash that ends its line, and the next line's indentation.
    pub(super) fn eat_continuation(&mut self) -> bool {
        let start = self.at;
        if self.dialect == Dialect::Command || !self.eat('\\') {
            return false;
        }
        self.skip_blanks();
        let ends_line = self.eat('\r') | self.eat('\n') || self.peek().is_none();
        if ends_line {
            self.skip_blanks();
        } else {
            self.at = start;
        }
        ends_line
    }

    pub(super) fn skip_blanks(&mut self) {
        self.take_while(|c| matches!(c, ' ' | '\t'));
    }

    pub(super) fn span(&self, bytes: Range<usize>) -> Span {
        (self.locate)(bytes)
    }

    pub(super) fn span_from(&self, start: usize) -> Span {
        self.span(start..self.at)
    }

    pub(super) fn error(&self, bytes: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Rule::Syntax, &self.span(bytes), message)
    }
}
