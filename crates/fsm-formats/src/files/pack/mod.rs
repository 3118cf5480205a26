//! Datapacks: their files gathered into functions and tags, and then evaluated.

#[cfg(feature = "zip")]
mod archive;
mod entry;
mod folder;
mod manifest;
mod tag;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;

use fsm_template::sort::Arrange;
use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Rule, Source, Span, Suggester, text};

use self::entry::{Entry, Kind};
use self::manifest::Manifest;
use super::contents::Contents;
use super::features::if_enabled;
use super::function::{Evaluator, Function, Functions, Tags, split_lines};
use super::limits::Budget;
use super::notes::Notes;
use crate::storage::Storage;

pub(super) use self::entry::MANIFEST;
pub(super) use self::folder::read as read_folder;

const LOAD: &str = "#minecraft:load";

/// One or more datapacks, while their files are read. A later pack overrides an earlier one.
#[derive(Default)]
pub(super) struct Packs {
    budget: Budget,
    notes: Notes,
    /// What a world has saved.
    storage: Storage,
    /// Whether they only happen to lie together, as in a repository, so that none is meant to override another.
    are_unrelated: bool,
    functions: Vec<Function>,
    /// The place in `functions` of each id.
    by_id: HashMap<String, usize>,
    tags: Tags,
    /// The tag entries without which their tag does not load.
    required: Vec<(String, Span)>,
}

impl Packs {
    /// A lone function file, which is taken to run on load.
    pub(super) fn of_function(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (mut packs, id) = (Self::default(), entry::id_of_lone_file(name));
        packs.add_function(id.clone(), name, bytes)?;
        packs.tags.insert(LOAD.into(), vec![id]);
        Ok(packs)
    }

    pub(super) fn of_zip(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut packs = Self::default();
        packs.add_zip(name, bytes).map(|()| packs)
    }

    fn add_zip(&mut self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let packs = self;
        if_enabled!("zip", "a zip file", archive::read, name, bytes, packs)
    }

    fn manifest(&mut self, name: &str, bytes: &[u8]) -> Result<Manifest, Diagnostic> {
        self.budget.read_bytes(bytes.len()).map_err(|limit| limit.at(&whole_input(name)))?;
        Ok(Manifest::parse(name, bytes).unwrap_or_else(|problem| {
            let message = format!(
                "the game refuses a pack whose manifest does not parse: {}",
                problem.message
            );
            self.warn(&problem.span, &message, "correct it; until then no overlay is read");
            Manifest::default()
        }))
    }

    /// Picks the files that matter out of one pack's, which are given by their paths in it, and warns of those that the game
    /// would not load. `name` gives what diagnostics call one.
    fn select<T>(
        &mut self,
        manifest: &Manifest,
        files: impl IntoIterator<Item = (String, T)>,
        name: impl Fn(&T) -> String,
    ) -> Vec<(Entry, T)> {
        let layered = |(path, file): (String, T)| {
            let (folder, rest) = path.split_once('/')?;
            let layer = manifest.overlays.iter().rposition(|it| it == folder);
            Some((layer, Entry::at(if layer.is_some() { rest } else { &path })?, file))
        };
        let mut entries: Vec<_> = files.into_iter().filter_map(layered).collect();
        // A pack for several versions has both `function` and `functions`.
        let is_plural = manifest.has_plural_folders();
        let is_misplaced = |it: &Entry| it.is_legacy != is_plural.unwrap_or(false);
        let rank = |layer, it: &Entry| (is_misplaced(it), !it.is_well_named, Reverse(layer));
        entries.arrange_by(|a, b| (&a.1.id, rank(a.0, &a.1)).cmp(&(&b.1.id, rank(b.0, &b.1))));
        entries.dedup_by(|a, b| a.1.id == b.1.id);
        let misplaced = entries.iter().find(|it| is_misplaced(&it.1));
        if let Some((format, (_, entry, file))) = manifest.format.zip(misplaced) {
            let (has, needs) =
                if entry.is_legacy { ("functions", "function") } else { ("function", "functions") };
            let message =
                format!("in pack format {format}, the game does not load a folder `{has}`");
            self.warn(
                &whole_input(&name(file)),
                &message,
                &format!("rename the folder to `{needs}`"),
            );
        }
        for (_, _, file) in entries.iter().filter(|it| !it.1.is_well_named) {
            let help = "use only lower-case letters, digits, `_`, `-` and `.` in its path";
            self.warn(
                &whole_input(&name(file)),
                "the game does not load a file with this name",
                help,
            );
        }
        for span in &manifest.unused {
            let message = "this overlay is for none of the pack's formats, so it is not read";
            self.warn(span, message, "correct its formats, or the pack's");
        }
        entries.into_iter().map(|(_, entry, file)| (entry, file)).collect()
    }

