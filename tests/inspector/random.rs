//! Random edits to random texts, against the model.

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;
use fsm_runtime::template::{Value, files};
use serde_json::{Value as Json, json};

use crate::client::{Editor, NAME};
use crate::generate;
use crate::layout::Layout;
use crate::model::{self, at, items, list};

const TEXTS: u64 = 120;
const EDITS: usize = 6;

#[test]
fn an_edit_changes_what_the_model_does_and_nothing_else() {
    let editors = ["lamp.snbt", "lamp.json"].map(|file| Editor::new(file, ""));
    for seed in 0..TEXTS {
        let mut rng = Rng::with_seed(seed);
        let mut layout = Layout::new(&mut rng);
        let template = generate::template(&mut rng);
        let mut text = layout.print(&stored(&mut rng, template));
        let editor = &editors[usize::from(layout.is_json)];
        for round in 0..EDITS {
            let before = parse(editor, &text);
            let (mut expected, name) = (before.clone(), generate::name(&mut rng, 10 + round));
            let (edit, is_made) = edit(&mut rng, &mut expected, &name);
            let result = editor.edit(&text, &edit);
            let story =
                format!("seed {seed}: {edit}\n{text}\n{}", result.as_ref().unwrap_or_else(|it| it));
            assert_eq!(result.is_ok(), is_made, "{story}");
            let Ok(new) = result else { continue };
            assert!(parse(editor, &new) == expected, "{story}\nexpected {expected}");
            assert_eq!(lost_note(&text, &new, &removed(&before, &expected)), None, "{story}");
            assert_eq!(outside(editor, &new), outside(editor, &text), "{story}");
            assert!(
                !layout.is_strict_json() || serde_json::from_str::<Json>(&new).is_ok(),
                "{story}"
            );
            assert!(
                !layout.is_continued || new.lines().rev().skip(1).all(|it| it.ends_with('\\')),
                "{story}"
            );
            text = new;
        }
    }
}

/// On its own, beside another, or in a command storage file.
fn stored(rng: &mut Rng, template: Json) -> Json {
    match rng.u8(..6) {
        0 => json!({ "other": template, "lamp": template }),
        1 => json!({ "DataVersion": 1, "data": { "contents": { "fsm": { "lamp": template } } } }),
        _ => template,
    }
}

fn parse(editor: &Editor, text: &str) -> Value {
    let contents = files::parse(editor.path.to_string_lossy(), text.as_bytes()).unwrap();
    contents.template(Some(&NAME.parse().unwrap())).or_else(|_| contents.template(None)).unwrap()
}

fn outside<'a>(editor: &Editor, text: &'a str) -> [&'a str; 2] {
    let Range { start, end } = parse(editor, text).span.range();
    [&text[..start], &text[end..]]
}

/// Makes an edit in the model. Gives its request, and whether that is to be granted.
fn edit(rng: &mut Rng, template: &mut Value, name: &str) -> (Json, bool) {
    let paths = model::paths(template);
    let (state, other) = (rng.usize(..paths.len()), rng.usize(..paths.len()));
    let (path, other_name) = (&paths[state], model::name(at(template, &paths[other])));
    let target = other_name.clone();
    let (kind, is_made) = match rng.u8(..12) {
        0 => {
            model::adopt(at(template, &paths[other]), model::compound(&[("name", name)]));
            ("add_state", Some(()))
        }
        1 => (
            "rename",
            model::name(at(template, path)).map(|old| model::rename(template, &old, name)),
        ),
        2 | 3 => ("nest", model::nest(template, path, &paths[other])),
        4 | 5 => ("delete_state", model::delete(template, path)),
        6 if target.is_some() => {
            let new = other_name.map(|to| model::compound(&[("on", "go"), ("to", &to)]));
            ("add_transition", new.map(|new| items(at(template, path), "transitions").push(new)))
        }
        7..=9 => return edit_transition(rng, at(template, path), path),
        _ => return edit_field(rng, at(template, path), path),
    };
    let (path, parent) = (written(path, &[]), written(&paths[other], &[]));
    let path = if kind == "add_state" { &parent } else { &path };
    let edit = json!({ "kind": kind, "path": path, "parent": parent, "to": target, "name": name, "signal": "go" });
    (edit, is_made.is_some())
}

