//! `pack.mcmeta`: the version of the game that a pack is read for, and its overlays.

use std::ops::RangeInclusive;

use fsm_template::{Diagnostic, Span, Value, snbt, text};

/// A major and a minor version.
type Format = (i64, i64);

/// The data pack format of Minecraft 26.1. A pack that promises to work for ever is read as that would read it.
const NEWEST_KNOWN: Format = (101, 1);

/// From this format on, the folders are called `function` and not `functions`.
const SINGULAR_FOLDERS: i64 = 45;

#[derive(Default)]
pub(super) struct Manifest {
    /// The newest that the pack supports, if it says.
    pub(super) format: Option<i64>,
    /// The folders that lie over the pack's own in that format. A later one wins.
    pub(super) overlays: Vec<String>,
    /// Where each overlay is named that applies in none of the pack's formats.
    pub(super) unused: Vec<Span>,
}

impl Manifest {
    /// Its JSON is read as SNBT, as a tag's is.
    pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        snbt::parse(name, text::decode(name, bytes)?.replace("\\/", "/"))
            .map(|file| Self::of(&file))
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
        let newest = overlays.iter().map(|it| *it.1.start()).fold(NEWEST_KNOWN, Ord::max);
        let format = supported.as_ref().map(|it| newest.min(*it.end()).max(*it.start()));
        let applying = overlays.iter().filter(|it| it.1.contains(&format.unwrap_or(newest)));
        let is_unused = |range: &RangeInclusive<Format>| {
            supported
                .as_ref()
                .is_some_and(|it| range.start() > it.end() || range.end() < it.start())
        };
        Self {
            format: format.map(|(major, _)| major),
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
fn formats(owner: &Value, older: &[&str]) -> Option<RangeInclusive<Format>> {
    let between =
        |min: Option<&Value>, max: Option<&Value>| Some(format(min?, 0)?..=format(max?, i64::MAX)?);
    between(owner.get("min_format"), owner.get("max_format")).or_else(|| {
        let range = older.iter().find_map(|key| owner.get(key))?;
        let ends = range.one_or_many();
        between(
            range.get("min_inclusive").or(ends.first()),
            range.get("max_inclusive").or(ends.last()),
        )
    })
}

/// `94` or `[94, 1]`.
fn format(value: &Value, default_minor: i64) -> Option<Format> {
    let mut numbers = value.one_or_many().iter().map(Value::as_integer);
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(default_minor)))
}

/// The game allows no other, and so none leads out of the pack.
fn is_folder_name(name: &str) -> bool {
    !name.starts_with('.')
        && !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
