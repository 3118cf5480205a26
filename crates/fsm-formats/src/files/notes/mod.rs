//! What a reader has to say, and which templates it concerns.

mod found;
mod region;

use std::collections::HashSet;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Detail, Diagnostic, Diagnostics, Rule, Severity, Source, Span, Value};

use self::region::RegionMap;
use crate::storage::Address;

pub use self::found::Found;
pub(super) use self::region::Region;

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

/// A line that does not parse.
#[derive(Clone, Debug)]
struct Unparsed {
    /// Where it was to write.
    region: Region,
    error: Diagnostic,
    text: String,
}

/// Why the contents of a region are not known.
#[derive(Clone, Debug)]
struct Broken {
    error: Diagnostic,
    /// Whether the line was to write somewhere else, and that was then copied here.
    is_copy: bool,
}

/// The templates of an input, by where they are.
type Templates<'a> = RegionMap<&'a Found<'a>>;

#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    /// A diagnostic with no region concerns no template.
    said: Vec<(Diagnostic, Option<Region>)>,
    errors: usize,
    /// The lines that did not parse, until it is known which of them matter.
    unparsed: Vec<Unparsed>,
    /// The first line that did not parse, for each region that one was to write.
    broken: RegionMap<Broken>,
    skipped: RegionMap<Skipped>,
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
    pub(super) fn broke(&mut self, region: Region, error: Diagnostic, text: &str) {
        if self.mark_broken(&region, &error, false) || self.unparsed.len() < MAX_NOTES {
            self.unparsed.push(Unparsed { region, error, text: text.to_owned() });
        }
    }

    /// Notes a copy from `source` to `target`, which is then as broken as that is.
    pub(super) fn copied(&mut self, source: &Region, target: &Address) {
        if let Some(error) = self.error_in(source) {
            self.mark_broken(&Region::of(target), &error, true);
        }
    }

    /// Tells whether it did. A region keeps its first error, and the whole of storage gets none.
    fn mark_broken(&mut self, region: &Region, error: &Diagnostic, is_copy: bool) -> bool {
        let is_first = !region.is_everything() && self.broken.get(region).is_none();
        if is_first {
            self.broken.insert(region.clone(), Broken { error: error.clone(), is_copy });
        }
        is_first
    }

    /// A line that touches no template may only be in a newer syntax, so it is no error.
    fn judge_unparsed(&mut self, templates: &Templates<'_>) {
        let mut copied = HashSet::new();
        for (region, Broken { error, is_copy }) in self.broken.inside(&Region::default()) {
            if *is_copy && templates.overlapping(region).next().is_some() {
                copied.insert(place(&error.span));
            }
        }
        for Unparsed { region, error, text } in mem::take(&mut self.unparsed) {
            let (at, is_cut) = (place(&error.span), error.detail() == Some(Detail::Unclosed));
            let keys = ["states", "initial"].iter().filter(|key| text.contains(*key)).count();
            let touches = |(template, _): (&Region, _)| {
                region.step_towards(template).is_none_or(|key| is_cut || text.contains(key))
            };
            if keys + usize::from(is_cut) >= 2
                || copied.contains(&at)
                || templates.overlapping(&region).take(MAX_NOTES).any(touches)
            {
                self.mark_broken(&region, &error, false);
                self.say_of(Some(region), error);
                continue;
            }
            let is_around = templates.inside(&region).next().is_some();
            if is_around && self.broken.get(&region).is_some_and(|it| place(&it.error.span) == at) {
                self.broken.remove(&region);
            }
            if is_cut {
                self.say_of(Some(region), error.with_rule(Rule::GameDiffers));
            }
        }
    }

    pub(super) fn skip(&mut self, region: Region, skipped: Skipped) {
        match self.skipped.get(&region) {
            Some(earlier) if earlier.has_states || !skipped.has_states => {}
            _ => self.skipped.insert(region, skipped),
        }
    }

    /// Forgets the skipped writes that a later one has replaced, whatever they did.
    pub(super) fn overwrite(&mut self, target: &Address) {
        let Some(region) = Region::exactly(target) else { return };
        let stale: Vec<_> = self.skipped.inside(&region).map(|(key, _)| key.clone()).collect();
        for region in stale {
            self.skipped.remove(&region);
        }
    }

    pub(super) fn error_in(&self, region: &Region) -> Option<Diagnostic> {
        self.broken.overlapping(region).next().map(|(_, broken)| broken.error.clone())
    }

    /// The skipped line that is most likely to have written a template in `region`.
    pub(super) fn suspect(&self, region: &Region) -> Option<Skipped> {
        let is_plausible = |(at, line): &(&Region, &Skipped)| {
            line.has_states || !at.is_everything() && !region.is_everything()
        };
        let suspects = self.skipped.overlapping(region).take(MAX_NOTES).filter(is_plausible);
        suspects.min_by_key(|(_, line)| !line.has_states).map(|(_, line)| line.clone())
    }

    /// A skipped line that is known to write in `region`.
    pub(super) fn skipped_in(&self, region: &Region) -> Option<Skipped> {
        let mut lines = self.skipped.overlapping(region).filter(|(at, _)| !at.is_everything());
        lines.next().map(|(_, line)| line.clone())
    }

    /// Warns of the skipped lines that matter, and applies each template's `allow`.
    pub(super) fn settle(&mut self, found: &[Found<'_>]) {
        let mut templates = Templates::default();
        for template in found {
            templates.insert(template.region(), template);
        }
        self.judge_unparsed(&templates);
        self.warn_of_skipped(&templates);
        self.said.retain(|(diagnostic, region)| {
            !region.as_ref().is_some_and(|region| is_allowed(diagnostic, region, &templates))
        });
    }

    fn warn_of_skipped(&mut self, templates: &Templates<'_>) {
        let (skipped, mut seen) = (mem::take(&mut self.skipped), HashSet::new());
        for (region, line) in skipped.inside(&Region::default()) {
            let touched = templates.overlapping(region).next().filter(|_| !region.is_everything());
            let touched = touched.and_then(|(_, found)| found.address.as_ref());
            let message = match touched {
                Some(address) => format!("this line may change `{address}`, but was skipped"),
                None if line.has_states => "this line may write a template, but was skipped".into(),
                None => continue,
            };
            if seen.insert(place(&line.span)) {
                let message = format!("{message}: {}", line.reason);
                let warning = Diagnostic::new(Rule::SkippedCommand, &line.span, message);
                self.say_of(Some(region.clone()), warning);
            }
        }
        self.skipped = skipped;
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

/// What tells a span from all others.
fn place(span: &Span) -> (Option<*const Source>, Range<usize>) {
    (span.source().map(Arc::as_ptr), span.range())
}

/// Whether it is a warning that concerns some templates, and all of them allow it.
fn is_allowed(diagnostic: &Diagnostic, region: &Region, templates: &Templates<'_>) -> bool {
    let allows = |template: &Value| {
        template.list("allow").iter().any(|id| id.as_str() == Some(diagnostic.rule.id()))
    };
    diagnostic.severity() != Severity::Error
        && templates.overlapping(region).next().is_some()
        && templates.overlapping(region).all(|(_, found)| allows(found.value))
}
