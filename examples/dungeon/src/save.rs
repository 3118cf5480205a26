//! The save file: the machines' snapshot beside the world.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use fsm_runtime::save::Snapshot;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::world::World;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Save {
    pub(crate) machines: Snapshot,
    pub(crate) world: World,
}

impl Save {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let save: Self = serde_json::from_slice(&fs::read(path)?)?;
        ensure!(save.world.is_in_bounds(), "something in it is outside the level");
        Ok(save)
    }

    /// Replaces the file only once the new one is complete, so a failure keeps the last save.
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}
