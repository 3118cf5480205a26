//! What a reader has to say, and which templates it concerns.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::sync::Arc;

use fsm_template::{Detail, Diagnostic, Diagnostics, Rule, Severity, Span, Value};

use super::found::Found;
use super::function::Line;
use super::region::Region;
use crate::storage::Address;

/// A diagnostic is far larger than the text that causes it, so only this many of each severity
/// are kept.
const MAX_NOTES: usize = 1000;

/// A write that could not be evaluated.
#[derive(Clone, Debug)]
pub(super) struct Skipped {
    pub(super) span: Span,
    /// Completes "this line was skipped, because …".
    pub(super) reason: String,
    /// Whether its text looks like a template's.
    pub(super) has_states: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    /// A diagnostic with no region concerns no template.
    said: Vec<(Diagnostic, Option<Region>)>,
    errors: usize,
    /// The lines that did not parse, until it is known which of them matter.
    unparsed: Vec<(Region, Diagnostic, Line)>,
    /// The first line that did not parse, for each region that one was to write.
    broken: BTreeMap<Region, Diagnostic>,
    skipped: BTreeMap<Region, Skipped>,
}

impl Notes {
    /// Says something that concerns the whole input.
    pub(super) fn say(&mut self, diagnostic: Diagnostic) {
        self.say_of(Some(Region::default()), diagnostic);
    }

    pub(super) fn say_of(&mut self, region: Option<Region>, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity() == Severity::Error;
        if (if is_error { self.errors } else { self.said.len() - self.errors }) < MAX_NOTES {
            self.errors += usize::from(is_error);
            self.said.push((diagnostic, region));
        }
    }

    /// Notes a line that does not parse, and that was to write in `region`.
    pub(super) fn broke(&mut self, region: Region, error: Diagnostic, line: &Line) {
        let is_first = !region.is_everything() && !self.broken.contains_key(&region);
        self.inherit_unless_everything(&region, &error);
        if is_first || self.unparsed.len() < MAX_NOTES {
            self.unparsed.push((region, error, line.clone()));
        }
    }

    /// A line that touches no template may only be in a newer syntax, so it is no error.
    fn judge_unparsed(&mut self, templates: &BTreeMap<Region, &Found<'_>>) {
        let place = |it: &Diagnostic| (it.span.source().map(Arc::as_ptr), it.span.range());
        let direct: HashSet<_> =
            self.unparsed.iter().map(|it| (it.0.clone(), place(&it.1))).collect();
        let inherited = self.broken.iter().filter(|&(region, error)| {
            !direct.contains(&(region.clone(), place(error)))
                && region.overlapping(templates).next().is_some()
        });
        let copied: HashSet<_> = inherited.map(|(_, error)| place(error)).collect();
        for (region, error, line) in mem::take(&mut self.unparsed) {
            let (text, is_cut) = (line.text(), error.detail() == Some(Detail::Unclosed));
            let keys = ["states", "initial"].iter().filter(|key| text.contains(*key)).count();
            let touches = |(template, _): (&Region, _)| {
                region.step_towards(template).is_none_or(|key| is_cut || text.contains(key))
            };
            if keys + usize::from(is_cut) >= 2
                || copied.contains(&place(&error))
                || region.overlapping(templates).take(MAX_NOTES).any(touches)
            {
                self.inherit_unless_everything(&region, &error);
                self.say_of(Some(region), error);
                continue;
            }
            let is_around = region.inside(templates).next().is_some();
            if is_around && self.broken.get(&region).is_some_and(|it| place(it) == place(&error)) {
                self.broken.remove(&region);
            }
            if is_cut {
                self.say_of(Some(region), error.with_rule(Rule::GameDiffers));
            }
        }
    }

    fn inherit_unless_everything(&mut self, region: &Region, error: &Diagnostic) {
        if !region.is_everything() {
            self.inherit(region.clone(), error.clone());
        }
    }

