//! Finding the templates in a parsed file.

use std::fmt::Display;
use std::path::Path;

use fsm_template::{Address, Diagnostic, Diagnostics, Field, Rule, Storage, StorageId, Value};

use super::Found;

type Failure = Box<dyn std::error::Error>;

/// The template at `uses`, or else all of them. A file in which nothing looks like a template is
/// taken for a broken one.
pub(super) fn templates(
    root: Value,
    path: &Path,
    uses: Option<&Address>,
) -> Result<Vec<Found>, Diagnostic> {
    let is_template = ["initial", "states"].iter().any(|key| root.get(key).is_some());
    let mut found = Vec::new();
    if root.as_compound().is_some() && (uses.is_some() || !is_template) {
        let unknown = |cause: &dyn Display| {
            Diagnostic::new(Rule::UnknownTemplate, &root.span, cause.to_string())
        };
        found = search(&root, path, uses).map_err(|cause| unknown(&cause))?;
    }
    if found.is_empty() {
        found.push(Found { address: None, value: root, diagnostics: Diagnostics::default() });
    }
    Ok(found)
}

fn search(root: &Value, path: &Path, uses: Option<&Address>) -> Result<Vec<Found>, Failure> {
    let storage = storage(root, path, uses.map(Address::id))?;
    let addresses = uses.map_or_else(|| storage.templates(), |uses| vec![uses.clone()]);
    let fetch = |address| {
        let value = storage.get(&address)?.into_owned();
        Ok(Found { address: Some(address), value, diagnostics: Diagnostics::default() })
    };
    addresses.into_iter().map(fetch).collect()
}

/// A command storage file has ids of its own. Any other file is the root of the id that is wanted.
fn storage(root: &Value, path: &Path, wanted: Option<&StorageId>) -> Result<Storage, Failure> {
    let id = wanted.cloned().map_or_else(|| "minecraft:file".parse(), Ok)?;
    let mut storage = Storage::default();
    if let Some(contents) = root.get("data").and_then(|data| data.get("contents")?.as_compound()) {
        let namespace = namespace_in(path).unwrap_or(id.namespace());
        for Field { key, value, .. } in contents {
            storage
                .set(&format!("{namespace}:{key}").parse::<StorageId>()?.into(), value.clone())?;
        }
    } else {
        storage.set(&id.into(), root.clone())?;
    }
    Ok(storage)
}

/// The game saves `command_storage_<namespace>.dat`, or `data/<namespace>/command_storage.dat`.
fn namespace_in(path: &Path) -> Option<&str> {
    let namespace = match path.file_stem()?.to_str()?.strip_prefix("command_storage")? {
        "" => path
            .parent()
            .filter(|it| it.with_file_name("").ends_with("data"))?
            .file_name()?
            .to_str()?,
        rest => rest.strip_prefix('_')?,
    };
    format!("{namespace}:id").parse::<StorageId>().is_ok().then_some(namespace)
}

/// Gives each warning to the template that it lies in, and returns the others.
pub(super) fn hand_out(warnings: Diagnostics, templates: &mut [Found]) -> Diagnostics {
    let mut outside = Diagnostics::default();
    for warning in warnings {
        let at = warning.span.range().start;
        let owner = templates.iter_mut().find(|found| found.value.span.range().contains(&at));
        owner.map_or(&mut outside, |found| &mut found.diagnostics).push(warning);
    }
    outside
}
