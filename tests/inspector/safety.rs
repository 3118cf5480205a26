//! What the server refuses.

use std::fs;

use serde_json::json;

use crate::client::{Client, Editor, NAME};

const START: &str = r#"{ "call": "start" }"#;

fn get(client: &Client, path: &str) -> u16 {
    let host = &client.host;
    client.exchange(&format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")).0
}

fn with_header(client: &Client, header: &str) -> u16 {
    client.exchange(&client.post(START).replacen("\r\n", &format!("\r\n{header}\r\n"), 1)).0
}

#[test]
fn every_request_needs_the_whole_token() {
    let [editor, other] = [(); 2].map(|()| Editor::new("a.snbt", ""));
    let (client, token) = (&editor.client, &editor.client.token);
    assert!(client.host.starts_with("127.0.0.1:"));
    assert_eq!(get(client, &format!("/{token}/")), 200);
    for wrong in ["", &token[..31], &format!("{token}0"), &other.client.token] {
        assert_eq!(get(client, &format!("/{wrong}/")), 403);
        assert_eq!(client.exchange(&client.post(START).replace(token, wrong)).0, 403);
    }
    assert_eq!([get(client, "/"), get(client, "/main.js")], [403; 2]);
    assert!(!format!("{:?}", editor.runtime).contains(token));
}

#[test]
fn the_host_has_to_be_its_own() {
    let editor = Editor::new("a.snbt", "");
    let (client, port) = (&editor.client, editor.client.port());
    let status = |host: &str| client.exchange(&client.post(START).replace(&client.host, host)).0;
    assert_eq!(status(&format!("localhost:{port}")), 200);
    for host in ["", "localhost", &format!("site.test:{port}"), &format!("localhost.test:{port}")] {
        assert_eq!(status(host), 403, "{host}");
    }
    assert_eq!(with_header(client, "Host: site.test"), 403);
}

#[test]
fn an_origin_has_to_be_its_own() {
    let editor = Editor::new("a.snbt", "");
    let (client, host) = (&editor.client, &editor.client.host);
    assert_eq!(with_header(client, &format!("Origin: http://{host}")), 200);
    for origin in ["null", "http://site.test", "http://127.0.0.1", &format!("http://{host}.test")] {
        assert_eq!(with_header(client, &format!("Origin: {origin}")), 403, "{origin}");
    }
}

#[test]
fn a_request_is_capped() {
    let editor = Editor::new("a.snbt", "");
    let (client, size) = (&editor.client, (4 << 20) + 1);
    assert_eq!(with_header(client, &format!("Cookie: {}", "a".repeat(40 << 10))), 431);
    let head = |header: &str| client.post("").replace("Content-Length: 0", header);
    assert_eq!(client.exchange(&head(&format!("Content-Length: {size}"))).0, 413);
    let chunked = format!("{}{size:x}\r\n{}", head("Transfer-Encoding: chunked"), " ".repeat(size));
    assert_eq!(client.exchange(&chunked).0, 413);
}

#[test]
fn only_the_page_and_its_call_are_served() {
    let editor = Editor::new("a.snbt", "");
    let client = &editor.client;
    for path in ["a.snbt", "../Cargo.toml", "page/main.js", "api"] {
        assert_eq!(get(client, &format!("/{}/{path}", client.token)), 404, "{path}");
    }
    assert_eq!(client.exchange(&client.post(START).replace("POST", "PUT")).0, 405);
    for body in ["", "{", r#"{ "call": "other" }"#, r#"{ "call": "save" }"#, &"[".repeat(10_000)] {
        assert_eq!(client.exchange(&client.post(body)).0, 422);
    }
}

#[test]
fn only_a_file_that_the_game_has_named_is_written() {
    let editor = Editor::new("a.snbt", "");
    let version = &editor.client.call(&json!({ "call": "open", "name": NAME })).unwrap()["version"];
    let other = editor.folder.path().join("b.snbt");
    for name in ["", "game:fsm other", editor.path.to_str().unwrap(), other.to_str().unwrap()] {
        let request = json!({ "call": "save", "name": name, "text": "{}", "version": version });
        assert!(editor.client.call(&request).unwrap_err().contains("named no file"));
    }
    assert_eq!(fs::read_to_string(&editor.path).unwrap(), "");
    assert!(!other.exists());
}
