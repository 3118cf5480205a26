//! Reading a file that a template follows.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fsm_formats::files::{Contents, Functions, ReadError};
use fsm_machine::Reload;
use fsm_template::{Diagnostics, Value};

use super::reloaded::Reloaded;
use crate::error::Error;

/// What a `LiveTemplate` shares with the runtime that it reloads, for as long as it is there.
#[derive(Debug)]
pub(crate) struct FollowedFile {
    pub(super) uses: String,
    pub(super) path: PathBuf,
    pub(super) reload: Reload,
    /// The real paths of all that was last read for it.
    pub(super) sources: BTreeSet<PathBuf>,
    /// What a reload together with another did, until that has been told.
    pub(super) report: Option<Reloaded>,
    /// The template that such a reload gave it, until its own watcher has noticed that edit.
    pub(super) taken: Option<Value>,
    /// The id of the version that the runtime was last given.
    pub(super) version: Option<u64>,
}

/// A template as its file has it now.
pub(super) struct Edit {
    pub(super) uses: String,
    pub(super) reload: Reload,
    pub(super) template: Value,
    pub(super) functions: Functions,
    pub(super) warnings: Diagnostics,
}

pub(super) fn lock(file: &Mutex<FollowedFile>) -> MutexGuard<'_, FollowedFile> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FollowedFile {
    /// Whether the runtime, which has this version now, has gone back to before its last reload. It says so once.
    pub(super) fn is_undone(&mut self, now: Option<u64>) -> bool {
        self.version.take_if(|given| now.is_some_and(|now| now < *given)).is_some()
    }

    pub(super) fn edit<E>(&mut self, read: Result<Contents, ReadError>) -> Result<Edit, Error<E>> {
        let (uses, reload) = (self.uses.clone(), self.reload.clone());
        let invalid = |diagnostics| Error::InvalidTemplate { uses: uses.clone(), diagnostics };
        let contents = read.map_err(|error| match error {
            ReadError::Invalid(problem) => invalid(problem.into()),
            unreadable @ ReadError::Io { .. } => {
                Error::TemplateNotFound { uses: uses.clone(), reason: unreadable.to_string() }
            }
        })?;
        let address = uses.parse().ok().filter(|it| !contents.storage().get_all(it).is_empty());
        let template =
            contents.template(address.as_ref()).map_err(|problem| invalid(problem.into()))?;
        let warnings = contents.diagnostics_for(address.as_ref());
        if warnings.prevents_start() {
            return Err(invalid(warnings));
        }
        self.sources = contents.paths().iter().filter_map(|it| it.canonicalize().ok()).collect();
        Ok(Edit { uses, reload, template, functions: contents.functions().clone(), warnings })
    }
}
