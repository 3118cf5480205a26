//! The file that makes a folder a datapack.

/// The file that makes a folder a datapack.
pub(crate) const MANIFEST: &str = "pack.mcmeta";
