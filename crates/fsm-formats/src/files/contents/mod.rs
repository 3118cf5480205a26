//! What was read, and finding the templates in it.

pub(super) mod saved;
mod shape;

use std::borrow::Cow;
use std::path::PathBuf;

use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Diagnostics, MAX_VALUES, Rule, Span, Value};

use self::shape::{FILE_ID, Shape, is_template};
use super::function::Functions;
use super::notes::{Found, Notes, Region, Skipped};
use crate::import::{self, Fetch, as_address, has_imports};
use crate::storage::{Address, Storage, StorageError};

/// The most addresses that a message lists.
const MAX_CHOICES: usize = 12;

/// What a file or folder holds.
#[derive(Clone, Debug)]
pub struct Contents {
    origin: Span,
    shape: Shape,
    storage: Storage,
    /// Templates that a function writes where storage already has another.
    variants: Vec<(Address, Value)>,
    /// For each of [`all_templates`](Self::all_templates), itself with its imports brought in, if it has any.
    resolved: Vec<Option<Result<Value, Diagnostic>>>,
    functions: Functions,
    notes: Notes,
    diagnostics: Diagnostics,
    paths: Vec<PathBuf>,
}

impl Contents {
    /// The reader's warnings, and the errors that left the rest readable. Warnings that a
    /// template's `allow` silences are left out.
    #[must_use]
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Those of the [`diagnostics`](Self::diagnostics) that concern the value at `uses`, or all.
    #[must_use]
    pub fn diagnostics_for(&self, uses: Option<&Address>) -> Diagnostics {
        self.notes.diagnostics(uses.map(|uses| Region::of(&self.shape.locate(uses))).as_ref())
    }

    /// Command storage, after the functions that run on load. It also has the templates that other
    /// functions write. A file that is one compound is the root of `minecraft:file`.
    #[must_use]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// The functions and tags of a datapack or function file. Other formats have none.
    #[must_use]
    pub fn functions(&self) -> &Functions {
        &self.functions
    }

    /// Every file and folder that was read. [`parse`](super::parse) reads none.
    #[must_use]
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The value at `uses`, template or not. With no address it is the whole file, or the only
    /// template of a function file, datapack or world.
    ///
    /// # Errors
    ///
    /// As for [`template`](Self::template).
    pub fn value(&self, uses: Option<&Address>) -> Result<Value, Diagnostic> {
        match uses {
            Some(uses) => self.at(uses),
            None => match self.shape.whole(&self.storage).filter(|it| !has_imports(it)) {
                Some(whole) => Ok(whole.into_owned()),
                None => self.only(),
            },
        }
    }

    /// The template at `uses`, or else the only one. It has not been checked.
    ///
    /// # Errors
    ///
    /// There are several, which the message lists. Or there is none: the message suggests the
    /// nearest address, or points to the skipped line that may have written it. Or a command that
    /// was to write it does not parse.
    pub fn template(&self, uses: Option<&Address>) -> Result<Value, Diagnostic> {
        uses.map_or_else(|| self.only(), |uses| self.at(uses))
    }

