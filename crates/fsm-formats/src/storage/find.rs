//! Searches for templates, and for what a wrong address was meant to be.

use std::borrow::Cow;

use fsm_template::parts::{is_library, is_variant};
use fsm_template::{Suggester, Value};

use super::address::{Address, StorageId};
use super::error::StorageError;
use super::path::{Items, NbtPath, Node};
use super::{Storage, select};

/// Templates by address, and the number of steps that the search took.
#[derive(Default)]
pub(crate) struct Search<'a> {
    pub(crate) found: Vec<(Address, &'a Value)>,
    pub(crate) steps: usize,
}

impl Storage {
    pub(crate) fn template_values(&self) -> Vec<(Address, &Value)> {
        let mut search = Search::default();
        for (id, root) in self.roots() {
            collect_templates(id, root, &mut Vec::new(), &mut search);
        }
        search.found
    }

    /// The templates that an edit at `address` may touch. It follows the plain keys that start the
    /// address, until they end or meet a template.
    pub(crate) fn templates_near(&self, address: &Address) -> Search<'_> {
        let (mut search, mut path) = (Search::default(), Vec::new());
        let Some(mut value) = self.root(address.id()) else { return search };
        for key in address.path().leading_keys().0 {
            if looks_like_template(value) {
                break;
            }
            let Some(child) = value.get(&key) else { return search };
            value = child;
            path.push(Node::Key(key));
        }
        collect_templates(address.id(), value, &mut path, &mut search);
        search
    }

    /// The error suggests an address like `wrong` that matches something.
    pub(super) fn not_found(&self, wrong: &Address) -> StorageError {
        let nearest = respell(self, wrong).or_else(|| misplaced_template(self, wrong));
        StorageError::NotFound { address: wrong.clone(), nearest }
    }
}

/// Adds the templates at or below `value`, which is at `path`.
fn collect_templates<'a>(
    id: &StorageId,
    value: &'a Value,
    path: &mut Vec<Node>,
    search: &mut Search<'a>,
) {
    search.steps += 1;
    // Bookshelf keeps its running machines here.
    if id.as_str() == "bs:data" && matches!(&path[..], [Node::Key(key), ..] if key == "fsm") {
        return;
    }
    if looks_like_template(value) {
        return search.found.push((Address::new(id.clone(), NbtPath::from_nodes(path)), value));
    }
    // Parts have states too.
    if is_library(value) {
        return;
    }
    let items = (0..).zip(value.items());
    let items = items.map(|(index, item)| (Node::Items(Items::At(index)), item));
    let fields = value.fields();
    for (node, child) in items.chain(fields.map(|it| (Node::Key(it.key.clone()), &it.value))) {
        path.push(node);
        collect_templates(id, child, path, search);
        path.pop();
    }
}

fn looks_like_template(value: &Value) -> bool {
    is_variant(value)
        || value.get("states").is_some_and(|states| {
            let mut states = states.items();
            value.get("initial").is_some() || states.any(|state| state.get("name").is_some())
        })
}

/// Corrects the id, and then each key that is missing.
fn respell(storage: &Storage, wrong: &Address) -> Option<Address> {
    let mut suggester = Suggester::default();
    let (id, root) = storage.root(wrong.id()).map(|root| (wrong.id(), root)).or_else(|| {
        let ids = storage.roots().map(|(id, _)| id.as_str());
        let nearest = suggester.nearest(wrong.id().as_str(), ids)?;
        storage.roots().find(|(id, _)| id.as_str() == nearest)
    })?;
    let mut nodes = wrong.path().nodes();
    let mut values = vec![Cow::Borrowed(root)];
    for node in &mut nodes {
        if let Node::Key(key) = node
            && values.iter().all(|value| value.get(key).is_none())
        {
            let fields = values.iter().flat_map(|value| value.fields());
            *key = suggester.nearest(key, fields.map(|field| field.key.as_str()))?.to_owned();
        }
        values = select::step(&values, node);
    }
    (!values.is_empty()).then(|| Address::new(id.clone(), NbtPath::from_nodes(&nodes)))
}

/// A template whose last name is like the last in `wrong`, wherever it is, or else the only one.
fn misplaced_template(storage: &Storage, wrong: &Address) -> Option<Address> {
    let templates = storage.templates();
    if let [only] = templates.as_slice() {
        return Some(only.clone());
    }
    let names: Vec<_> = templates.iter().map(last_name).collect();
    let name = Suggester::default().nearest(&last_name(wrong), names.iter().map(String::as_str))?;
    templates.into_iter().zip(&names).find_map(|(address, it)| (it == name).then_some(address))
}

fn last_name(address: &Address) -> String {
    let key = address.path().nodes().into_iter().rev().find_map(|node| match node {
        Node::Key(key) => Some(key),
        _ => None,
    });
    key.unwrap_or_else(|| address.id().name().to_owned())
}