    /// Only a limit is fatal, since the other files are still of use.
    fn add(&mut self, entry: Entry, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.budget.read_bytes(bytes.len()).map_err(|limit| limit.at(&whole_input(name)))?;
        let added = match entry.kind {
            Kind::Function => self.add_function(entry.id, name, bytes),
            Kind::Tag => self.add_tag(entry.id, name, bytes),
        };
        self.tolerate(added)
    }

    fn tolerate(&mut self, outcome: Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        match outcome {
            Err(error) if error.rule != Rule::TooLarge => {
                self.notes.say(error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Says that the game would not take a file as it was taken here.
    fn warn(&mut self, span: &Span, message: &str, help: &str) {
        self.notes.say(Diagnostic::new(Rule::GameDiffers, span, message).with_help(help));
    }

    pub(super) fn evaluate(mut self, name: &str) -> Result<Contents, Diagnostic> {
        let functions = Functions::new(mem::take(&mut self.functions), mem::take(&mut self.tags));
        self.check_required(&functions);
        let Self { budget, mut notes, storage, .. } = self;
        let mut evaluator = Evaluator::new(&functions, storage, budget, &mut notes);
        for function in functions.resolve(LOAD) {
            evaluator.run(function)?;
        }
        let (storage, variants) = evaluator.finish()?;
        Ok(Contents::of_commands(name, storage, variants, functions, notes))
    }

    fn add_function(&mut self, id: String, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let source = Source::text(name, text::decode(name, bytes)?);
        if matches!(bytes, [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            let message = "the game refuses a function file with a byte order mark";
            self.warn(&source.span(0..0), message, "save the file as UTF-8 without one");
        }
        let lines = split_lines(&source, &mut self.budget, &mut self.notes)?;
        let Some(&index) = self.by_id.get(&id) else {
            self.by_id.insert(id.clone(), self.functions.len());
            self.functions.push(Function { id, lines });
            return Ok(());
        };
        let lost = mem::replace(&mut self.functions[index].lines, lines);
        if self.are_unrelated
            && let Some(line) = lost.iter().find(|it| it.text().contains("states"))
        {
            let message = format!("this is not read, because `{name}` replaces its function");
            let warning = Diagnostic::new(Rule::SkippedCommand, &line.whole_span(), message);
            self.notes.say(warning.with_help("check each of the two packs on its own"));
        }
        Ok(())
    }

    fn add_tag(&mut self, id: String, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let tag = tag::parse(name, &text::decode(name, bytes)?)?;
        self.budget
            .read_commands(tag.members.len())
            .map_err(|limit| limit.at(&whole_input(name)))?;
        let ids = self.tags.entry(id).or_default();
        if tag.replaces {
            ids.clear();
        }
        for member in tag.members {
            ids.push(member.id.clone());
            self.required.extend(member.is_required.then_some((member.id, member.span)));
        }
        Ok(())
    }

    /// Another pack may supply an entry, so only this input's own namespaces are checked.
    fn check_required(&mut self, functions: &Functions) {
        let (tags, mut suggester) = (functions.tags(), Suggester::default());
        // The first of two that are equally near is suggested.
        let mut names: Vec<_> = tags.keys().map(String::as_str).collect();
        names.arrange();
        for (id, span) in &self.required {
            let namespace = id.trim_start_matches('#').split(':').next().unwrap_or_default();
            if functions.has_namespace(namespace)
                && functions.find(id).is_none()
                && !tags.contains_key(id)
            {
                let message = format!("there is no `{id}`, so the game refuses this whole tag");
                let nearest = suggester
                    .nearest(id, functions.iter().map(Function::id).chain(names.iter().copied()));
                self.notes.say(
                    Diagnostic::new(Rule::GameDiffers, span, message).with_suggestion(nearest),
                );
            }
        }
    }
}
