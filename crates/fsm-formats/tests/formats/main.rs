//! Files, storage and exports.

#[cfg(feature = "csv")]
mod cells;
mod files;
mod game;
mod mermaid;
#[cfg(feature = "nbt")]
mod nbt;
mod pages;
mod storage;
mod support;
#[cfg(feature = "csv")]
mod tables;