/// The path of a state as the page gives it, and then more steps.
fn written(state: &[usize], rest: &[Json]) -> Json {
    state.iter().flat_map(|index| [json!("states"), json!(index)]).chain(rest.to_vec()).collect()
}

fn edit_transition(rng: &mut Rng, owner: &mut Value, state: &[usize]) -> (Json, bool) {
    let count = list(owner, "transitions").len();
    if count == 0 {
        return (
            json!({ "kind": "remove", "path": written(state, &[json!("transitions"), json!(0)]) }),
            false,
        );
    }
    let (item, to, transitions) =
        (rng.usize(..count), rng.usize(..count), items(owner, "transitions"));
    let mut path = vec![json!("transitions"), json!(item)];
    let kind = match rng.u8(..3) {
        0 => {
            transitions.remove(item);
            "remove"
        }
        1 => {
            let moved = transitions.remove(item);
            transitions.insert(to, moved);
            "move"
        }
        _ => {
            model::set(&mut transitions[item], "priority", Some(9.into()));
            path.push(json!("priority"));
            "set"
        }
    };
    (json!({ "kind": kind, "path": written(state, &path), "to": to, "value": "9" }), true)
}

fn edit_field(rng: &mut Rng, owner: &mut Value, state: &[usize]) -> (Json, bool) {
    let cases = [
        (if state.is_empty() { "endless" } else { "final" }, "true", Some(true.into())),
        (if state.is_empty() { "on_cancel" } else { "on_exit" }, "true", Some("true".into())),
        ("on_exit", r#"["a", "b"]"#, Some(vec!["a".into(), "b".into()].into())),
        ("on_enter", r#"say "é" \ it's # 1"#, Some(r#"say "é" \ it's # 1"#.into())),
        ("on_enter", "", None),
        ("transitions", " ", None),
    ];
    let (key, value, meaning) = rng.choice(cases).unwrap();
    model::set(owner, key, meaning);
    (json!({ "kind": "set", "path": written(state, &[json!(key)]), "value": value }), true)
}

fn members(value: &Value) -> Vec<Range<usize>> {
    let items = value.as_list().into_iter().flatten().map(|item| (&item.span, item));
    let fields = value.as_compound().into_iter().flatten().map(|it| (&it.key_span, &it.value));
    let each = |(first, value): (&fsm_runtime::template::Span, &Value)| {
        std::iter::once(first.range().start..value.span.range().end).chain(members(value))
    };
    items.chain(fields).flat_map(each).collect()
}

fn removed(before: &Value, after: &Value) -> Vec<Range<usize>> {
    let kept: HashSet<_> = members(after).into_iter().collect();
    members(before).into_iter().filter(|member| !kept.contains(member)).collect()
}

/// A comment may only go with a member that it is in, right above, or at the end of the line of.
fn lost_note<'a>(old: &'a str, new: &str, removed: &[Range<usize>]) -> Option<&'a str> {
    let is_comment =
        |line: &str| line.trim_start().starts_with(['#', '/']) || line.trim().is_empty();
    let owns = |member: &Range<usize>, at: usize| match (
        old.get(at..member.start),
        old.get(member.end..at),
    ) {
        (Some(between), _) => between.contains('\n') && between.lines().skip(1).all(is_comment),
        (_, Some(between)) => !between.contains('\n'),
        _ => true,
    };
    let marks: Vec<_> = old.match_indices('¶').map(|(at, _)| at).collect();
    let notes = marks.chunks(2).map(|pair| (pair[0], &old[pair[0]..pair[1] + '¶'.len_utf8()]));
    let mut lost = notes.filter(|(_, note)| new.matches(note).count() != 1);
    lost.find(|&(at, _)| !removed.iter().any(|member| owns(member, at))).map(|(_, note)| note)
}
