//! A vocabulary without its Rust: the names that a game's templates may use, and what each takes.
//!
//! `fsm_vocabulary!` writes one as SNBT. `fsm!`, a game that loads templates and `fsm check` all read that text, so they
//! accept the same commands.

mod parameters;
mod read;
mod write;

pub use self::parameters::{Parameter, Parameters, Primitive, Words};
use fsm_value::{Diagnostic, Diagnostics, Rule, Span, Suggester};

use crate::ast::{HookBody, Template};
use crate::binding::{ByKind, Kind, Names};

/// A game's commands, predicates, inputs and tasks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    /// In the order of [`Kind::ALL`], and within a kind as written. Generated code knows a term by its place here.
    terms: Vec<Term>,
}

/// One name of a vocabulary.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Where a template may use it.
    pub kind: Kind,
    /// One word or several.
    pub name: String,
    /// What follows the name.
    pub parameters: Parameters,
    /// Its doc comment, which may be empty.
    pub doc: String,
}

impl Vocabulary {
    /// The terms have to be in the order of their kinds.
    #[must_use]
    pub fn new(terms: Vec<Term>) -> Self {
        debug_assert!(terms.is_sorted_by_key(|term| term.kind));
        Self { terms }
    }

    /// The terms, kind by kind.
    #[must_use]
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Reports each text of a template that names no term, or whose arguments do not fit.
    #[must_use]
    pub fn check(&self, template: &Template) -> Diagnostics {
        let mut tables = ByKind::<Names<_>>::default();
        for term in &self.terms {
            tables[term.kind].insert(&term.name, term);
        }
        let (mut diagnostics, mut suggester) = (Diagnostics::default(), Suggester::default());
        for hook in &template.hooks {
            let (HookBody::Text(text), kind) = (&hook.body, Kind::of(hook.kind)) else { continue };
            diagnostics.extend(match tables[kind].find(text) {
                Some((name, term, rest)) => term
                    .parameters
                    .read(rest)
                    .err()
                    .map(|why| kind.misfit(name, &why, (text, &hook.span))),
                None => Some(kind.advise(
                    undeclared(kind, text, &hook.span),
                    tables[kind].nearest(text, &mut suggester),
                    |other| Some(tables[other].find(text)?.0),
                )),
            });
        }
        diagnostics
    }
}

/// The error for a text that begins with none of a vocabulary's names.
#[must_use]
pub fn undeclared(kind: Kind, text: &str, span: &Span) -> Diagnostic {
    Diagnostic::new(Rule::UnboundCommand, span, format!("the vocabulary has no {kind} `{text}`"))
        .with_help(format!("declare it under `{}` in `fsm_vocabulary!`", kind.key()))
}
