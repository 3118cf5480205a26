//! A file that the page may edit.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fsm_template::{Address, Diagnostics, Value, files, text};

pub(crate) const MAX_BYTES: usize = 2 << 20;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct Document {
    /// It does not depend on the working directory.
    path: PathBuf,
    /// What diagnostics call it.
    name: String,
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
        let contents = match files::parse(&self.name, text.as_bytes()) {
            Ok(contents) => contents,
            Err(problem) => return (None, problem.into()),
        };
        let uses = self.uses.as_ref().filter(|uses| contents.template(Some(uses)).is_ok());
        let mut problems = contents.diagnostics_for(uses);
        (contents.template(uses).map_err(|problem| problems.push(problem)).ok(), problems)
    }

    /// Gives the new version.
    pub(crate) fn write(&self, text: &str, version: &str) -> Result<String, String> {
        let _alone = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let old = self.contents()?;
        if version_of(&old) != version {
            return Err(format!("`{}` has changed on disk, so it was not saved", self.name));
        }
        if fs::metadata(&self.path).is_ok_and(|it| it.permissions().readonly()) {
            return Err(format!("`{}` is read-only, so it was not saved", self.name));
        }
        let new = in_the_manner_of(&old, text);
        if new.len() > MAX_BYTES {
            return Err(too_large());
        }
        replace_file(&self.path, new.as_bytes())
            .map_err(|why| format!("cannot write `{}`: {why}", self.name))?;
        Ok(version_of(&new))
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

/// Gives a text the byte order mark and the line endings of the old one. A line keeps its own ending,
/// and a new one gets that of the first line.
fn in_the_manner_of(old: &str, text: &str) -> String {
    let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let (old, mut new) = (lines(&old[mark.len()..]), lines(text));
    let usual = old.first().map(|&(_, ending)| ending).filter(|it| !it.is_empty()).unwrap_or("\n");
    let shared_end = new.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a.0 == b.0).count();
    let (old_rest, new_rest) = (old.len() - shared_end, new.len() - shared_end);
    // Lines that read the same are told apart by their order.
    let mut endings = HashMap::<_, Vec<_>>::new();
    old[..old_rest]
        .iter()
        .rev()
        .for_each(|&(line, end)| endings.entry(line).or_default().push(end));
    for (index, (line, ending)) in new.iter_mut().enumerate().filter(|(_, it)| !it.1.is_empty()) {
        let own = match index.checked_sub(new_rest) {
            Some(offset) => Some(old[old_rest + offset].1),
            None => endings.get_mut(line).and_then(Vec::pop),
        };
        *ending = own.filter(|it| !it.is_empty()).unwrap_or(usual);
    }
    std::iter::once(mark).chain(new.into_iter().flat_map(<[_; 2]>::from)).collect()
}

/// Each line and its ending.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (ending, rest) =
            rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        lines.push((line, ending));
        text = rest;
    }
    lines
}

/// Writes a file so that it is either as it was or complete. A link is followed, and permissions are kept.
///
/// # Errors
///
/// Those of the file system.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    // A device or a pipe must stay one.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
