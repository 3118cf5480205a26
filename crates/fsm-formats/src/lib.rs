//! The ways into and out of a template's [`Value`](fsm_template::Value) besides SNBT: files of every
//! format, datapacks and command storage, the builder, and export.
//!
//! Games depend on `fsm-runtime`, which re-exports this in its `template` module.

pub mod bookshelf;
pub mod build;
mod embedded;
pub mod export;
pub mod files;
#[doc(hidden)]
pub mod import;
#[cfg(feature = "nbt")]
pub mod nbt;
mod schema;
mod storage;

#[doc(hidden)]
pub use self::embedded::read_embedded;
#[doc(hidden)]
pub use self::schema::schema;
pub use self::storage::{Address, AddressError, NbtPath, Storage, StorageError, StorageId};
