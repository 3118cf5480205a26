//! Datapacks and worlds on disk.

use std::path::{Path, PathBuf};
use std::{fs, mem};

use fsm_template::sort::Arrange;
use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Rule, Value};

use super::{MANIFEST, Manifest, Packs};
use crate::files::contents::{Contents, saved};
use crate::files::disk::{ReadError, read_file};
use crate::files::features;
use crate::storage::Size;

type Read<T = ()> = Result<T, ReadError>;

const FUNCTION_FOLDERS: [&str; 4] = ["function", "functions", "tags/function", "tags/functions"];

/// Where tools keep more files than are worth searching.
const BUILD_FOLDERS: [&str; 3] = ["node_modules", "target", "venv"];

/// Reads a datapack, a world, or a folder that holds datapacks.
pub(in crate::files) fn read(root: &Path) -> Read<Contents> {
    let name = root.display().to_string();
    let mut reader = Reader::default();
    if !(reader.pack(root)? || reader.world(root)? || reader.repository(root)?) {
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
        let name_of = |path: &PathBuf| path.display().to_string();
        let path = self.list(root)?.into_iter().find(|path| is_named(path, MANIFEST));
        let manifest = match &path {
            Some(path) => {
                let bytes = self.bytes(path)?;
                self.packs.manifest(&name_of(path), &bytes)?
            }
            None => Manifest::default(),
        };
        let (mut files, overlays) = (Vec::new(), manifest.overlays.iter().map(|it| root.join(it)));
        for layer in [root.to_owned()].into_iter().chain(overlays) {
            if !layer.is_dir() {
                let (message, help) = (
                    "there is no folder for this overlay",
                    "correct its `directory` in `pack.mcmeta`",
                );
                self.packs.warn(&whole_input(&name_of(&layer)), message, help);
            }
            for namespace in self.list(&layer.join("data"))? {
                self.paths.extend(
                    [namespace.join("tags"), namespace.clone()]
                        .into_iter()
                        .filter(|it| it.is_dir()),
                );
                for folder in FUNCTION_FOLDERS {
                    self.walk(&namespace.join(folder), &mut Vec::new(), &mut files)?;
                }
            }
        }
        let files = files.into_iter().map(|path| (path_within(root, &path), path));
        let entries = self.packs.select(&manifest, files, name_of);
        if path.is_none() && !entries.is_empty() {
            let message = "the game ignores a datapack with no `pack.mcmeta`";
            self.packs.warn(&whole_input(&root.display().to_string()), message, "add one");
        }
        let is_pack = path.is_some() || !entries.is_empty();
        for (entry, path) in entries {
            let bytes = self.bytes(&path)?;
            self.packs.add(entry, &name_of(&path), &bytes)?;
        }
        Ok(is_pack)
    }

    /// Reads those of these that are datapacks, as folders or as zips.
    fn packs_among(&mut self, paths: &[PathBuf]) -> Read<bool> {
        let mut found = false;
        for path in paths {
            if path.join(MANIFEST).is_file() {
                found |= self.pack(path)?;
            } else if has_extension(path, "zip") && path.is_file() {
                let bytes = self.bytes(path)?;
                let added = self.packs.add_zip(&path.display().to_string(), &bytes);
                self.packs.tolerate(added)?;
                found = true;
            }
        }
        Ok(found)
    }

    /// Reads the datapacks at any depth below a folder. A zip is only taken for one there, or in a folder `datapacks`.
    fn repository(&mut self, root: &Path) -> Read<bool> {
        let mut open = self.list(root)?;
        let mut packs = Vec::new();
        while let Some(path) = open.pop() {
            let is_listed = path.parent().is_some_and(|it| it == root || is_named(it, "datapacks"));
            if path.join(MANIFEST).is_file() || is_listed && path.is_file() {
                packs.push(path);
            } else if !path.is_symlink() && !BUILD_FOLDERS.iter().any(|it| is_named(&path, it)) {
                open.extend(self.list(&path)?);
            }
        }
        packs.arrange();
        self.packs.are_unrelated = true;
        self.packs_among(&packs)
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
        if !found {
            return Ok(false);
        }
        let [enabled, disabled] = self.listed_packs(&root.join("level.dat"))?;
        let place_in =
            |names: &[String], path: &Path| names.iter().position(|it| path.ends_with(it));
        let mut packs = self.list(&root.join("datapacks"))?;
        packs.retain(|it| place_in(&enabled, it).is_some() || place_in(&disabled, it).is_none());
        packs.arrange_by_key(|it| place_in(&enabled, it).unwrap_or(usize::MAX));
        self.packs_among(&packs).map(|_| true)
    }

    fn storage_file(&mut self, path: &Path, namespace: &str) -> Read {
        let (name, bytes) = (path.display().to_string(), self.bytes(path)?);
        let added = features::nbt(&name, &bytes).and_then(|mut file| {
            self.packs.budget.store(Size::of(&file)).map_err(|limit| limit.at(&file.span))?;
            let contents = saved::contents_mut(&mut file).map(mem::take).ok_or_else(|| {
                Diagnostic::new(Rule::Syntax, &file.span, "command storage needs `data.contents`")
            })?;
            saved::unpack(contents, namespace, &mut self.packs.storage)
        });
        Ok(self.packs.tolerate(added)?)
    }

    /// The packs that a world has enabled, in the order that they load, and those that it has disabled.
    fn listed_packs(&mut self, path: &Path) -> Read<[Vec<String>; 2]> {
        let name = path.display().to_string();
        let level =
            if path.is_file() { Some(features::nbt(&name, &self.bytes(path)?)) } else { None };
        let level = level.transpose().unwrap_or_else(|problem| {
            let message =
                format!("the order of the world's packs is not known: {}", problem.message);
            self.packs.warn(
                &whole_input(&name),
                &message,
                "all of them are read, in the order of their names",
            );
            None
        });
        let lists = level.as_ref().and_then(|it| it.get("Data")?.get("DataPacks"));
        Ok(["Enabled", "Disabled"].map(|key| {
            let ids = lists.map_or(&[][..], |it| it.list(key)).iter().filter_map(Value::as_str);
            ids.filter_map(|id| Some(id.strip_prefix("file/")?.to_owned())).collect()
        }))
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
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.display().to_string()).collect::<Vec<_>>().join("/")
}
