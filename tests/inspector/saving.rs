//! Writing the file.

use std::fs;

use fsm_runtime::{Inspector, Runtime};
use serde_json::{Value as Json, json};

use crate::client::{Editor, NAME, while_ticking};

const LAMP: &str = "{\n  initial: a,\n  states: [\n    { name: a, final: true },\n  ],\n}\n";

impl Editor {
    fn open(&self) -> (String, Json) {
        let file = self.client.call(&json!({ "call": "open", "name": NAME })).unwrap();
        (file["text"].as_str().unwrap().into(), file["version"].clone())
    }

    fn save(&mut self, text: &str, version: &Json) -> Result<Json, String> {
        let request = json!({ "call": "save", "name": NAME, "text": text, "version": version });
        while_ticking(|| self.runtime.tick(&mut ()).unwrap(), || self.client.call(&request))
    }

    fn replace(&mut self, old: &str, new: &str) -> Result<Json, String> {
        let (text, version) = self.open();
        self.save(&text.replace(old, new), &version)
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}

#[test]
fn the_byte_order_mark_and_the_line_endings_are_kept() {
    let mixed = LAMP.replacen('\n', "\r\n", 2).replace("],\n", "],\r");
    let texts = [LAMP.replace('\n', "\r\n"), LAMP.replace('\n', "\r"), LAMP.trim().into(), mixed];
    for text in texts.iter().flat_map(|text| [text.clone(), format!("\u{feff}{text}")]) {
        let mut editor = Editor::new("a.snbt", &text);
        assert_eq!(editor.open().0.trim_end(), LAMP.trim_end());
        editor.replace("initial: a", "initial: 'a'").unwrap();
        assert_eq!(editor.on_disk(), text.replace("initial: a", "initial: 'a'"));
    }
}

#[test]
fn lines_between_two_edits_keep_their_endings() {
    let text = LAMP.replace("[\n", "[\r\n");
    let mut editor = Editor::new("a.snbt", &text);
    editor.replace(": a", ": b").unwrap();
    assert_eq!(editor.on_disk(), text.replace(": a", ": b"));
}

#[test]
fn a_file_that_has_changed_or_gone_is_left_so() {
    let mut editor = Editor::new("a.snbt", LAMP);
    let (text, version) = editor.open();
    fs::write(&editor.path, "theirs").unwrap();
    assert!(editor.save(&text, &version).unwrap_err().contains("has changed on disk"));
    assert_eq!(editor.on_disk(), "theirs");
    fs::remove_file(&editor.path).unwrap();
    assert!(editor.save(&text, &version).unwrap_err().contains("cannot read"));
    assert_eq!(fs::read_dir(&editor.folder).unwrap().count(), 0);
}

#[test]
fn a_file_is_only_made_again_if_it_is_gone() {
    let mut editor = Editor::new("a.snbt", "theirs");
    assert!(editor.save(LAMP, &Json::Null).unwrap_err().contains("has changed on disk"));
    fs::remove_file(&editor.path).unwrap();
    editor.save(LAMP, &Json::Null).unwrap();
    assert_eq!(editor.on_disk(), LAMP);
}

#[test]
fn a_text_that_the_game_refuses_is_saved_all_the_same() {
    let mut editor = Editor::new("a.snbt", LAMP);
    let saved = editor.replace("initial: a", "initial: b").unwrap();
    assert!(saved["refusal"].as_str().unwrap().contains("`b`"), "{saved}");
    assert!(editor.on_disk().contains("initial: b"));
    assert_eq!(editor.save(LAMP, &saved["version"]).unwrap()["refusal"], Json::Null);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let mut editor = Editor::new("a.snbt", LAMP);
    let mut permissions = fs::metadata(&editor.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&editor.path, permissions).unwrap();
    assert!(editor.replace(": a", ": b").unwrap_err().contains("is read-only"));
    assert_eq!(editor.on_disk(), LAMP);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let Editor { folder, path: real, .. } = Editor::new("real.snbt", LAMP);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.snbt", folder.path().join("link.snbt")).unwrap();
    let mut editor = Editor::within(folder, "link.snbt");
    editor.replace(": a", ": b").unwrap();
    assert!(editor.path.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), LAMP.replace(": a", ": b"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(&editor.folder).unwrap().count(), 2);
}

#[test]
fn a_game_is_told_of_a_file_that_cannot_be_edited() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("a.csv", vec![], "SNBT and JSON"),
        ("a.snbt", vec![0xff], "UTF-8"),
        ("a.json", vec![b' '; 3 << 20], "2 MiB"),
    ];
    for (name, bytes, reason) in cases {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        let refusal = Runtime::<()>::new().inspect_with(Inspector::default().editing(NAME, path));
        assert!(refusal.unwrap_err().to_string().contains(reason));
    }
}
