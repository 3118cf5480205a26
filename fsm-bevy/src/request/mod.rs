//! Carrying out what hooks ask, as a `Runtime` does.

pub(crate) mod charts;
pub(crate) mod jobs;
pub(crate) mod names;
pub(crate) mod outbox;
