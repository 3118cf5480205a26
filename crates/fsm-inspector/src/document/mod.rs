//! A file that the page may edit.

mod line_endings;
mod replace;

use std::fs;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fsm_formats::files::Contents;
use fsm_formats::{Address, files};
use fsm_template::{Diagnostic, Diagnostics, Value, text};

use self::line_endings::with_line_endings_of;

pub use self::replace::replace_file;

pub(crate) const MAX_BYTES: usize = 2 << 20;

const MAX_COPIES: u32 = 1000;

pub(crate) struct Document {
    /// It does not depend on the working directory.
    path: PathBuf,
    /// What diagnostics call it.
    pub(crate) name: String,
    uses: Option<Address>,
    /// Of two pages that save at once, the second has to see what the first wrote.
    writing: Mutex<()>,
}

impl Document {
    /// The error says why the file cannot be edited.
    pub(crate) fn new(path: &Path, uses: Option<Address>) -> Result<Self, String> {
        let name = path.display().to_string();
        if !has_extension(&name, &["snbt", "json", "jsonc"]) {
            return Err("only SNBT and JSON files can be edited".into());
        }
        let path = std::path::absolute(path).map_err(|why| why.to_string())?;
        let document = Self { path, name, uses, writing: Mutex::new(()) };
        document.contents().map(|_| document)
    }

    pub(crate) fn is_json(&self) -> bool {
        is_json(&self.name)
    }

    /// The text as a browser holds it, with `\n` for each line ending, and its version.
    pub(crate) fn read(&self) -> Result<(String, String), String> {
        let contents = self.contents()?;
        let text = text::decode(&self.name, contents.as_bytes()).map_err(|why| why.to_string())?;
        Ok((text, version_of(&contents)))
    }

    /// The template in a draft, if there is one, and what its reader has to say.
    pub(crate) fn parse(&self, text: &str) -> (Option<Value>, Diagnostics) {
        self.template(files::parse_at(&self.path, &self.name, text.as_bytes()))
    }

    /// The same without what it imports, so that each of its values is in the draft.
    pub(crate) fn parse_as_written(&self, text: &str) -> (Option<Value>, Diagnostics) {
        self.template(files::parse_as_written(&self.name, text.as_bytes()))
    }

    fn template(&self, contents: Result<Contents, Diagnostic>) -> (Option<Value>, Diagnostics) {
        let contents = match contents {
            Ok(contents) => contents,
            Err(problem) => return (None, problem.into()),
        };
        let uses = self.uses.as_ref().filter(|uses| contents.template(Some(uses)).is_ok());
        let mut problems = contents.diagnostics_for(uses);
        (contents.template(uses).map_err(|problem| problems.push(problem)).ok(), problems)
    }

    /// Whether it has been moved or deleted.
    pub(crate) fn is_gone(&self) -> bool {
        matches!(self.path.try_exists(), Ok(false))
    }

    /// Replaces a version of the file, or without one makes the file again. Gives the new version.
    pub(crate) fn write(&self, text: &str, version: Option<&str>) -> Result<String, String> {
        let _alone = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let old = if version.is_none() && self.is_gone() { None } else { Some(self.contents()?) };
        if old.as_deref().map(version_of).as_deref() != version {
            return Err(format!("`{}` has changed on disk, so it was not saved", self.name));
        }
        if fs::metadata(&self.path).is_ok_and(|it| it.permissions().readonly()) {
            return Err(format!("`{}` is read-only, so it was not saved", self.name));
        }
        let new = old.map_or_else(|| text.to_owned(), |old| with_line_endings_of(&old, text));
        if new.len() > MAX_BYTES {
            return Err(too_large());
        }
        replace_file(&self.path, new.as_bytes())
            .map_err(|why| format!("cannot write `{}`: {why}", self.name))?;
        Ok(version_of(&new))
    }

    /// Writes a new file beside it, such as `door.copy1.snbt`, and gives the name of that.
    pub(crate) fn write_copy(&self, text: &str) -> Result<String, String> {
        let extension = self.path.extension().unwrap_or_default().display();
        let mut paths = (1..MAX_COPIES)
            .map(|number| self.path.with_extension(format!("copy{number}.{extension}")));
        let path = paths.find(|it| !it.exists()).ok_or("it has too many copies")?;
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|why| format!("cannot write `{}`: {why}", path.display()))?;
        Ok(path.display().to_string())
    }

    fn contents(&self) -> Result<String, String> {
        let unreadable = |why| format!("cannot read `{}`: {why}", self.name);
        if !fs::metadata(&self.path).map_err(unreadable)?.is_file() {
            return Err("only an ordinary file can be edited".into());
        }
        let mut bytes = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        String::from_utf8(bytes).map_err(|_| "only a file in UTF-8 can be edited".into())
    }
}

pub(crate) fn is_json(name: &str) -> bool {
    has_extension(name, &["json", "jsonc"])
}

fn too_large() -> String {
    format!("only a file of up to {} MiB can be edited", MAX_BYTES >> 20)
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|it| extensions.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn version_of(contents: &str) -> String {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
