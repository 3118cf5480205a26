//! The inspector of `fsm`: a page that shows, steps and edits machines, and its server.
//!
//! It knows nothing of runtimes. Whoever owns machines implements [`Game`], or [`Sandbox`] for a
//! template that is only a file. Games use it through the feature `inspect` of `fsm-runtime`, and
//! nothing else here is stable.

mod api;
mod attachment;
mod chart;
mod detail;
mod document;
mod edit;
mod form;
mod live;
mod machine;
mod names;
mod options;
mod path;
mod server;

pub use self::api::{Playback, Sandbox};
pub use self::attachment::Attachment;
pub use self::detail::{Detail, Log};
pub use self::document::replace_file;
pub use self::live::{Change, Family, Game, Key, Recorder, STOPPED, Saved, Template};
pub use self::machine::Machine;
pub use self::options::Inspector;
pub use self::server::Server;