    /// Marks `region` as spoilt by an error that is reported elsewhere.
    pub(super) fn inherit(&mut self, region: Region, error: Diagnostic) {
        self.broken.entry(region).or_insert(error);
    }

    pub(super) fn skip(&mut self, region: Region, skipped: Skipped) {
        match self.skipped.get(&region) {
            Some(earlier) if earlier.has_states || !skipped.has_states => {}
            _ => drop(self.skipped.insert(region, skipped)),
        }
    }

    /// Forgets the skipped writes that a later one has replaced, whatever they did.
    pub(super) fn overwrite(&mut self, target: &Address) {
        let Some(region) = Region::exactly(target) else { return };
        let stale: Vec<_> = region.inside(&self.skipped).map(|(key, _)| key.clone()).collect();
        for region in stale {
            self.skipped.remove(&region);
        }
    }

    pub(super) fn error_in(&self, region: &Region) -> Option<Diagnostic> {
        region.overlapping(&self.broken).next().map(|(_, error)| error.clone())
    }

    /// The skipped line that is most likely to have written a template in `region`.
    pub(super) fn suspect(&self, region: &Region) -> Option<Skipped> {
        let is_plausible = |(at, line): &(&Region, &Skipped)| {
            line.has_states || !at.is_everything() && !region.is_everything()
        };
        let suspects = region.overlapping(&self.skipped).take(MAX_NOTES).filter(is_plausible);
        suspects.min_by_key(|(_, line)| !line.has_states).map(|(_, line)| line.clone())
    }

    /// A skipped line that is known to write in `region`.
    pub(super) fn skipped_in(&self, region: &Region) -> Option<Skipped> {
        let mut lines = region.overlapping(&self.skipped).filter(|(at, _)| !at.is_everything());
        lines.next().map(|(_, line)| line.clone())
    }

    /// Warns of the skipped lines that matter, and applies each template's `allow`.
    pub(super) fn settle(&mut self, templates: &[Found<'_>]) {
        let mut by_region = BTreeMap::new();
        by_region.extend(templates.iter().map(|it| (it.region(), it)));
        self.judge_unparsed(&by_region);
        let (skipped, mut seen) = (mem::take(&mut self.skipped), HashSet::new());
        for (region, line) in &skipped {
            let touched = region.overlapping(&by_region).next().filter(|_| !region.is_everything());
            let touched = touched.and_then(|(_, found)| found.address.as_ref());
            let message = match touched {
                Some(address) => format!("this line may change `{address}`, but was skipped"),
                None if line.has_states => "this line may write a template, but was skipped".into(),
                None => continue,
            };
            if seen.insert((line.span.source().map(|it| it.name()), line.span.range())) {
                let message = format!("{message}: {}", line.reason);
                let warning = Diagnostic::new(Rule::SkippedCommand, &line.span, message);
                self.say_of(Some(region.clone()), warning);
            }
        }
        self.skipped = skipped;
        self.said.retain(|(diagnostic, region)| {
            let mut owners = region.iter().flat_map(|it| it.overlapping(&by_region)).peekable();
            diagnostic.severity() == Severity::Error
                || owners.peek().is_none()
                || !owners.all(|(_, found)| allows(found.value, diagnostic.rule))
        });
    }

    /// All that was said, or only what concerns a region.
    pub(super) fn diagnostics(&self, about: Option<&Region>) -> Diagnostics {
        let concerns = |region: &Option<Region>| {
            about.is_none_or(|about| region.as_ref().is_some_and(|it| it.overlaps(about)))
        };
        let mut diagnostics = Diagnostics::default();
        diagnostics.extend(self.said.iter().filter(|it| concerns(&it.1)).map(|it| it.0.clone()));
        diagnostics.sort();
        diagnostics
    }
}

fn allows(template: &Value, rule: Rule) -> bool {
    template.list("allow").iter().any(|id| id.as_str() == Some(rule.id()))
}
