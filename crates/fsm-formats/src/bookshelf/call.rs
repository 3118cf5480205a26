//! Reading one call.

use std::ops::Range;

use fsm_template::{Compound, Diagnostic, Diagnostics, Rule, Span, Suggester, Value, snbt};

use crate::files::Line;
use crate::storage::Address;

const MODULE: &str = "#bs.fsm:";

/// Each function of the module, and the arguments that it takes.
const FUNCTIONS: [(&str, &[&str]); 5] = [
    ("init", &["name", "uses"]),
    ("init_as", &["name", "uses"]),
    ("emit", &["name", "signal", "bind"]),
    ("cancel", &["name", "bind"]),
    ("validate", &["uses"]),
];

/// A call of the module.
#[derive(Clone, Debug)]
pub enum Call {
    Init {
        name: String,
        uses: Written<Address>,
        bind: Bind,
    },
    Emit {
        name: String,
        signal: Written<String>,
        bind: Bind,
    },
    Cancel {
        name: String,
        bind: Bind,
    },
    Validate {
        uses: Written<Address>,
    },
    /// Its arguments come from `with …`, which only the game can read.
    Indirect,
}

/// Whose machine a call is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bind {
    Global,
    /// That of the entity that runs the command.
    Local,
}

/// An argument and its place.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub value: T,
    pub span: Span,
}

/// A command, or the end of one, with the way back to where it was written.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    whole: &'a str,
    start: usize,
    origin: Origin<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Origin<'a> {
    Hook(&'a Span),
    Line(&'a Line),
}

impl<'a> Text<'a> {
    /// The string of a hook.
    #[must_use]
    pub fn of_hook(text: &'a str, span: &'a Span) -> Self {
        Self { whole: text, start: 0, origin: Origin::Hook(span) }
    }

    /// A line of a function.
    #[must_use]
    pub fn of_line(line: &'a Line) -> Self {
        Self { whole: line.text(), start: 0, origin: Origin::Line(line) }
    }

    #[must_use]
    pub fn as_str(self) -> &'a str {
        &self.whole[self.start..]
    }

    #[must_use]
    pub fn span(self) -> Span {
        self.locate(0..self.as_str().len())
    }

    /// The first word, and what follows it.
    #[must_use]
    pub fn split_word(self) -> (&'a str, Self) {
        let text = self.as_str().trim_start();
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        (word, Self { start: self.whole.len() - rest.trim_start().len(), ..self })
    }

    /// The command that `execute … run` or `return run` comes down to, or else this one.
    #[must_use]
    pub fn innermost(mut self) -> Self {
        while let ("execute" | "return", _) = self.split_word() {
            let mut words = std::iter::successors(Some(self.split_word()), |(word, rest)| {
                (!word.is_empty()).then(|| rest.split_word())
            });
            let Some((_, command)) = words.find(|&(word, _)| word == "run") else { break };
            self = command;
        }
        self
    }

    fn locate(self, bytes: Range<usize>) -> Span {
        let bytes = self.start + bytes.start..self.start + bytes.end;
        match self.origin {
            Origin::Line(line) => line.span(bytes),
            Origin::Hook(span) => self.within_string(span, bytes).unwrap_or_else(|| span.clone()),
        }
    }

    /// Escapes would shift the bytes, so this is only for a string that has none.
    fn within_string(self, string: &Span, bytes: Range<usize>) -> Option<Span> {
        let (source, quoted) = (string.source()?, string.range());
        let start = quoted.start + 1;
        let is_verbatim = quoted.len() == self.whole.len() + 2 && source.contents().is_some();
        is_verbatim.then(|| source.span(start + bytes.start..start + bytes.end))
    }
}

/// The function or tag that a `function` command calls, and its arguments.
#[must_use]
pub fn function_target(command: Text<'_>) -> Option<(&str, Text<'_>)> {
    let (word, rest) = command.split_word();
    (word == "function").then(|| rest.split_word())
}

impl Call {
    /// Whether a command is meant for the module.
    #[must_use]
    pub fn is_meant(command: Text<'_>) -> bool {
        function_target(command).is_some_and(|(target, _)| target.starts_with(MODULE))
    }

    /// Reads a command that [is meant](Self::is_meant) for the module, and reports its mistakes.
    pub fn parse(command: Text<'_>, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (target, arguments) = function_target(command)?;
        let function = target.strip_prefix(MODULE)?;
        let span = command.split_word().1.locate(0..target.len());
        let Some(&(_, keys)) = FUNCTIONS.iter().find(|(name, _)| *name == function) else {
            diagnostics.push(unknown_function(function, &span));
            return None;
        };
        if arguments.split_word().0 == "with" {
            return Some(Self::Indirect);
        }
        let value = compound(arguments, &span, keys, diagnostics)
            .map_err(|it| diagnostics.push(it))
            .ok()?;
        let mut bare = Vec::new();
        super::differences::bare_digits(&value, &mut bare);
        diagnostics.extend(bare);
        let mut reader =
            Reader { fields: value.as_compound()?, span: &value.span, keys, diagnostics };
        reader.unknown_keys();
        reader.call(function)
    }
}

