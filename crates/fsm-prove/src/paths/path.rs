//! A way to a transition, and the transitions that it covers.

use std::fmt;

use fsm_core::StateId;
use fsm_template::ast::Template;
use fsm_template::wording::Wording;
use fsm_template::{Diagnostics, Dialect, Span, Trace, Value, check};

/// Scripts that between them fire every transition that can fire.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paths {
    /// Each is a way to fire some transition, and the others do not fire all that it does.
    pub paths: Vec<Path>,
    /// Every transition. The numbers here are places in this list, as an observer's `index` is.
    pub transitions: Vec<TransitionInfo>,
    /// The transitions that can never fire.
    pub impossible: Vec<usize>,
    /// The transitions for which no way was found within the budget.
    pub undecided: Vec<usize>,
}

/// One script, and what it fires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Path {
    /// The steps.
    pub trace: Trace,
    /// The transitions that they fire. Others may fire too, in regions that these do not depend on.
    pub covers: Vec<usize>,
}

/// A transition, in words. It displays as `Idle -> Alert: after 20 [near]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TransitionInfo {
    /// The state that it is listed on, unless that is the template.
    pub from: Option<String>,
    /// The states that its `to` or `push` names.
    pub to: Vec<String>,
    /// Its trigger, guard and action.
    pub label: String,
    /// Where its trigger was written.
    pub span: Span,
    manner: Option<&'static str>,
}

impl TransitionInfo {
    /// The transitions of a template, in the order of an observer's `index`.
    ///
    /// # Errors
    ///
    /// The template's problems, if it cannot start.
    #[doc(hidden)]
    pub fn all(template: &Value) -> Result<Vec<Self>, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let template = check(template, Dialect::default(), &mut diagnostics);
        if diagnostics.prevents_start() { Err(diagnostics) } else { Ok(Self::of(&template)) }
    }

    pub(crate) fn of(template: &Template) -> Vec<Self> {
        let (wording, name) = (Wording::brief(template), |state| template.name(state).to_owned());
        let all = template.transitions.iter().map(|transition| Self {
            from: Some(transition.source).filter(|&it| it != StateId::ROOT).map(name),
            to: transition.targets().iter().copied().map(name).collect(),
            label: wording.label(transition).join(" "),
            span: transition.trigger_span.clone(),
            manner: Wording::manner(transition),
        });
        all.collect()
    }
}

impl fmt::Display for TransitionInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fsm_template::wording::visible;
        f.write_str(&self.from.as_deref().map_or_else(|| "*".to_owned(), visible))?;
        if !self.to.is_empty() {
            write!(
                f,
                " -> {}",
                self.to.iter().map(|it| visible(it)).collect::<Vec<_>>().join(", ")
            )?;
        }
        self.manner.iter().try_for_each(|manner| write!(f, " ({manner})"))?;
        write!(f, ": {}", self.label)
    }
}
