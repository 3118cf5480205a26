//! `pack.mcmeta`: the version of the game that a pack is read for, and its overlays.

use std::ops::RangeInclusive;

use fsm_template::{Span, Value, snbt, text};

/// The data pack format of Minecraft 26.1. A pack that promises to work for ever is read as that would read it.
const NEWEST_KNOWN: i64 = 101;

/// From this format on, the folders are called `function` and not `functions`.
const SINGULAR_FOLDERS: i64 = 45;

#[derive(Default)]
pub(in crate::files) struct Manifest {
    /// The newest that the pack supports, if it says.
    pub(super) format: Option<i64>,
    /// The folders that lie over the pack's own in that format. A later one wins.
    pub(in crate::files) overlays: Vec<String>,
    /// Where each overlay is named that applies in none of the pack's formats.
    pub(super) unused: Vec<Span>,
}

impl Manifest {
    /// Its JSON is read as SNBT, as a tag's is. One that cannot be read says nothing.
    pub(in crate::files) fn parse(name: &str, bytes: &[u8]) -> Self {
        let file =
            text::decode(name, bytes).and_then(|it| snbt::parse(name, it.replace("\\/", "/")));
        file.map_or_else(|_| Self::default(), |file| Self::of(&file))
    }

    /// Whether its functions belong in `functions`, if it says.
    pub(super) fn has_plural_folders(&self) -> Option<bool> {
        self.format.map(|it| it < SINGULAR_FOLDERS)
    }

    fn of(file: &Value) -> Self {
        let supported =
            file.get("pack").and_then(|it| formats(it, &["supported_formats", "pack_format"]));
        let entries = file.get("overlays").map_or(&[][..], |it| it.list("entries")).iter();
        let overlays: Vec<_> =
            entries.filter_map(|it| it.get("directory").zip(formats(it, &["formats"]))).collect();
        let newest = overlays.iter().map(|it| *it.1.start()).fold(NEWEST_KNOWN, i64::max);
        let format = supported.as_ref().map(|it| newest.min(*it.end()).max(*it.start()));
        let applying = overlays.iter().filter(|it| it.1.contains(&format.unwrap_or(newest)));
        let is_unused = |range: &RangeInclusive<i64>| {
            supported
                .as_ref()
                .is_some_and(|it| range.start() > it.end() || range.end() < it.start())
        };
        Self {
            format,
            overlays: applying
                .filter_map(|it| it.0.as_str())
                .filter(|it| is_folder_name(it))
                .map(str::to_owned)
                .collect(),
            unused: overlays
                .iter()
                .filter(|it| is_unused(&it.1))
                .map(|it| it.0.span.clone())
                .collect(),
        }
    }
}

/// From `min_format` and `max_format`, or else from the first of the older keys that is there.
fn formats(owner: &Value, older: &[&str]) -> Option<RangeInclusive<i64>> {
    let major = |value: Option<&Value>| value?.one_or_many().first()?.as_integer();
    if let Some((min, max)) = major(owner.get("min_format")).zip(major(owner.get("max_format"))) {
        return Some(min..=max);
    }
    let range = older.iter().find_map(|key| owner.get(key))?;
    let ends = range.one_or_many();
    let (min, max) =
        (range.get("min_inclusive").or(ends.first()), range.get("max_inclusive").or(ends.last()));
    Some(major(min)?..=major(max)?)
}

/// The game allows no other, and so none leads out of the pack.
fn is_folder_name(name: &str) -> bool {
    !name.starts_with('.')
        && !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