fn invalid(span: &Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Rule::InvalidCall, span, message)
}

fn unknown_function(function: &str, span: &Span) -> Diagnostic {
    if function.contains('{') {
        return invalid(span, "a space must stand before the arguments");
    }
    invalid(span, format!("`bs.fsm` has no function `{function}`"))
        .with_help("it has `init`, `init_as`, `emit`, `cancel` and `validate`")
        .with_suggestion(Suggester::default().nearest(function, FUNCTIONS.map(|(name, _)| name)))
}

fn compound(
    text: Text<'_>,
    call: &Span,
    keys: &[&str],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    if !text.as_str().starts_with('{') {
        let help = format!("it takes `{{ {}: … }}`", keys.join(": …, "));
        return Err(invalid(call, "this call has no arguments in braces").with_help(help));
    }
    let (value, end) = snbt::parse_prefix(text.as_str(), |bytes| text.locate(bytes), warnings)
        .map_err(|problem| problem.with_rule(Rule::InvalidCall))?;
    let rest = Text { start: text.start + end, ..text };
    if !rest.as_str().trim().is_empty() {
        return Err(invalid(&rest.span(), "nothing may follow the arguments"));
    }
    Ok(value)
}

struct Reader<'a> {
    fields: &'a Compound,
    span: &'a Span,
    pub keys: &'a [&'a str],
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Reader<'a> {
    /// Every argument is read before any is missed, so that each mistake is reported.
    fn call(&mut self, function: &str) -> Option<Call> {
        if function == "validate" {
            return Some(Call::Validate { uses: self.uses()? });
        }
        let name = self.text("name").map(|name| name.value);
        Some(match function {
            "init" => Call::Init { uses: self.uses()?, name: name?, bind: Bind::Global },
            "init_as" => Call::Init { uses: self.uses()?, name: name?, bind: Bind::Local },
            "cancel" => Call::Cancel { bind: self.bind()?, name: name? },
            _ => {
                let (signal, bind) = (self.text("signal"), self.bind());
                Call::Emit { name: name?, signal: signal?, bind: bind? }
            }
        })
    }

    /// A misspelt key is reported as the argument that is missing.
    fn unknown_keys(&mut self) {
        let missing = self.keys.iter().filter(|key| self.fields.get(key).is_none());
        let typos: Vec<_> = missing.filter_map(|key| self.misspelt(key)).collect();
        for field in self.fields {
            if !self.keys.contains(&&*field.key) && !typos.contains(&&*field.key) {
                let message = format!("this call takes no `{}`", field.key);
                self.diagnostics.push(Diagnostic::new(Rule::UnknownKey, &field.key_span, message));
            }
        }
    }

    fn misspelt(&self, key: &str) -> Option<&'a str> {
        let written = self.fields.iter().map(|field| field.key.as_str());
        Suggester::default().nearest(key, written.filter(|it| !self.keys.contains(it)))
    }

    /// The game pastes an integer into a command as its digits.
    fn text(&mut self, key: &str) -> Option<Written<String>> {
        let Some(value) = self.fields.get(key) else {
            let typo = self.misspelt(key).and_then(|typo| self.fields.field(typo));
            let problem = invalid(
                typo.map_or(self.span, |it| &it.key_span),
                format!("this call has no `{key}`"),
            );
            return self.refuse(problem.with_suggestion(typo.map(|_| key)));
        };
        let text =
            value.as_str().map(str::to_owned).or_else(|| Some(value.as_integer()?.to_string()));
        let Some(text) = text else {
            let message = format!("`{key}` must be a string, but this is {}", value.type_name());
            return self.refuse(invalid(&value.span, message));
        };
        Some(Written { value: text, span: value.span.clone() })
    }

    fn uses(&mut self) -> Option<Written<Address>> {
        let Written { value, span } = self.text("uses")?;
        match value.parse::<Address>() {
            Ok(value) => Some(Written { value, span }),
            Err(error) => self.refuse(invalid(&span, error.to_string())),
        }
    }

    fn bind(&mut self) -> Option<Bind> {
        let Written { value, span } = self.text("bind")?;
        match value.as_str() {
            "global" => Some(Bind::Global),
            "local" => Some(Bind::Local),
            _ => {
                let nearest = Suggester::default().nearest(&value, ["global", "local"]);
                let message = format!("`bind` must be `global` or `local`, not `{value}`");
                self.refuse(invalid(&span, message).with_suggestion(nearest))
            }
        }
    }

    fn refuse<T>(&mut self, problem: Diagnostic) -> Option<T> {
        self.diagnostics.push(problem);
        None
    }
}
