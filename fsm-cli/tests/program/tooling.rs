//! `fsm check --watch`, `--format github` and `fsm completions`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fsm_formats::export;
use fsm_template::snbt;

use crate::sandbox::{LAMP, Running, Sandbox};

#[test]
fn watching_checks_again_after_each_kind_of_save() {
    let sandbox = Sandbox::with("lamp", LAMP).and("draft", "{");
    let mut command = sandbox.command(&["check", "--watch", "lamp"], "");
    let mut program = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(program.0.stderr.take().unwrap()).lines();
    let mut expect = |wanted: &str| assert!(lines.any(|line| line.unwrap().starts_with(wanted)));
    expect("lamp: ok");
    fs::rename(sandbox.path("draft"), sandbox.path("lamp")).unwrap();
    expect("lamp: 1 error");
    fs::remove_file(sandbox.path("lamp")).unwrap();
    expect("error: cannot read `lamp`");
    fs::write(sandbox.path("lamp"), LAMP).unwrap();
    expect("lamp: ok");
}

#[test]
fn what_cannot_be_watched_is_refused() {
    let watch = |file| Sandbox::empty().fsm(&["check", "--watch", file], "");
    assert_eq!(watch("-").stderr, "error: standard input cannot be watched\n");
    assert_eq!(watch("absent/lamp").code, 2);
}

#[test]
fn annotations_are_escaped() {
    let text = r#"{ initial: "100%\n::stop", states: [{ name: end, final: true, on_entre: x }] }"#;
    let sandbox = Sandbox::with("a,b%.snbt", text);
    let output = sandbox.fsm(&["check", "./a,b%.snbt", "--format", "github"], "");
    let wanted = r"::error file=a%2Cb%25.snbt,line=1,col=12,title=unknown-initial::no state is named `100%25\n::stop`
::error file=a%2Cb%25.snbt,line=1,col=63,title=unknown-key::a state has no key `on_entre`%0Ahelp: did you mean `on_enter`?
";
    assert_eq!((output.code, &*output.stdout), (1, wanted));
}

#[test]
fn an_annotation_of_binary_nbt_gives_the_path() {
    let text = "{ initial: x, states: [{ name: end, final: true }] }";
    let template = snbt::parse("test", text).unwrap();
    let sandbox = Sandbox::with("a.nbt", export::to_nbt(&template).unwrap());
    let wanted = "::error file=a.nbt,title=unknown-initial::no state is named `x`%0Aat initial\n";
    assert_eq!(sandbox.fsm(&["check", "a.nbt", "--format", "github"], "").stdout, wanted);
}

#[test]
fn every_shell_completes_the_commands_and_flags() {
    let sandbox = Sandbox::empty();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.fsm(&["completions", shell], "").stdout;
        assert!(script.contains("graph") && script.contains("watch"), "{shell}");
    }
    assert_eq!(sandbox.unheard(&["completions", "bash"], ""), Some(0));
}
