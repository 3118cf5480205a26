//! A folder of files to run the program in.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use serde_json::Value;
use tempfile::TempDir;

/// It has variables of each type, and every key that goes with them.
pub(crate) const GUNNER: &str = include_str!("gunner.snbt");

pub(crate) const LAMP: &str = r#"{ initial: off, on_cancel: "say bye", states: [
    { name: off, transitions: [{ on: flip, to: on }] },
    { name: on, on_enter: "say lit", transitions: [{ after: 3, when: "is dark", to: out }] },
    { name: out, final: true },
] }"#;

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Output {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::empty().and(name, contents)
    }

    pub(crate) fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &[&str], stdin: &str) -> Command {
        let input = self.0.path().join("stdin");
        fs::write(&input, stdin).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(File::open(input).unwrap());
        command
    }

    pub(crate) fn fsm(&self, arguments: &[&str], stdin: &str) -> Output {
        let output = self.command(arguments, stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap();
        Output { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// What `fsm run` prints last for a script that is a JSON list. It must take every line.
    pub(crate) fn replay(&self, source: &[&str], script: &Value) -> Value {
        let lines: Vec<_> = script.as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let arguments = [&["run", "--script", "-", "--format", "json"], source].concat();
        let played = self.fsm(&arguments, &lines.join("\n"));
        assert!(played.code < 2 && !played.stderr.contains("no condition"), "{}", played.stderr);
        played.json().pop().unwrap()
    }

    /// The exit status when nobody reads the output.
    pub(crate) fn unheard(&self, arguments: &[&str], stdin: &str) -> Option<i32> {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = self.command(arguments, stdin);
        command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap().code()
    }
}

impl Output {
    pub(crate) fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A program that would run on, and is killed with the test.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