    /// Every template, except those that a command with a syntax error was to write. Two share an
    /// address if different functions write them there, and the first is the one in storage.
    ///
    /// A file of one value in which nothing looks like a template is taken for a broken one.
    #[must_use]
    pub fn templates(&self) -> Vec<Found<'_>> {
        let mut usable = Vec::new();
        for (place, found) in self.all_templates().into_iter().enumerate() {
            if let Ok(value) = self.resolved(place, found.value)
                && self.notes.error_in(&found.region()).is_none()
            {
                usable.push(Found { value, ..found });
            }
        }
        usable
    }

    pub(super) fn of_document(
        name: &str,
        root: Value,
        warnings: Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let mut storage = Storage::default();
        let contents = Self::new(name, Shape::of(name, root, &mut storage)?, storage);
        let (templates, mut notes) = (contents.all_templates(), Notes::default());
        for warning in warnings {
            let at = warning.span.range().start;
            let holds =
                |it: &&Found<'_>| it.address.is_none() || it.value.span.range().contains(&at);
            notes.say_of(templates.iter().find(holds).map(Found::region), warning);
        }
        Ok(contents.with_notes(notes))
    }

    pub(super) fn of_commands(
        name: &str,
        storage: Storage,
        variants: Vec<(Address, Value)>,
        functions: Functions,
        notes: Notes,
    ) -> Self {
        Self { variants, functions, ..Self::new(name, Shape::Commands, storage) }.with_notes(notes)
    }

    /// Whether a line that was skipped may write at an address.
    pub(crate) fn is_in_doubt(&self, uses: &Address) -> bool {
        self.notes.suspect(&Region::of(uses)).is_some()
    }

    /// What is wrong with a line that was to write at an address, and does not parse.
    pub(crate) fn error_at(&self, uses: &Address) -> Option<Diagnostic> {
        self.notes.error_in(&Region::of(uses))
    }

    /// Brings in each template's imports. `files` is asked for the paths, unless this is a pack, a function or a world's storage.
    pub(super) fn with_imports(mut self, file: (&str, &str), files: &mut Fetch<'_>) -> Self {
        let (mut resolved, mut problems, mut room) = (Vec::new(), Vec::new(), MAX_VALUES);
        let mut fetch = |importer: &str, text: &str, span: &Span| {
            let imported = match as_address(text) {
                Some(address) => Some(self.storage.imported(&self.shape.locate(&address), span)?),
                None if self.bare().is_some() => files(
                    if importer.starts_with(FILE_ID) { file.0 } else { importer },
                    text,
                    span,
                )?,
                None => None,
            };
            let too_large = || {
                Diagnostic::new(
                    Rule::TooLarge,
                    span,
                    format!("the imports have more than {MAX_VALUES} values in all"),
                )
            };
            room = room
                .checked_sub(imported.as_ref().map_or(0, |it| count(&it.value)))
                .ok_or_else(too_large)?;
            Ok(imported)
        };
        for found in self.all_templates() {
            if !has_imports(found.value) {
                resolved.push(None);
                continue;
            }
            let (mut value, address) =
                (found.value.clone(), found.address.as_ref().map(Address::to_string));
            let importer = address.as_deref().map_or(file, |it| (it, it));
            let outcome = import::resolve(&mut value, importer, &mut fetch);
            problems.extend(outcome.clone().err().map(|problem| (found.region(), problem)));
            resolved.push(Some(outcome.map(|()| value)));
        }
        for (region, problem) in problems {
            self.notes.say_of(Some(region), problem);
        }
        Self { resolved, diagnostics: self.notes.diagnostics(None), ..self }
    }

    /// Adds what the readers of imported files have to say.
    pub(super) fn with_warnings(mut self, warnings: Diagnostics) -> Self {
        warnings.into_iter().for_each(|warning| self.notes.say(warning));
        Self { diagnostics: self.notes.diagnostics(None), ..self }
    }

    /// The file's value, unless it has storage ids.
    pub(super) fn bare(&self) -> Option<&Value> {
        self.shape.bare(&self.storage)
    }

    fn resolved<'a>(&'a self, place: usize, written: &'a Value) -> Result<&'a Value, Diagnostic> {
        match self.resolved.get(place) {
            Some(Some(resolved)) => resolved.as_ref().map_err(Clone::clone),
            _ => Ok(written),
        }
    }

    pub(super) fn with_paths(self, paths: Vec<PathBuf>) -> Self {
        Self { paths, ..self }
    }

    fn new(name: &str, shape: Shape, storage: Storage) -> Self {
        Self {
            origin: whole_input(name),
            shape,
            storage,
            variants: Vec::new(),
            resolved: Vec::new(),
            functions: Functions::default(),
            notes: Notes::default(),
            diagnostics: Diagnostics::default(),
            paths: Vec::new(),
        }
    }

    fn with_notes(self, mut notes: Notes) -> Self {
        notes.settle(&self.all_templates());
        Self { diagnostics: notes.diagnostics(None), notes, ..self }
    }

    fn all_templates(&self) -> Vec<Found<'_>> {
        let bare = self.bare();
        let mut found = Vec::new();
        if !bare.is_some_and(is_template) {
            let variants = self.variants.iter().map(|(address, value)| (address.clone(), value));
            let all = self.storage.template_values().into_iter().chain(variants);
            found.extend(all.map(|(address, value)| Found { address: Some(address), value }));
        }
        if found.is_empty() {
            found.extend(bare.map(|value| Found { address: None, value }));
        }
        found
    }

    fn only(&self) -> Result<Value, Diagnostic> {
        match self.all_templates().as_slice() {
            [] => Err(self.none()),
            [first, rest @ ..] if rest.iter().all(|other| other.address == first.address) => self
                .notes
                .error_in(&first.region())
                .map_or_else(|| self.resolved(0, first.value).cloned(), Err),
            several => Err(self
                .unknown(format!("there are {} templates", several.len()))
                .with_help(format!("pick one by its address: {}", choices(several)))),
        }
    }

    fn none(&self) -> Diagnostic {
        let everywhere = Region::default();
        self.notes.error_in(&everywhere).unwrap_or_else(|| match self.notes.suspect(&everywhere) {
            Some(line) => blame(&line, "no template was found"),
            None => self
                .unknown("no template was found")
                .with_help("a template is a compound in storage with `initial` and `states`"),
        })
    }

    fn at(&self, uses: &Address) -> Result<Value, Diagnostic> {
        let address = self.shape.locate(uses);
        let region = Region::of(&address);
        if let Some(error) = self.notes.error_in(&region) {
            return Err(error);
        }
        match self.storage.get(&address) {
            Err(StorageError::NotFound { nearest, .. }) => {
                Err(self.missing(uses, &region, nearest))
            }
            Ok(value) if has_imports(&value) => {
                let place = self
                    .all_templates()
                    .iter()
                    .position(|it| std::ptr::eq(it.value, &raw const *value));
                self.resolved(place.unwrap_or(usize::MAX), &value).cloned()
            }
            found => found.map(Cow::into_owned).map_err(|error| self.unknown(error.to_string())),
        }
    }

    fn missing(&self, uses: &Address, region: &Region, nearest: Option<Address>) -> Diagnostic {
        let message = format!("there is nothing at `{uses}`");
        if let Some(line) = self.notes.suspect(region) {
            return blame(&line, &message);
        }
        let templates = self.all_templates();
        match (nearest, templates.first()) {
            (_, Some(Found { address: None, value })) if is_template(value) => self
                .unknown(message)
                .with_help("the whole file is one template, so leave out the address"),
            (Some(nearest), _) => self.unknown(format!("{message}; did you mean `{nearest}`?")),
            (None, Some(Found { address: Some(_), .. })) => self
                .unknown(message)
                .with_help(format!("the templates are {}", choices(&templates))),
            (None, _) => self.unknown(message),
        }
    }

    fn unknown(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Rule::UnknownTemplate, &self.origin, message)
    }
}

fn count(value: &Value) -> usize {
    1 + value.as_str().map_or(0, str::len) / 16 + value.children().map(count).sum::<usize>()
}

fn blame(line: &Skipped, problem: &str) -> Diagnostic {
    let message = format!("{problem}; this line may write it, but was skipped: {}", line.reason);
    Diagnostic::new(Rule::UnknownTemplate, &line.span, message)
        .with_help("write the template with plain `data` commands, or read it from a saved world")
}

fn choices(templates: &[Found<'_>]) -> String {
    let addresses = templates.iter().filter_map(|found| found.address.as_ref());
    let listed: Vec<_> = addresses.take(MAX_CHOICES).map(|it| format!("`{it}`")).collect();
    listed.join(", ") + if templates.len() > MAX_CHOICES { ", …" } else { "" }
}
