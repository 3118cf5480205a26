//! What each edit means, on values in place of text. `None` is a refusal.

use fsm_runtime::template::{Compound, Data, Field, Value};

pub(crate) fn list<'a>(owner: &'a Value, key: &str) -> &'a [Value] {
    owner.get(key).and_then(Value::as_list).unwrap_or_default()
}

fn fields(owner: &mut Value) -> &mut Compound {
    let Data::Compound(fields) = &mut owner.data else { panic!("not a compound") };
    fields
}

pub(crate) fn set(owner: &mut Value, key: &str, value: Option<Value>) {
    match value {
        Some(value) => fields(owner).insert(Field::new(key, value)),
        None => _ = fields(owner).remove(key),
    }
}

/// The list is made if it is not there.
pub(crate) fn items<'a>(owner: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
    if owner.get(key).is_none() {
        set(owner, key, Some(Vec::new().into()));
    }
    let Data::List(items) = &mut fields(owner).get_mut(key).unwrap().data else { panic!() };
    items
}

pub(crate) fn compound(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|&(key, text)| Field::new(key, text)).collect::<Compound>().into()
}

/// The way down to each state, by id.
pub(crate) fn paths(state: &Value) -> Vec<Vec<usize>> {
    let below = list(state, "states").iter().enumerate().flat_map(|(index, child)| {
        paths(child).into_iter().map(move |path| [vec![index], path].concat())
    });
    std::iter::once(Vec::new()).chain(below).collect()
}

pub(crate) fn at<'a>(template: &'a mut Value, path: &[usize]) -> &'a mut Value {
    path.iter().fold(template, |state, &index| &mut items(state, "states")[index])
}

pub(crate) fn name(state: &Value) -> Option<String> {
    state.get("name")?.as_str().map(str::to_owned)
}

fn names_in(state: &Value) -> Vec<String> {
    name(state).into_iter().chain(list(state, "states").iter().flat_map(names_in)).collect()
}

fn is_among(value: &Value, names: &[String]) -> bool {
    names.iter().any(|name| value.as_str() == Some(name))
}

pub(crate) fn adopt(parent: &mut Value, child: Value) {
    if parent.get("initial").is_none() && parent.get("parallel").is_none() {
        set(parent, "initial", name(&child).map(Value::from));
    }
    items(parent, "states").push(child);
}

/// No other text of a generated template is a state's name.
pub(crate) fn rename(value: &mut Value, old: &str, new: &str) {
    match &mut value.data {
        Data::String(text) if text == old => new.clone_into(text),
        Data::List(items) => items.iter_mut().for_each(|item| rename(item, old, new)),
        Data::Compound(fields) => {
            for key in fields.iter().map(|field| field.key.clone()).collect::<Vec<_>>() {
                rename(fields.get_mut(&key).unwrap(), old, new);
            }
        }
        _ => {}
    }
}

fn take(template: &mut Value, path: &[usize]) -> Option<Value> {
    let (&index, above) = path.split_last()?;
    let parent = at(template, above);
    let state = items(parent, "states").remove(index);
    if list(parent, "states").is_empty() {
        above.first()?;
        for key in ["states", "initial", "parallel"] {
            set(parent, key, None);
        }
    }
    Some(state)
}

pub(crate) fn nest(template: &mut Value, path: &[usize], parent: &[usize]) -> Option<()> {
    let wanted = name(at(template, parent));
    let state = take(template, path).filter(|_| !parent.starts_with(path))?;
    let parent = paths(template).into_iter().find(|it| name(at(template, it)) == wanted)?;
    let moved = names_in(&state);
    adopt(at(template, &parent), state);
    mend_defaults(template, &moved);
    Some(())
}

pub(crate) fn delete(template: &mut Value, path: &[usize]) -> Option<()> {
    let gone = names_in(&take(template, path)?);
    for path in paths(template) {
        let state = at(template, &path);
        if state.get("transitions").is_some() {
            items(state, "transitions").retain_mut(|way| survives(way, &gone));
        }
    }
    mend_defaults(template, &gone);
    Some(())
}

/// Takes names out of a key's list, and tells whether any is left, there or in place of a list.
fn keeps_some(owner: &mut Value, key: &str, gone: &[String]) -> bool {
    match owner.get(key) {
        Some(value) if value.as_list().is_none() => !is_among(value, gone),
        Some(_) if list(owner, key).iter().all(|it| is_among(it, gone)) => false,
        Some(_) => {
            items(owner, key).retain(|it| !is_among(it, gone));
            true
        }
        None => true,
    }
}

fn survives(way: &mut Value, gone: &[String]) -> bool {
    if !keeps_some(way, "reset", gone) {
        set(way, "reset", None);
    }
    if way.get("choose").is_some() {
        items(way, "choose").retain_mut(|option| survives(option, gone));
        return !list(way, "choose").is_empty();
    }
    keeps_some(way, "to", gone) && keeps_some(way, "push", gone)
}

fn mend_defaults(template: &mut Value, moved: &[String]) {
    for path in paths(template) {
        let is_history = at(template, &path).get("history").is_some();
        let scope = at(template, &path[..path.len() - usize::from(is_history)]);
        let reach: Vec<_> = list(scope, "states").iter().flat_map(names_in).collect();
        let lost: Vec<_> = moved.iter().filter(|it| !reach.contains(it)).cloned().collect();
        let state = at(template, &path);
        if !keeps_some(state, "initial", &lost) {
            let first = list(state, "states").iter().find(|it| it.get("history").is_none());
            set(state, "initial", first.and_then(name).map(Value::from));
        }
    }
}
