//! What the readers and the rules report.

use std::fmt;

use crate::rule::{Level, Rule};
use crate::sort::Arrange;
use crate::span::{Location, Span};
use crate::trace::Trace;
use crate::value::Value;

/// Whether a [`Diagnostic`] fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The check fails.
    Error,
    /// The check passes.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// Which of its rule's cases a problem is, where other code has to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The text ends inside a string, a list or a compound.
    Unclosed,
    /// A transition has no trigger.
    NoTrigger,
    /// A transition has two.
    TwoTriggers,
}

/// One problem: the rule it breaks, its cause, its place and its fix.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule that is broken.
    pub rule: Rule,
    /// The cause.
    pub message: String,
    /// The fix, where one is known.
    pub help: Option<String>,
    /// The offending value.
    pub span: Span,
    related: Option<Box<(Span, String)>>,
    level: Level,
    detail: Option<Detail>,
    /// The length of `message` before a trace was added to it.
    cause_len: u32,
    /// How a machine gets there, for a problem that exploring found.
    pub trace: Option<Box<Trace>>,
}

impl Diagnostic {
    /// A problem at `span`.
    #[doc(hidden)]
    pub fn new(rule: Rule, span: &Span, message: impl Into<String>) -> Self {
        let (message, span) = (message.into(), span.clone());
        let (help, related, detail, trace) = Default::default();
        Self {
            rule,
            message,
            help,
            span,
            related,
            level: rule.level(),
            detail,
            cause_len: u32::MAX,
            trace,
        }
    }

    /// A value of the wrong type.
    #[must_use]
    #[doc(hidden)]
    pub fn mismatch(rule: Rule, value: &Value, subject: &str, expected: &str) -> Self {
        Self::new(
            rule,
            &value.span,
            format!("{subject} must be {expected}, but this is {}", value.type_name()),
        )
    }

    /// The same problem under another rule.
    #[must_use]
    #[doc(hidden)]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, level: rule.level(), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail: Some(detail), ..self }
    }

    /// Which of its rule's cases it is.
    #[must_use]
    #[doc(hidden)]
    pub fn detail(&self) -> Option<Detail> {
        self.detail
    }

    /// Adds how a machine gets there, to the end of the message too.
    #[must_use]
    #[doc(hidden)]
    pub fn with_trace(self, trace: Trace) -> Self {
        let cause_len = self.message.len().try_into().unwrap_or(u32::MAX);
        Self {
            message: format!("{} {trace}", self.message),
            cause_len,
            trace: Some(Box::new(trace)),
            ..self
        }
    }

    /// The message without the steps of its trace.
    #[must_use]
    pub fn cause(&self) -> &str {
        self.message.get(..self.cause_len as usize).unwrap_or(&self.message)
    }

    /// Makes this an error that keeps the template from starting, whatever the level of its rule.
    #[must_use]
    #[doc(hidden)]
    pub fn into_error(self) -> Self {
        Self { level: Level::Error, ..self }
    }

    /// How serious it is. That is the level of its rule, except that an unknown key can be an error.
    #[must_use]
    pub fn level(&self) -> Level {
        self.level
    }

    /// Adds the fix.
    #[must_use]
    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds "did you mean …?" as the fix, if there is a suggestion.
    #[must_use]
    #[doc(hidden)]
    pub fn with_suggestion(self, nearest: Option<&str>) -> Self {
        match nearest {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Points to another place that explains the problem.
    #[must_use]
    #[doc(hidden)]
    pub fn with_related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.related = Some(Box::new((span.clone(), label.into())));
        self
    }

    /// Other places that explain the problem, each with its label.
    pub fn related(&self) -> impl Iterator<Item = (&Span, &str)> {
        let own = self.related.as_deref().into_iter().map(|(span, label)| (span, &**label));
        own.chain(
            self.span.uses().filter(|it| !it.span.is_unknown()).map(|it| (&it.span, &*it.label)),
        )
    }

    /// For a problem in a part, the uses that lead there, as words to follow its message.
    #[must_use]
    #[doc(hidden)]
    pub fn uses(&self) -> impl fmt::Display {
        let uses = || self.span.uses().filter(|it| !it.span.is_unknown());
        fmt::from_fn(move |f| {
            uses().try_for_each(|it| match it.span.location() {
                Some(location) => write!(f, " ({}, at {location})", it.label),
                None => write!(f, " ({})", it.label),
            })
        })
    }

    /// Whether this fails a check. Policy rules do.
    #[must_use]
    pub fn severity(&self) -> Severity {
        match self.level {
            Level::Error | Level::Policy => Severity::Error,
            Level::Warning => Severity::Warning,
        }
    }

    /// The file, line and column, or the NBT path.
    #[must_use]
    pub fn location(&self) -> Option<Location> {
        self.span.location()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}{}", self.severity(), self.rule, self.message, self.uses())?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Every problem that was found. It dereferences to a slice, and displays one problem a line.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Adds a problem.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    #[doc(hidden)]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Keeps only the problems that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(keep);
    }

    /// Whether a check fails: there is an error, or a policy rule is broken.
    #[must_use]
    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// Whether the template cannot start. Broken policy rules do not prevent that.
    #[must_use]
    pub fn prevents_start(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.level == Level::Error)
    }

    /// Puts the problems in the order of their sources' names, and then of their places.
    pub fn sort(&mut self) {
        fn place(diagnostic: &Diagnostic) -> (Option<&str>, usize) {
            (diagnostic.span.source().map(|source| source.name()), diagnostic.span.range().start)
        }
        self.0.arrange_by(|a, b| place(a).cmp(&place(b)));
        // A part or a subtree is read once for each use, and a `choose` is one transition for each option.
        let mut seen = std::collections::HashSet::new();
        self.0.retain(|it| {
            let (source, start) = place(it);
            let is_placed = source.is_some() || start > 0;
            // The uses of a part have other names for its states.
            let message = it.span.within().is_none().then(|| it.message.clone());
            !is_placed || seen.insert((source.map(str::to_owned), start, it.rule, message))
        });
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

// `unwrap` and `main` print errors with `Debug`, which is where most people first see these.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

impl std::error::Error for Diagnostics {}
