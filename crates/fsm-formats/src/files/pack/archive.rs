//! Zipped datapacks. Their entries are only ever read into memory.

use std::fmt::Display;
use std::io::Cursor;

use fsm_template::sort::Arrange;
use fsm_template::text::{check_size, whole_input};
use fsm_template::{Diagnostic, Rule};
use zip::ZipArchive;

use super::{Entry, MANIFEST, Manifest, Packs};
use crate::files::disk::read_capped;

pub(super) fn read(name: &str, bytes: &[u8], packs: &mut Packs) -> Result<(), Diagnostic> {
    check_size(name, bytes.len())?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| damaged(name, &it))?;
    packs.budget.list_files(archive.len()).map_err(|limit| limit.at(&whole_input(name)))?;
    // Some Windows tools separate folders with backslashes.
    let paths: Vec<_> =
        archive.file_names_raw().map(|it| String::from_utf8_lossy(it).replace('\\', "/")).collect();
    let roots = roots(name, &paths)?;
    if let [root] = roots[..]
        && !root.is_empty()
    {
        let message = format!("the game ignores this zip, because the pack is inside `{root}`");
        packs.warn(&whole_input(name), &message, "zip what is in that folder, not the folder");
    }
    packs.are_unrelated |= roots.len() > 1;
    let name_of = |&index: &usize| format!("{name}/{}", paths[index]);
    let mut bytes_of = |index| {
        let file = archive.by_index(index).map_err(|it| damaged(&name_of(&index), &it))?;
        // The sizes that a zip declares may be false, so what comes out is capped instead.
        read_capped(file).map_err(|it| damaged(&name_of(&index), &it))
    };
    let mut order: Vec<_> = (0..paths.len()).rev().collect();
    order.arrange_by(|&a, &b| paths[a].cmp(&paths[b]));
    for root in roots {
        let from_root = &order[order.partition_point(|&index| paths[index].as_str() < root)..];
        let inside = from_root
            .iter()
            .map_while(|&index| Some((paths[index].strip_prefix(root)?.to_owned(), index)));
        let manifest = match inside.clone().find(|(path, _)| path.eq_ignore_ascii_case(MANIFEST)) {
            Some((_, index)) => packs.manifest(&name_of(&index), &bytes_of(index)?)?,
            None => Manifest::default(),
        };
        for (entry, index) in packs.select(&manifest, inside, name_of) {
            packs.add(entry, &name_of(&index), &bytes_of(index)?)?;
        }
    }
    Ok(())
}

/// The folder of each pack in the zip: empty, or ending in `/`.
fn roots<'a>(name: &str, paths: &'a [String]) -> Result<Vec<&'a str>, Diagnostic> {
    let mut roots: Vec<_> = paths.iter().filter_map(|path| folder_of_manifest(path)).collect();
    roots.arrange();
    roots.dedup_by(|inner, outer| inner.starts_with(*outer));
    let (message, help) = match roots[..] {
        [_, ..] => return Ok(roots),
        [] if paths.iter().any(|path| Entry::at(path).is_some()) => return Ok(vec![""]),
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
