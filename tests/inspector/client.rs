//! What a browser does, for a server that the test has started.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;

use fsm_runtime::{Inspector, Runtime};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

pub(crate) const NAME: &str = "game:fsm lamp";

pub(crate) struct Client {
    pub(crate) host: String,
    pub(crate) token: String,
}

impl Client {
    pub(crate) fn new(url: &str) -> Self {
        let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.into(), token: path.trim_end_matches('/').into() }
    }

    pub(crate) fn port(&self) -> u16 {
        self.host.split_once(':').unwrap().1.parse().unwrap()
    }

    /// A server that refuses may hang up before it has read everything.
    pub(crate) fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        _ = stream.write_all(request.as_bytes());
        stream
    }

    /// The status and the body.
    pub(crate) fn exchange(&self, request: &str) -> (u16, String) {
        let mut reply = Vec::new();
        _ = self.send(request).read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    pub(crate) fn post(&self, body: &str) -> String {
        let (Self { host, token }, length) = (self, body.len());
        format!(
            "POST /{token}/api HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    }

    /// The answer, or the reason for a refusal. The test fails if the server has panicked.
    pub(crate) fn call(&self, request: &Json) -> Result<Json, String> {
        match self.exchange(&self.post(&request.to_string())) {
            (200, body) => Ok(serde_json::from_str(&body).unwrap()),
            (422, reason) => Err(reason),
            other => panic!("{other:?} for {request}"),
        }
    }
}

/// A file that a game lets the page edit. The game does not tick.
pub(crate) struct Editor {
    pub(crate) client: Client,
    pub(crate) path: PathBuf,
    pub(crate) runtime: Runtime<()>,
    pub(crate) folder: TempDir,
}

impl Editor {
    pub(crate) fn new(file: &str, contents: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(file), contents).unwrap();
        Self::within(folder, file)
    }

    pub(crate) fn within(folder: TempDir, file: &str) -> Self {
        let (path, mut runtime) = (folder.path().join(file), Runtime::new());
        let url = runtime.inspect_with(Inspector::default().editing(NAME, &path)).unwrap();
        Self { client: Client::new(&url), path, runtime, folder }
    }

    pub(crate) fn edit(&self, text: &str, edit: &Json) -> Result<String, String> {
        let request = json!({ "call": "edit", "name": NAME, "text": text, "edit": edit });
        self.client.call(&request).map(|text| text.as_str().unwrap().to_owned())
    }

    pub(crate) fn form(&self, text: &str, path: &Json) -> Json {
        self.client
            .call(&json!({ "call": "form", "name": NAME, "text": text, "path": path }))
            .unwrap()
    }

    pub(crate) fn chart(&self, text: &str) -> Json {
        self.client.call(&json!({ "call": "chart", "name": NAME, "text": text })).unwrap()
    }
}

/// Does something that the game has to answer, with a tick every so often.
pub(crate) fn while_ticking<T: Send>(mut tick: impl FnMut(), work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let worker = scope.spawn(work);
        while !worker.is_finished() {
            tick();
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        worker.join().unwrap()
    })
}
