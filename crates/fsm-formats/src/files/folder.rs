//! Datapacks and worlds on disk.

use std::path::{Path, PathBuf};
use std::{fs, mem};

use fsm_template::sort::Arrange;
use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Rule, Value};

use super::contents::Contents;
use super::error::ReadError;
use super::pack::{MANIFEST, Packs};
use super::{format, read_file, saved};
use crate::storage::Size;

type Read<T = ()> = Result<T, ReadError>;

const FUNCTION_FOLDERS: [&str; 4] = ["function", "functions", "tags/function", "tags/functions"];

/// Reads a datapack, a world, or a folder of datapacks.
pub(super) fn read(root: &Path) -> Read<Contents> {
    let name = root.display().to_string();
    let mut reader = Reader::default();
    if !(reader.pack(root)? || reader.world(root)? || reader.packs_in(root, &[])?) {
        let message = "this folder is neither a datapack nor a world";
        let help = "a datapack has `pack.mcmeta`, and a world has `level.dat` or command storage";
        return Err(Diagnostic::new(Rule::Syntax, &whole_input(&name), message)
            .with_help(help)
            .into());
    }
    let Reader { packs, mut paths } = reader;
    paths.arrange();
    paths.dedup();
    Ok(packs.evaluate(&name)?.with_paths(paths))
}

/// Each search gives whether it found what it looks for.
#[derive(Default)]
struct Reader {
    packs: Packs,
    paths: Vec<PathBuf>,
}

impl Reader {
    fn pack(&mut self, root: &Path) -> Read<bool> {
        let mut files = self.list(root)?;
        files.retain(|path| is_named(path, MANIFEST));
        let has_manifest = !files.is_empty();
        for namespace in self.list(&root.join("data"))? {
            self.paths.extend(
                [namespace.join("tags"), namespace.clone()].into_iter().filter(|it| it.is_dir()),
            );
            for folder in FUNCTION_FOLDERS {
                self.walk(&namespace.join(folder), &mut Vec::new(), &mut files)?;
            }
        }
        let entries = Packs::select(files.into_iter().map(|path| (path_within(root, &path), path)));
        if !has_manifest && !entries.is_empty() {
            let message = "the game ignores a datapack with no `pack.mcmeta`";
            self.packs.warn(&whole_input(&root.display().to_string()), message, "add one");
        }
        let is_pack = !entries.is_empty();
        for (entry, path) in entries {
            let bytes = self.bytes(&path)?;
            self.packs.add(entry, &path.display().to_string(), &bytes)?;
        }
        Ok(is_pack)
    }

    fn packs_in(&mut self, folder: &Path, disabled: &[String]) -> Read<bool> {
        let mut found = false;
        for path in self.list(folder)? {
            if disabled.iter().any(|name| is_named(&path, name)) {
                continue;
            }
            if path.join(MANIFEST).is_file() {
                found |= self.pack(&path)?;
            } else if has_extension(&path, "zip") && path.is_file() {
                let bytes = self.bytes(&path)?;
                let added = self.packs.add_zip(&path.display().to_string(), &bytes);
                self.packs.tolerate(added)?;
                found = true;
            }
        }
        Ok(found)
    }

    fn world(&mut self, root: &Path) -> Read<bool> {
        let data = if is_named(root, "data") { root.to_owned() } else { root.join("data") };
        let mut files = self.list(&data)?;
        for path in &mut files {
            if path.is_dir() {
                path.push("command_storage.dat");
            }
        }
        let mut found = root.join("level.dat").is_file();
        for path in files.iter().filter(|path| has_extension(path, "dat") && path.is_file()) {
            if let Some(namespace) = saved::namespace_in(path) {
                self.storage_file(path, &namespace)?;
                found = true;
            }
        }
        let disabled = self.disabled_packs(&root.join("level.dat")).unwrap_or_default();
        Ok(self.packs_in(&root.join("datapacks"), &disabled)? || found)
    }

    fn storage_file(&mut self, path: &Path, namespace: &str) -> Read {
        let (name, bytes) = (path.display().to_string(), self.bytes(path)?);
        let added = format::nbt(&name, &bytes).and_then(|mut file| {
            self.packs.budget.store(Size::of([&file])).map_err(|limit| limit.at(&file.span))?;
            let contents = saved::contents_mut(&mut file).map(mem::take).ok_or_else(|| {
                Diagnostic::new(Rule::Syntax, &file.span, "command storage needs `data.contents`")
            })?;
            saved::unpack(contents, namespace, &mut self.packs.storage)
        });
        Ok(self.packs.tolerate(added)?)
    }

    fn disabled_packs(&mut self, level: &Path) -> Option<Vec<String>> {
        let level = format::nbt("level.dat", &self.bytes(level).ok()?).ok()?;
        let ids = level.get("Data")?.get("DataPacks")?.get("Disabled")?.as_list()?;
        let names = ids.iter().filter_map(Value::as_str).filter_map(|id| id.strip_prefix("file/"));
        Some(names.map(str::to_owned).collect())
    }

    /// Collects the files below a folder. `trail` has the real paths of the folders around it, so
    /// that a link back up is not followed.
    fn walk(&mut self, folder: &Path, trail: &mut Vec<PathBuf>, files: &mut Vec<PathBuf>) -> Read {
        if !folder.is_dir() {
            return Ok(());
        }
        let real = folder.canonicalize().map_err(ReadError::at(folder))?;
        if trail.iter().any(|outer| outer.starts_with(&real)) {
            return Ok(());
        }
        trail.push(real);
        for path in self.list(folder)? {
            if path.is_file() {
                files.push(path);
            } else {
                self.walk(&path, trail, files)?;
            }
        }
        trail.pop();
        Ok(())
    }

    /// A folder's entries in order, without the hidden ones. What is no folder has none.
    fn list(&mut self, folder: &Path) -> Read<Vec<PathBuf>> {
        let mut paths = Vec::new();
        if folder.is_dir() {
            for entry in fs::read_dir(folder).map_err(ReadError::at(folder))? {
                let entry = entry.map_err(ReadError::at(folder))?;
                let counted = self.packs.budget.list_files(1);
                counted.map_err(|limit| limit.at(&whole_input(&folder.display().to_string())))?;
                paths.extend(
                    (!entry.file_name().as_encoded_bytes().starts_with(b".")).then(|| entry.path()),
                );
            }
            self.paths.push(folder.to_owned());
        }
        paths.arrange();
        Ok(paths)
    }

    /// A pipe or a device could block for ever, so only plain files are opened.
    fn bytes(&mut self, path: &Path) -> Read<Vec<u8>> {
        if !path.is_file() {
            return Err(ReadError::at(path)(std::io::Error::other("it is not a plain file")));
        }
        self.paths.push(path.to_owned());
        read_file(path)
    }
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn path_within(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
