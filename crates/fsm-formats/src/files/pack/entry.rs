//! What a file in a datapack is, by its path.

use std::path::Path;

/// The file that makes a folder a datapack.
pub(in crate::files) const MANIFEST: &str = "pack.mcmeta";

pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) id: String,
    /// Whether it is in a folder called `functions`, as before 1.21.
    pub(super) is_legacy: bool,
    /// Whether the game allows all the characters in its path.
    pub(super) is_well_named: bool,
}

pub(super) enum Kind {
    Function,
    Tag,
}

impl Entry {
    /// The entry at a path from the pack's root, whose parts are joined by `/`.
    pub(super) fn at(path: &str) -> Option<Self> {
        let is_well_named =
            path.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.' | '/'));
        let path = path.to_ascii_lowercase();
        // Editors and macOS leave hidden files beside the real ones.
        let rest = path.strip_prefix("data/").filter(|_| !path.contains("/."))?;
        let (namespace, rest) = rest.split_once('/')?;
        let (kind, hash, rest) = match rest.strip_prefix("tags/") {
            Some(rest) => (Kind::Tag, "#", rest.strip_suffix(".json")?),
            None => (Kind::Function, "", rest.strip_suffix(".mcfunction")?),
        };
        let (folder, name) = rest.split_once('/')?;
        let (id, is_legacy) = (format!("{hash}{namespace}:{name}"), folder == "functions");
        (is_legacy || folder == "function").then_some(Self { kind, id, is_legacy, is_well_named })
    }
}

/// The id that a function file has in the pack around it, or else one made of its name.
pub(super) fn id_of_lone_file(name: &str) -> String {
    let path = format!("/{}", name.replace('\\', "/"));
    let in_pack = path.rmatch_indices("/data/").find_map(|(at, _)| Entry::at(&path[at + 1..]));
    in_pack.filter(|entry| matches!(entry.kind, Kind::Function)).map_or_else(
        || format!("minecraft:{}", Path::new(&path).file_stem().unwrap_or_default().display()),
        |entry| entry.id,
    )
}
