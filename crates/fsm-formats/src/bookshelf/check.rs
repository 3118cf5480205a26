//! Checking a pack's calls against its templates.

use std::collections::HashSet;

use fsm_template::ast::{HookBody, HookKind, Template, Trigger};
use fsm_template::sort::Arrange;
use fsm_template::{Diagnostic, Diagnostics, Dialect, Level, Rule, Suggester, read};

use super::differences::{
    bare_digits, leading_slashes, missing_final_state, repeated_signals, shorthands,
};
use super::{Call, Text, Written};
use crate::files::{Contents, Found};
use crate::storage::Address;

/// The most addresses with nothing at them for which the skipped lines are searched.
const MAX_SEARCHES: usize = 1_000;

/// Reports the mistakes in the `#bs.fsm:` calls of a datapack or a function file: those in the
/// hooks of the template at `uses`, or else in every hook and function. It also warns of what the game would
/// not run as it runs here. Other formats hold no whole pack, and pass.
#[must_use]
pub fn check(contents: &Contents, uses: Option<&Address>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    if contents.functions().is_empty() {
        return diagnostics;
    }
    let found = contents.templates();
    let quietly = |it: &Found<'_>| read(it.value, Dialect::default(), &mut Diagnostics::default());
    let templates: Vec<_> = found.iter().map(quietly).collect();
    let mut checker = Checker::new(contents, &found, &templates);
    let is_meant = |it: &Found<'_>| uses.is_none() || uses == it.address.as_ref();
    for (found, template) in found.iter().zip(&templates) {
        let problems = checker.hooks(template);
        if is_meant(found) {
            diagnostics.extend(problems);
        }
    }
    let problems = checker.functions();
    if uses.is_none() {
        diagnostics.extend(problems);
    }
    for (found, template) in found.iter().zip(&templates) {
        if is_meant(found) && !template.allow.contains(&Rule::GameDiffers) {
            diagnostics.extend(checker.differences(found));
        }
    }
    // The copies of a template share its places.
    let mut seen = HashSet::new();
    diagnostics.retain(|it| {
        let file = it.span.source().map(std::sync::Arc::as_ptr);
        seen.insert((file, it.span.range(), it.message.clone()))
    });
    diagnostics.sort();
    diagnostics
}

struct Checker<'a> {
    contents: &'a Contents,
    /// In order, as the next is.
    addresses: Vec<String>,
    /// The signals that some transition listens to.
    signals: Vec<&'a str>,
    suggester: Suggester,
    searches: usize,
    /// The addresses that calls give to Bookshelf.
    handed: HashSet<String>,
    /// Those of them that a call validates.
    validated: HashSet<String>,
}

impl<'a> Checker<'a> {
    fn new(contents: &'a Contents, found: &[Found<'_>], templates: &'a [Template]) -> Self {
        let mut addresses: Vec<_> =
            found.iter().filter_map(|it| Some(it.address.as_ref()?.to_string())).collect();
        let mut signals = Vec::new();
        for template in templates {
            for transition in &template.transitions {
                if let Trigger::Signal(signal) = transition.trigger {
                    signals.push(template.signals[signal.index()].text.as_str());
                }
            }
        }
        addresses.arrange();
        signals.arrange();
        signals.dedup();
        Self {
            contents,
            addresses,
            signals,
            suggester: Suggester::default(),
            searches: 0,
            handed: HashSet::new(),
            validated: HashSet::new(),
        }
    }

    fn hooks(&mut self, template: &Template) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        for hook in template.hooks.iter().filter(|hook| hook.kind != HookKind::Predicate) {
            if let HookBody::Text(text) = &hook.body {
                self.command(Text::of_hook(text, &hook.span), &mut diagnostics);
            }
        }
        diagnostics
            .retain(|it| it.rule.level() == Level::Error || !template.allow.contains(&it.rule));
        diagnostics
    }

    fn functions(&mut self) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        for function in self.contents.functions().iter() {
            for line in function.lines().iter().filter(|line| !line.is_macro()) {
                self.command(Text::of_line(line), &mut diagnostics);
            }
        }
        diagnostics
    }

    fn command(&mut self, command: Text<'_>, diagnostics: &mut Diagnostics) {
        let problem = match Call::parse(command.innermost(), diagnostics) {
            Some(Call::Init { uses, .. }) => self.uses(&uses, false),
            Some(Call::Validate { uses }) => self.uses(&uses, true),
            Some(Call::Emit { signal, .. }) => self.signal(&signal),
            _ => None,
        };
        diagnostics.extend(problem);
    }

    fn differences(&self, found: &Found<'_>) -> Vec<Diagnostic> {
        let mut problems = repeated_signals(found.value);
        problems.extend(leading_slashes(found.value));
        bare_digits(found.value, &mut problems);
        let address = found.address.as_ref().map(Address::to_string);
        if let Some(address) = address.filter(|it| self.handed.contains(it)) {
            problems.extend(shorthands(found.value));
            if self.validated.contains(&address) {
                problems.extend(missing_final_state(found.value));
            }
        }
        problems
    }

    fn uses(&mut self, written: &Written<Address>, validates: bool) -> Option<Diagnostic> {
        let (Written { value: uses, span }, text) = (written, written.value.to_string());
        self.handed.insert(text.clone());
        if validates {
            self.validated.insert(text.clone());
        }
        if let Some(error) = self.contents.error_at(uses) {
            let is_said = self
                .contents
                .diagnostics()
                .iter()
                .any(|it| it.location() == error.location() && it.rule == error.rule);
            return (!is_said).then_some(error);
        }
        if self.addresses.binary_search(&text).is_ok() || self.may_be_template(uses) {
            return None;
        }
        let nearest = self.suggester.nearest(&text, self.addresses.iter().map(String::as_str));
        let problem = Diagnostic::new(
            Rule::UnknownTemplate,
            span,
            format!("there is no template at `{uses}`"),
        );
        Some(
            problem
                .with_help("a function of this pack must store one there")
                .with_suggestion(nearest),
        )
    }

    /// Whether it names a template in other words, or one that only the game can work out.
    fn may_be_template(&mut self, uses: &Address) -> bool {
        if let [only] = &self.contents.storage().get_all(uses)[..] {
            return only.get("states").is_some();
        }
        self.searches += 1;
        self.searches <= MAX_SEARCHES && self.contents.is_in_doubt(uses)
    }

    fn signal(&mut self, Written { value: signal, span }: &Written<String>) -> Option<Diagnostic> {
        if self.signals.binary_search(&signal.as_str()).is_ok() {
            return None;
        }
        let problem = Diagnostic::new(
            Rule::UnknownSignal,
            span,
            format!("no template listens to `{signal}`"),
        )
        .with_help("a signal is the `name` of a manual transition");
        Some(problem.with_suggestion(self.suggester.nearest(signal, self.signals.iter().copied())))
    }
}
