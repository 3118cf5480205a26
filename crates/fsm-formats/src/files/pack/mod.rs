//! Datapacks: their files gathered into functions and tags, and then evaluated.

#[cfg(feature = "zip")]
mod archive;
mod entry;
mod tag;

use fsm_template::sort::Arrange;
use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Rule, Source, Span, text};

use self::entry::Kind;
use super::contents::Contents;
use super::format::if_enabled;
use super::function::{Evaluator, Function, Library, split_lines};
use super::limits::Budget;
use super::notes::Notes;
use crate::storage::Storage;

pub(super) use self::entry::{Entry, MANIFEST};

const LOAD: &str = "#minecraft:load";

/// One or more datapacks, while their files are read. A later pack overrides an earlier one.
#[derive(Default)]
pub(super) struct Packs {
    pub(super) budget: Budget,
    pub(super) notes: Notes,
    /// What a world has saved.
    pub(super) storage: Storage,
    library: Library,
    /// The tag entries without which their tag does not load.
    required: Vec<(String, Span)>,
}

impl Packs {
    /// A lone function file, which is taken to run on load.
    pub(super) fn of_function(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (mut packs, id) = (Self::default(), entry::id_of_lone_file(name));
        packs.add_function(id.clone(), name, bytes)?;
        packs.library.tags.insert(LOAD.into(), vec![id]);
        Ok(packs)
    }

    pub(super) fn of_zip(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut packs = Self::default();
        packs.add_zip(name, bytes).map(|()| packs)
    }

    pub(super) fn add_zip(&mut self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let packs = self;
        if_enabled!("zip", "a zip file", archive::read, name, bytes, packs)
    }

    /// Picks the files that matter out of one pack's, which are given by their paths in it.
    pub(super) fn select<T>(files: impl IntoIterator<Item = (String, T)>) -> Vec<(Entry, T)> {
        let mut entries: Vec<_> =
            files.into_iter().filter_map(|(path, file)| Some((Entry::at(&path)?, file))).collect();
        // A pack for several versions has both `function` and `functions`, and the newer wins.
        entries.reverse();
        entries.arrange_by(|(a, _), (b, _)| (&a.id, a.is_legacy).cmp(&(&b.id, b.is_legacy)));
        entries.dedup_by(|(a, _), (b, _)| a.id == b.id);
        entries
    }

    /// Only a limit is fatal, since the other files are still of use.
    pub(super) fn add(&mut self, entry: Entry, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.budget.read_bytes(bytes.len()).map_err(|limit| limit.at(&whole_input(name)))?;
        let added = match entry.kind {
            Kind::Function => self.add_function(entry.id, name, bytes),
            Kind::Tag => self.add_tag(entry.id, name, bytes),
            Kind::Manifest => {
                self.check_manifest(name, bytes);
                Ok(())
            }
        };
        self.tolerate(added)
    }

    pub(super) fn tolerate(&mut self, outcome: Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        match outcome {
            Err(error) if error.rule != Rule::TooLarge => {
                self.notes.say(error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Says that the game would not take a file as it was taken here.
    pub(super) fn warn(&mut self, span: &Span, message: &str, help: &str) {
        self.notes.say(Diagnostic::new(Rule::GameDiffers, span, message).with_help(help));
    }

    pub(super) fn evaluate(mut self, name: &str) -> Result<Contents, Diagnostic> {
        self.check_required();
        let Self { budget, mut notes, storage, library, .. } = self;
        let functions = library.share();
        let mut evaluator = Evaluator::new(&functions, storage, budget, &mut notes);
        functions.resolve(LOAD).into_iter().try_for_each(|function| evaluator.run(function))?;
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
        self.library.functions.insert(id.clone(), Function { id, lines });
        Ok(())
    }

    fn add_tag(&mut self, id: String, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let tag = tag::parse(name, &text::decode(name, bytes)?)?;
        self.budget
            .read_commands(tag.members.len())
            .map_err(|limit| limit.at(&whole_input(name)))?;
        let ids = self.library.tags.entry(id).or_default();
        if tag.replaces {
            ids.clear();
        }
        for member in tag.members {
            ids.push(member.id.clone());
            self.required.extend(member.is_required.then_some((member.id, member.span)));
        }
        Ok(())
    }

    fn check_manifest(&mut self, name: &str, bytes: &[u8]) {
        if text::decode(name, bytes).is_ok_and(|text| text.contains("\"overlays\"")) {
            let help = "only the functions under `data` are evaluated";
            self.warn(&whole_input(name), "this pack has overlays, which are not read", help);
        }
    }

    /// Another pack may supply an entry, so only this input's own namespaces are checked.
    fn check_required(&mut self) {
        let Library { functions, tags } = &self.library;
        let mut suggester = fsm_template::Suggester::default();
        for (id, span) in &self.required {
            let namespace =
                format!("{}:", id.trim_start_matches('#').split(':').next().unwrap_or_default());
            let is_ours = functions
                .range(namespace.clone()..)
                .next()
                .is_some_and(|(it, _)| it.starts_with(&namespace));
            if is_ours && !functions.contains_key(id) && !tags.contains_key(id) {
                let message = format!("there is no `{id}`, so the game refuses this whole tag");
                let nearest =
                    suggester.nearest(id, functions.keys().chain(tags.keys()).map(String::as_str));
                self.notes.say(
                    Diagnostic::new(Rule::GameDiffers, span, message).with_suggestion(nearest),
                );
            }
        }
    }
}
