//! What is kept while a template is written out.

use std::collections::HashMap;
use std::sync::Arc;

use fsm_value::{Diagnostic, Diagnostics, MAX_NESTING, Origin, Rule, Span, Suggester, Value};

use super::library::Library;
use crate::limits::MAX_WRITTEN_OUT;

/// By parameter.
pub(super) type Arguments = HashMap<String, Value>;

/// What a text is copied for.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) arguments: Arguments,
    /// The template's own text has none.
    pub(super) within: Option<Arc<Origin>>,
}

/// Each of its methods that gives nothing has reported why.
pub(super) struct Writer<'a> {
    pub(super) library: &'a Library<'a>,
    pub(super) problems: Diagnostics,
    pub(super) suggester: Suggester,
    /// Those of the template, which every part sees too.
    pub(super) arguments: Arc<Arguments>,
    /// The inputs that parts read.
    pub(super) reads: Vec<Value>,
    pub(super) used: Vec<(&'static str, String)>,
    /// The parts that each state uses, by its name.
    pub(super) parts: HashMap<String, Vec<String>>,
    /// Whether a missing argument is no mistake.
    pub(super) is_trial: bool,
    pub(super) pasted_tag: Option<Span>,
    /// The values that have been copied for uses.
    pub(super) written: usize,
    pub(super) has_overflowed: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(library: &'a Library<'a>, problems: Diagnostics) -> Self {
        let (suggester, arguments, reads, used, parts) = Default::default();
        Self {
            library,
            problems,
            suggester,
            arguments,
            reads,
            used,
            parts,
            is_trial: false,
            pasted_tag: None,
            written: 0,
            has_overflowed: false,
        }
    }

    pub(super) fn fail<T>(&mut self, problem: Diagnostic) -> Option<T> {
        self.problems.push(problem);
        None
    }

    /// Counts some values against the limit. Parts that use each other can amount to any size.
    pub(super) fn spend(&mut self, values: usize, depth: usize, span: &Span) -> Option<()> {
        self.written += values;
        let message = if self.has_overflowed {
            return None;
        } else if self.written > MAX_WRITTEN_OUT {
            format!("the uses of parts and parameters copy more than {MAX_WRITTEN_OUT} values")
        } else if depth > MAX_NESTING {
            format!("written out, the template is nested more than {MAX_NESTING} levels deep")
        } else {
            return Some(());
        };
        self.has_overflowed = true;
        self.fail(Diagnostic::new(Rule::TooLarge, span, message))
    }
}
