//! Zipped datapacks. Their entries are only ever read into memory.

use std::fmt::Display;
use std::io::Cursor;

use fsm_template::sort::Arrange;
use fsm_template::text::{check_size, whole_input};
use fsm_template::{Diagnostic, Rule};
use zip::ZipArchive;

use super::{Entry, MANIFEST, Packs};
use crate::files::read_capped;

pub(super) fn read(name: &str, bytes: &[u8], packs: &mut Packs) -> Result<(), Diagnostic> {
    check_size(name, bytes.len())?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| damaged(name, &it))?;
    packs.budget.list_files(archive.len()).map_err(|limit| limit.at(&whole_input(name)))?;
    // Some Windows tools separate folders with backslashes.
    let paths: Vec<_> =
        archive.file_names_raw().map(|it| String::from_utf8_lossy(it).replace('\\', "/")).collect();
    let root = root(name, &paths)?;
    if !root.is_empty() {
        let message = format!("the game ignores this zip, because the pack is inside `{root}`");
        packs.warn(&whole_input(name), &message, "zip what is in that folder, not the folder");
    }
    let inside = paths
        .iter()
        .enumerate()
        .filter_map(|(index, path)| Some((path.strip_prefix(root)?.to_owned(), index)));
    for (entry, index) in Packs::select(inside) {
        let name = format!("{name}/{}", paths[index]);
        let file = archive.by_index(index).map_err(|it| damaged(&name, &it))?;
        // The sizes that a zip declares may be false, so what comes out is capped instead.
        let bytes = read_capped(file).map_err(|it| damaged(&name, &it))?;
        packs.add(entry, &name, &bytes)?;
    }
    Ok(())
}

/// The pack's folder in the zip: empty, or ending in `/`.
fn root<'a>(name: &str, paths: &'a [String]) -> Result<&'a str, Diagnostic> {
    let depth = |folder: &str| folder.matches('/').count();
    let mut roots: Vec<_> = paths.iter().filter_map(|path| folder_of_manifest(path)).collect();
    roots.arrange_by_key(|root| (depth(root), *root));
    roots.dedup();
    let (message, help) = match roots[..] {
        [first, second, ..] if depth(first) == depth(second) => (
            format!("this zip holds several datapacks, such as `{first}` and `{second}`"),
            "unpack it, and name the folder",
        ),
        [root, ..] => return Ok(root),
        [] if paths.iter().any(|path| Entry::at(path).is_some()) => return Ok(""),
        [] if paths.iter().any(|path| path == "xl/workbook.xml" || path == "content.xml") => {
            ("this is a spreadsheet's own file".into(), "save the sheet as CSV")
        }
        [] => {
            (format!("this zip has no `{MANIFEST}`, so it is no datapack"), "zip the pack's files")
        }
    };
    Err(Diagnostic::new(Rule::Syntax, &whole_input(name), message).with_help(help))
}

fn folder_of_manifest(path: &str) -> Option<&str> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    file.eq_ignore_ascii_case(MANIFEST).then_some(folder)
}

fn damaged(name: &str, cause: &dyn Display) -> Diagnostic {
    let message = format!("the zip file is truncated, damaged or encrypted: {cause}");
    Diagnostic::new(Rule::Syntax, &whole_input(name), message)
}
