//! Command storage as the game saves it.

use std::path::Path;

use fsm_template::{Compound, Data, Diagnostic, Field, Rule, Value};

use crate::storage::{Storage, StorageId};

/// The game saves `command_storage_<namespace>.dat`, or `data/<namespace>/command_storage.dat`.
pub(in crate::files) fn namespace_in(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_str()?.to_ascii_lowercase();
    let namespace = match stem.strip_prefix("command_storage")? {
        "" => {
            let folder = path.parent()?;
            let outer = folder.parent()?.file_name()?;
            folder.file_name().filter(|_| outer.eq_ignore_ascii_case("data"))?.to_str()?
        }
        rest => rest.strip_prefix('_')?,
    };
    format!("{namespace}:id").parse::<StorageId>().is_ok().then(|| namespace.to_owned())
}

/// The roots by name, if this is a command storage file.
pub(in crate::files) fn contents_mut(file: &mut Value) -> Option<&mut Compound> {
    compound_at(compound_mut(file)?, "data").and_then(|data| compound_at(data, "contents"))
}

fn compound_at<'a>(parent: &'a mut Compound, key: &str) -> Option<&'a mut Compound> {
    compound_mut(parent.get_mut(key)?)
}

fn compound_mut(value: &mut Value) -> Option<&mut Compound> {
    match &mut value.data {
        Data::Compound(compound) => Some(compound),
        _ => None,
    }
}

/// Whether every entry can be the root of a storage id.
pub(in crate::files) fn is_storage(contents: &Compound) -> bool {
    contents.iter().all(|field| id_of(field, "minecraft").is_ok())
}

/// Moves the roots into `storage`.
pub(in crate::files) fn unpack(
    contents: Compound,
    namespace: &str,
    storage: &mut Storage,
) -> Result<(), Diagnostic> {
    for field in contents {
        storage.set_root(id_of(&field, namespace)?, field.value);
    }
    Ok(())
}

fn id_of(Field { key, value, .. }: &Field, namespace: &str) -> Result<StorageId, Diagnostic> {
    let id = format!("{namespace}:{key}").parse().ok().filter(|_| value.as_compound().is_some());
    id.ok_or_else(|| {
        Diagnostic::new(Rule::Syntax, &value.span, "this is not a storage id with a compound")
    })
}

/// Undoes [`unpack`].
pub(in crate::files) fn repack(envelope: &Value, storage: &Storage) -> Value {
    let mut file = envelope.clone();
    if let Some(contents) = contents_mut(&mut file) {
        *contents = storage.roots().map(|(id, root)| Field::new(id.name(), root.clone())).collect();
    }
    file
}
