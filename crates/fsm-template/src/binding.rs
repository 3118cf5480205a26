//! Splitting a command into a name and arguments, the same way for `Bindings`, `fsm!` and `fsm check`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use fsm_value::{Diagnostic, Rule, Span, Suggester};

use crate::ast::HookKind;

/// What a name can stand for. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// An action, or a condition that runs one.
    Command,
    /// A condition or a fact.
    Predicate,
    /// A number for an expression or a score.
    Input,
    /// A future that a behavior polls.
    Task,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Self; 4] = [Self::Command, Self::Predicate, Self::Input, Self::Task];

    /// What the text of a hook names.
    #[must_use]
    pub fn of(hook: HookKind) -> Self {
        match hook {
            HookKind::Predicate => Self::Predicate,
            HookKind::Input => Self::Input,
            HookKind::Task => Self::Task,
            _ => Self::Command,
        }
    }

    /// The key that they are listed under.
    #[must_use]
    pub fn key(self) -> &'static str {
        match self {
            Self::Command => "commands",
            Self::Predicate => "predicates",
            Self::Input => "inputs",
            Self::Task => "tasks",
        }
    }

    /// The error for a text whose arguments do not fit the name that it begins with.
    #[must_use]
    pub fn misfit(self, name: &str, reason: &str, (text, span): (&str, &Span)) -> Diagnostic {
        let message = format!("the {self} `{name}` cannot run: {reason}");
        let problem = Diagnostic::new(Rule::UnboundCommand, span, message);
        let is_blamed = |pasted: &str| {
            pasted.split_whitespace().any(|word| reason.starts_with(&format!("`{word}`")))
        };
        let mut innermost_first = span.pasted().iter().rev();
        match innermost_first.find(|it| text.get(it.bytes.clone()).is_some_and(is_blamed)) {
            Some(argument) => problem.with_related(&argument.span, "it is given here"),
            None => problem,
        }
    }

    /// Adds the fix for a text that names nothing of this kind: that it names something of another, as `find` tells, or else
    /// the `nearest` name.
    #[must_use]
    pub fn advise<'t>(
        self,
        problem: Diagnostic,
        nearest: Option<&str>,
        find: impl Fn(Self) -> Option<&'t str>,
    ) -> Diagnostic {
        let Some((kind, name)) = Self::ALL.into_iter().find_map(|it| Some((it, find(it)?))) else {
            return problem.with_suggestion(nearest);
        };
        let place = match kind {
            Self::Command => "a command, which goes in a hook or an `action`",
            Self::Predicate => "a predicate, which goes in a `when`",
            Self::Input => "an input, which goes in `reads` or a score",
            Self::Task => "a task, which goes in a behavior's `task`",
        };
        problem.with_help(format!("`{name}` is no {self} but {place}"))
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key().trim_end_matches('s'))
    }
}

/// One thing for each [`Kind`].
#[derive(Clone, Debug, Default)]
pub struct ByKind<T>([T; Kind::ALL.len()]);

impl<T> Index<Kind> for ByKind<T> {
    type Output = T;

    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for ByKind<T> {
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

/// Things by the names that commands begin with. A name may be several words.
#[derive(Clone, Debug)]
pub struct Names<T> {
    by_name: BTreeMap<String, T>,
    longest: usize,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new(), longest: 0 }
    }
}

impl<T> Names<T> {
    /// Adds a name, and gives what it stood for before.
    pub fn insert(&mut self, name: &str, item: T) -> Option<T> {
        self.longest = self.longest.max(name.len());
        self.by_name.insert(name.trim().to_owned(), item)
    }

    /// The longest name that a text begins with, its item, and the rest of the text.
    #[must_use]
    pub fn find<'t>(&self, text: &'t str) -> Option<(&'t str, &T, &'t str)> {
        let text = text.trim();
        let named = word_ends(text).take_while(|&end| end <= self.longest).filter_map(|end| {
            let (name, args) = text.split_at(end);
            Some((name, self.by_name.get(name)?, args.trim_start()))
        });
        named.last()
    }

    /// The name that a text was probably meant to begin with.
    pub fn nearest(&self, text: &str, suggester: &mut Suggester) -> Option<&str> {
        let text = text.trim();
        // A name is near only if it has two thirds of the letters.
        let ends: Vec<_> = word_ends(text).take_while(|&end| end <= 2 * self.longest).collect();
        ends.into_iter().rev().find_map(|end| suggester.nearest(&text[..end], self.names()))
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(char::is_whitespace).map(|(at, _)| at).chain([text.len()])
}

/// Parses one argument.
///
/// # Errors
///
/// Says why it does not fit the type.
pub fn parse_word<T: FromStr<Err: Display>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|reason| misfit_word(word, std::any::type_name::<T>(), &reason))
}

fn misfit_word(word: &str, path: &str, reason: &dyn Display) -> String {
    let name = path.rsplit("::").next().filter(|_| !path.contains('<')).unwrap_or(path);
    format!("`{word}` does not fit `{name}`: {reason}")
}

/// The [`words`] of a text that must have `count` of them.
///
/// # Errors
///
/// It has another number, or as for [`words`].
pub fn exactly(count: usize, text: &str) -> Result<Vec<&str>, String> {
    let (found, plural) = (words(text)?, if count == 1 { "" } else { "s" });
    if found.len() != count {
        return Err(format!("it takes {count} argument{plural}, but has {}", found.len()));
    }
    Ok(found)
}

/// Splits a trimmed text at white space. Double quotes keep several words together.
///
/// # Errors
///
/// A quote is not closed.
pub fn words(mut text: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quote is not closed")?,
            None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word);
        text = rest.trim_start();
    }
    Ok(words)
}
