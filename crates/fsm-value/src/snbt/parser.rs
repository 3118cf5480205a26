//! The grammar.

use super::bracket::Bracket;
use super::cursor::{Cursor, is_bare};
use super::lint::Linter;
use super::mistake::Mistake;
use super::number::Width;
use super::{builtin, mistake, number, string};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::rule::Rule;
use crate::span::Span;
use crate::value::{Compound, Data, Field, MAX_NESTING, MAX_VALUES, Value};

type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Parser<'a> {
    cursor: Cursor<'a>,
    linter: Linter<'a>,
    open: Vec<Bracket>,
    values: usize,
    /// Where the latest value began.
    value_start: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(cursor: Cursor<'a>, warnings: &'a mut Diagnostics) -> Self {
        Self { cursor, linter: Linter::new(warnings), open: Vec::new(), values: 0, value_start: 0 }
    }

    pub(super) fn document(mut self) -> Parsed<Value> {
        let value = self.value(Width::Int)?;
        self.cursor.skip_trivia();
        match self.cursor.peek() {
            None => Ok(value),
            Some(_) => Err(mistake::trailing_text(&self.cursor)),
        }
    }

    pub(super) fn prefix(mut self) -> Parsed<(Value, usize)> {
        Ok((self.value(Width::Int)?, self.cursor.at))
    }

    /// An integer with no suffix gets the width `plain`.
    fn value(&mut self, plain: Width) -> Parsed<Value> {
        self.cursor.skip_trivia();
        let start = self.cursor.at;
        self.values += 1;
        // What calls itself does little else, because a debug build gives each temporary its own room on the stack.
        let data = match self.cursor.peek().filter(|_| self.values <= MAX_VALUES) {
            Some('{') => self.compound(),
            Some('[') => self.list_or_array(),
            _ => self.leaf(plain),
        };
        data.map(|data| {
            self.value_start = start;
            Value { data, span: self.cursor.span_from(start) }
        })
    }

    fn leaf(&mut self, plain: Width) -> Parsed<Data> {
        match self.cursor.peek() {
            _ if self.values > MAX_VALUES => Err(self.too_many_values()),
            Some('"' | '\'') => string::read(&mut self.cursor).map(Data::String),
            Some(next) if is_bare(next) => self.bare(plain),
            _ => Err(self.expected("a value")),
        }
    }

    fn compound(&mut self) -> Parsed<Data> {
        let bracket = self.open('{', '}')?;
        let mut fields = Vec::new();
        while !self.close(bracket) {
            let start = self.cursor.at;
            if let Err(error) = self.field(bracket, &mut fields) {
                return Err(mistake::unquoted_expression(&self.cursor, start).unwrap_or(error));
            }
        }
        Ok(self.finish_compound(fields))
    }

    fn finish_compound(&mut self, fields: Vec<Field>) -> Data {
        let (compound, replaced) = Compound::from_fields(fields);
        self.linter.repeated_keys(&compound, &replaced);
        Data::Compound(compound)
    }

    fn field(&mut self, bracket: Bracket, fields: &mut Vec<Field>) -> Parsed<()> {
        let (key, key_span) = self.key_and_colon()?;
        let was_in_names = self.linter.is_in_names;
        self.linter.is_in_names |= matches!(key.as_str(), "vars" | "params" | "with");
        self.value(Width::Int).and_then(|value| {
            self.linter.is_in_names = was_in_names;
            self.linter.delay_suffix(&key, &value);
            fields.push(Field { key, key_span, value });
            self.separator(bracket)
        })
    }

    fn key_and_colon(&mut self) -> Parsed<(String, Span)> {
        let start = self.cursor.at;
        let (key, span) = (self.key()?, self.cursor.span_from(start));
        self.colon(start).map(|()| (key, span))
    }

    fn key(&mut self) -> Parsed<String> {
        let start = self.cursor.at;
        let key = match self.cursor.peek() {
            Some('"' | '\'') => string::read(&mut self.cursor)?,
            Some(next) if is_bare(next) => self.cursor.take_while(is_bare).to_owned(),
            _ => return Err(self.expected("a key")),
        };
        if key.is_empty() {
            return Err(self.blame(start, Mistake::new("a key cannot be empty", "give it a name")));
        }
        Ok(key)
    }

    fn colon(&mut self, key_start: usize) -> Parsed<()> {
        let key = key_start..self.cursor.at;
        self.cursor.skip_trivia();
        if !self.cursor.eat(':') {
            return Err(mistake::missing_colon(&self.cursor, key, self.open.last()));
        }
        self.cursor.skip_blanks();
        mistake::unquoted_tag(&self.cursor).map_or(Ok(()), Err)
    }

    fn list_or_array(&mut self) -> Parsed<Data> {
        match self.array_header()? {
            Some((bracket, width)) => self.array(bracket, width),
            None => self.list(),
        }
    }

    fn list(&mut self) -> Parsed<Data> {
        let bracket = self.open('[', ']')?;
        let mut items = Vec::new();
        while !self.close(bracket) {
            items.push(self.value(Width::Int)?);
            self.separator(bracket)?;
        }
        items.shrink_to_fit();
        Ok(Data::List(items))
    }

    /// Reads `[B;` and the like, or nothing.
    fn array_header(&mut self) -> Parsed<Option<(Bracket, Width)>> {
        let bracket = Bracket { at: self.cursor.at, opener: '[', closer: ']' };
        self.cursor.bump();
        self.cursor.skip_trivia();
        let letter = self.cursor.take_while(|c| c.is_ascii_alphabetic());
        self.cursor.skip_trivia();
        if letter.len() != 1 || !self.cursor.eat(';') {
            self.cursor.at = bracket.at;
            return Ok(None);
        }
        let width = Width::of_array(letter).map_err(|mistake| self.blame(bracket.at, mistake))?;
        self.open.push(bracket);
        Ok(Some((bracket, width)))
    }

    fn array(&mut self, bracket: Bracket, width: Width) -> Parsed<Data> {
        let mut numbers = Vec::new();
        while !self.close(bracket) {
            numbers.push(self.array_item(width)?);
            self.separator(bracket)?;
        }
        Ok(width.array(numbers))
    }

    fn array_item(&mut self, width: Width) -> Parsed<i64> {
        if !self.cursor.peek().is_some_and(is_bare) {
            return Err(self.expected("an integer"));
        }
        let item = self.value(width)?;
        width.widen(&item).map_err(|mistake| self.blame(self.value_start, mistake))
    }

    fn bare(&mut self, plain: Width) -> Parsed<Data> {
        let start = self.cursor.at;
        let word = self.cursor.take_while(is_bare);
        if self.cursor.peek() == Some('(') {
            return self.call(word, start);
        }
        self.literal(word, start, plain)
    }

    fn literal(&self, word: &str, start: usize, plain: Width) -> Parsed<Data> {
        let number = number::read(word, plain);
        // A comment may touch a number, but `a#b` is more likely one name.
        let ends_here = match self.cursor.peek() {
            None | Some(',' | ';' | ']' | '}' | ')' | '\\' | '"' | '\'') => true,
            Some(next) => next.is_whitespace() || number.is_some() && self.cursor.is_at_comment(),
        };
        match number {
            _ if !ends_here => Err(mistake::needs_quotes(&self.cursor, start)),
            Some(number) => number.map_err(|mistake| self.blame(start, mistake)),
            None if word.eq_ignore_ascii_case("true") => Ok(Data::Byte(1)),
            None if word.eq_ignore_ascii_case("false") => Ok(Data::Byte(0)),
            None => Ok(Data::String(word.to_owned())),
        }
    }

    fn call(&mut self, name: &str, start: usize) -> Parsed<Data> {
        let function = builtin::find(name).map_err(|mistake| self.blame(start, mistake))?;
        let bracket = self.open('(', ')')?;
        let argument = self.value(Width::Int)?;
        self.separator(bracket)?;
        if !self.close(bracket) {
            return Err(self.expected("`)` after the only argument"));
        }
        function(&argument).map_err(|mistake| self.blame(start, mistake))
    }

    fn open(&mut self, opener: char, closer: char) -> Parsed<Bracket> {
        let bracket = Bracket { at: self.cursor.at, opener, closer };
        self.cursor.bump();
        if self.open.len() >= MAX_NESTING {
            let message = format!("values are nested more than {MAX_NESTING} deep");
            let span = self.cursor.span_from(bracket.at);
            return Err(Diagnostic::new(Rule::TooLarge, &span, message));
        }
        self.open.push(bracket);
        Ok(bracket)
    }

    fn close(&mut self, bracket: Bracket) -> bool {
        self.cursor.skip_trivia();
        self.cursor.eat(bracket.closer) && self.open.pop().is_some()
    }

    fn separator(&mut self, bracket: Bracket) -> Parsed<()> {
        let previous = self.value_start..self.cursor.at;
        self.cursor.skip_trivia();
        if self.cursor.eat(',') || self.cursor.peek() == Some(bracket.closer) {
            return Ok(());
        }
        Err(mistake::missing_comma(&self.cursor, previous, bracket))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        mistake::expected(&self.cursor, what, self.open.last())
    }

    fn blame(&self, start: usize, mistake: Mistake) -> Diagnostic {
        mistake.at(&self.cursor, start..self.cursor.at)
    }

    fn too_many_values(&self) -> Diagnostic {
        let message = format!("there are more than {MAX_VALUES} values");
        Diagnostic::new(Rule::TooLarge, &self.cursor.span_from(self.cursor.at), message)
    }
}
