//! The calls of the inspector's page, made to a game that runs frames while they wait.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use fsm_bevy::prelude::*;
use serde_json::{Value, json};

use crate::game::Game;

pub(crate) struct Page {
    pub(crate) game: Game,
}

/// A template's id and a machine's.
pub(crate) type Key = (Value, Value);

fn post(url: &str, body: &str) -> Result<Value, String> {
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
    let head = format!("Host: {host}\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream
        .write_all(format!("POST /{path}api HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())
        .unwrap();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    if head.starts_with("HTTP/1.1 200") {
        Ok(serde_json::from_str(body).unwrap())
    } else {
        Err(body.into())
    }
}

impl Page {
    /// It pauses the game, so that tests decide when it ticks.
    pub(crate) fn open(game: Game) -> Self {
        let mut page = Self { game };
        page.order("pause");
        page
    }

    pub(crate) fn call(&mut self, request: &Value) -> Result<Value, String> {
        let url = self.game.world().resource::<Inspection>().url().to_owned();
        thread::scope(|scope| {
            let answer = scope.spawn(|| post(&url, &request.to_string()));
            while !answer.is_finished() {
                self.game.tick(1);
                thread::sleep(Duration::from_millis(1));
            }
            answer.join().unwrap()
        })
    }

    pub(crate) fn order(&mut self, order: &str) {
        self.call(&json!({ "call": "order", "order": order })).unwrap();
    }

    pub(crate) fn step(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.order("step"));
    }

    pub(crate) fn emit(
        &mut self,
        (template, machine): &Key,
        signal: &str,
    ) -> Result<Value, String> {
        self.call(&json!({ "call": "order", "order": "emit", "machine": { "template": template, "machine": machine }, "signal": signal, "fields": {} }))
    }

    pub(crate) fn cancel(&mut self, (template, machine): &Key) -> Result<Value, String> {
        self.call(&json!({ "call": "order", "order": "cancel", "machine": { "template": template, "machine": machine } }))
    }

    pub(crate) fn look(&mut self, (template, machine): &Key) -> Value {
        let filter =
            (!template.is_null()).then(|| json!({ "template": template, "text": "", "skip": 0 }));
        let machine =
            (!machine.is_null()).then(|| json!({ "template": template, "machine": machine }));
        self.call(&json!({ "call": "look", "filter": filter, "machine": machine })).unwrap()
    }

    pub(crate) fn break_on(&mut self, template: &str, state: &str) {
        let order = json!({ "call": "order", "order": "break", "template": template, "state": state, "is_set": true });
        self.call(&order).unwrap();
    }

    /// Each a name and a number of machines.
    pub(crate) fn templates(&mut self) -> Value {
        let sight = self.look(&Key::default());
        sight["templates"].as_array().unwrap().iter().map(|it| json!([it[1], it[2]])).collect()
    }

    /// The first machine of the latest version of a template.
    pub(crate) fn find(&mut self, name: &str) -> Key {
        let sight = self.look(&Key::default());
        let template =
            &sight["templates"].as_array().unwrap().iter().rfind(|it| it[1] == name).unwrap()[0];
        let sight = self.look(&(template.clone(), Value::Null));
        (template.clone(), sight["census"]["rows"][0]["key"]["machine"].clone())
    }

    /// Gives the game's refusal, or null.
    pub(crate) fn save(&mut self, name: &str, text: &str) -> Value {
        self.save_renamed(name, text, &[])
    }

    pub(crate) fn save_renamed(&mut self, name: &str, text: &str, renames: &[[&str; 2]]) -> Value {
        let opened = self.call(&json!({ "call": "open", "name": name })).unwrap();
        let save = json!({
            "call": "save", "name": name, "text": text, "version": opened["version"], "renames": renames,
        });
        self.call(&save).unwrap()["refusal"].take()
    }
}
