//! What the page can ask. The server keeps nothing for it: each question brings its draft or its script.

use std::collections::BTreeMap;

use fsm_template::{Diagnostics, Value};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Detail;
use crate::chart::{Chart, folded_picture};
use crate::document::Document;
use crate::edit::{Edit, net_renames};
use crate::form::{Field, form};
use crate::live::{Id, Link, Order, Query, Saved};
use crate::path::{Path, Step};

/// Runs a template with no game around it.
pub trait Sandbox: Send + Sync {
    /// Starts a machine, and plays the lines of a script as `fsm run` does.
    ///
    /// # Errors
    ///
    /// If the template cannot start, or a line is bad.
    fn play(&self, template: &Value, script: &[String]) -> Result<Playback, String>;
}

/// Where a script has led.
#[derive(Debug, Serialize)]
pub struct Playback {
    /// The ticks so far.
    pub tick: u64,
    /// The machine.
    pub machine: Detail,
    /// The last commands that ran, each with its tick.
    pub commands: Vec<(u64, String)>,
}

pub(crate) enum Subject {
    /// The error says why it cannot be edited.
    File {
        title: String,
        document: Result<Document, String>,
        value: Option<Value>,
        sandbox: Box<dyn Sandbox>,
    },
    /// The documents go by the names of their templates.
    Game { link: Link, documents: BTreeMap<String, Document> },
}

/// A template: the draft of a document if there is a text, and otherwise the one that is running.
#[derive(Deserialize)]
struct Which {
    #[serde(default)]
    name: String,
    template: Option<Id>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Save {
    name: String,
    text: String,
    /// That of the file which it is to replace, unless the file is gone.
    version: Option<String>,
    #[serde(default)]
    renames: Renames,
}

/// Every renaming that the game has yet to hear of, in order, whether or not it was undone.
type Renames = Vec<(String, String)>;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Start,
    Open(Which),
    Chart(Which),
    Fold {
        of: Which,
        states: Vec<String>,
    },
    Form {
        name: String,
        text: String,
        path: Path,
    },
    Play {
        of: Which,
        script: Vec<String>,
    },
    Edit {
        name: String,
        text: String,
        edit: Edit,
    },
    Save(Save),
    SaveCopy {
        name: String,
        text: String,
    },
    /// Whether a template that is running is the one in its file.
    Compare(Which),
    /// Moves the game onto the one in its file.
    Reload {
        name: String,
        renames: Renames,
    },
    Look(Query),
    Order(Order),
}

pub(crate) struct Api(pub(crate) Subject);

impl Api {
    /// The answer as JSON, or why there is none.
    pub(crate) fn call(&self, request: &[u8]) -> Result<String, String> {
        match serde_json::from_slice(request).map_err(|why| format!("this is no request: {why}"))? {
            Call::Start => print(&match &self.0 {
                Subject::File { title, .. } => json!({ "mode": "file", "title": title }),
                Subject::Game { .. } => json!({ "mode": "game", "title": program_name() }),
            }),
            Call::Open(which) => print(&self.open(&which)?),
            Call::Chart(which) => print(&Chart::new(self.read(&which)?)),
            Call::Fold { of, states } => {
                print(&self.read(&of)?.0.and_then(|it| folded_picture(&it, &states)))
            }
            Call::Form { name, text, path } => print(&self.form(&name, &text, &path)?),
            Call::Play { of, script } => print(&self.play(&of, &script)?),
            Call::Edit { name, text, edit } => print(&edit.apply(self.document(&name)?, text)?),
            Call::Save(save) => print(&self.save(save)?),
            Call::SaveCopy { name, text } => print(&self.document(&name)?.write_copy(&text)?),
            Call::Compare(which) => {
                let document = self.document(&which.name)?;
                print(&(document.parse(&document.read()?.0).0 == Some(self.running(&which)?)))
            }
            Call::Reload { name, renames } => {
                let (text, _) = self.document(&name)?.read()?;
                print(&self.reload(name, &text, &renames)?)
            }
            Call::Look(query) => {
                print(&self.link()?.ask(move |session, game| session.look(game, query))?)
            }
            Call::Order(order) => {
                print(&self.link()?.ask(move |session, game| session.obey(game, order))??)
            }
        }
    }

    fn open(&self, which: &Which) -> Result<serde_json::Value, String> {
        Ok(match self.document(&which.name) {
            Ok(document) if document.is_gone() => json!({ "file": document.name, "is_gone": true }),
            Ok(document) => {
                let (text, version) = document.read()?;
                json!({ "file": document.name, "text": text, "version": version })
            }
            Err(reason) => {
                json!({ "text": format!("{:#}", self.running(which)?), "locked": reason })
            }
        })
    }

    fn form(&self, name: &str, text: &str, path: &[Step]) -> Result<Option<Vec<Field>>, String> {
        Ok(self.document(name)?.parse_as_written(text).0.and_then(|it| form(&it, path)))
    }

    fn read(&self, which: &Which) -> Result<(Option<Value>, Diagnostics), String> {
        match &which.text {
            Some(text) => Ok(self.document(&which.name)?.parse(text)),
            None => Ok((Some(self.running(which)?), Diagnostics::default())),
        }
    }

    fn running(&self, which: &Which) -> Result<Value, String> {
        let found = match (&self.0, which.template) {
            (Subject::File { value, .. }, _) => value.clone(),
            (Subject::Game { link, .. }, Some(Id(id))) => {
                link.ask(move |_, game| game.source(id))?
            }
            (Subject::Game { .. }, None) => None,
        };
        found.ok_or_else(|| "that template is no longer there".into())
    }

    fn play(&self, which: &Which, script: &[String]) -> Result<Playback, String> {
        let Subject::File { sandbox, .. } = &self.0 else {
            return Err("a game plays itself".into());
        };
        sandbox.play(&self.read(which)?.0.ok_or("the text does not parse")?, script)
    }

    /// What has been written stays written, whatever the game makes of it.
    fn save(
        &self,
        Save { name, text, version, renames }: Save,
    ) -> Result<serde_json::Value, String> {
        let version = self.document(&name)?.write(&text, version.as_deref())?;
        let refusal = self.link().ok().and_then(|_| self.reload(name, &text, &renames).err());
        Ok(json!({ "version": version, "refusal": refusal }))
    }

    fn reload(&self, name: String, text: &str, renames: &Renames) -> Result<(), String> {
        let (template, problems) = self.document(&name)?.parse(text);
        let template = template.ok_or_else(|| problems.to_string())?;
        let saved = Saved { name, renames: net_renames(renames, &template), template };
        self.link()?.ask(move |session, game| session.reload(game, &saved))?
    }

    fn document(&self, name: &str) -> Result<&Document, String> {
        match &self.0 {
            Subject::File { document, .. } => document.as_ref().map_err(Clone::clone),
            Subject::Game { documents, .. } => documents
                .get(&crate::names::canonical(name))
                .ok_or_else(|| "the game has named no file for this template".into()),
        }
    }

    fn link(&self) -> Result<&Link, String> {
        match &self.0 {
            Subject::Game { link, .. } => Ok(link),
            Subject::File { .. } => Err("no game is attached".into()),
        }
    }
}

fn print(answer: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(answer).map_err(|why| why.to_string())
}

fn program_name() -> Option<String> {
    Some(std::env::current_exe().ok()?.file_stem()?.to_string_lossy().into_owned())
}
