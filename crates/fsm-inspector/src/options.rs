//! How an inspector is set up.

use std::io;
use std::path::{Path, PathBuf};

use fsm_formats::Address;
use fsm_template::Value;

use crate::api::{Api, Subject};
use crate::document::Document;
use crate::names::canonical;
use crate::{Attachment, Sandbox, Server};

/// Where the inspector listens, and which files it may edit.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Inspector {
    port: u16,
    files: Vec<(String, PathBuf)>,
}

impl Inspector {
    /// Listens on this port of the loopback address, in place of any that is free.
    pub fn port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Lets the page edit the SNBT or JSON file that a template was loaded from. Saving it reloads the
    /// template. No other file is ever written.
    pub fn editing(mut self, template: &str, path: impl Into<PathBuf>) -> Self {
        self.files.push((canonical(template), path.into()));
        self
    }

    /// Serves a game, which has to [`serve`](Attachment::serve) the page's questions on each tick.
    ///
    /// # Errors
    ///
    /// If the server cannot start.
    pub fn attach(self) -> io::Result<Attachment> {
        let documents = self.files.into_iter().map(|(name, path)| {
            let document = Document::new(&path, name.parse().ok()).map_err(|why| {
                io::Error::new(
                    io::ErrorKind::InvalidInput,
                    format!("cannot edit `{}`: {why}", path.display()),
                )
            });
            Ok((name, document?))
        });
        let documents = documents.collect::<io::Result<_>>()?;
        Attachment::new(|link| Server::start(self.port, Api(Subject::Game { link, documents })))
    }

    /// Serves one template, which is `value` unless the file at `path` can be edited. With neither there
    /// is nothing to serve.
    #[doc(hidden)]
    pub fn open(
        self,
        path: &Path,
        uses: Option<Address>,
        value: Option<Value>,
        sandbox: Box<dyn Sandbox>,
    ) -> io::Result<Option<Server>> {
        let (title, document) = (path.display().to_string(), Document::new(path, uses));
        if document.is_err() && value.is_none() {
            return Ok(None);
        }
        Server::start(self.port, Api(Subject::File { title, document, value, sandbox })).map(Some)
    }
}
