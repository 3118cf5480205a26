//! The inspector of `fsm`: a page that shows, steps and edits machines, and its server.
//!
//! It knows nothing of runtimes. Whoever owns machines implements [`Game`], or [`Sandbox`] for a
//! template that is only a file. Games use it through the feature `inspect` of `fsm-runtime`, and
//! nothing else here is stable.

mod api;
mod chart;
mod document;
mod edit;
mod line_endings;
mod live;
mod names;
mod options;
mod replace;
mod server;

pub use self::api::{Rehearsal, Sandbox};
pub use self::live::{
    Attachment, Detail, Game, Key, Log, Machine, Recorder, STOPPED, Saved, Template,
};
pub use self::options::Inspector;
pub use self::replace::replace_file;
pub use self::server::Server;
