//! Function files: their lines, and what their `data` commands leave in storage.

mod command;
mod evaluate;
mod line;
mod not_on_load;
mod store;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

pub(super) use self::evaluate::Evaluator;
#[doc(hidden)]
pub use self::line::Line;
pub(super) use self::line::split_lines;

/// The functions and function tags of a datapack. It is cheap to clone.
///
/// Wherever an id is taken, its namespace defaults to `minecraft`.
#[derive(Clone, Debug, Default)]
pub struct Functions(Arc<Library>);

#[derive(Debug, Default)]
pub(super) struct Library {
    pub(super) functions: BTreeMap<String, Function>,
    /// Both a tag's own id and those of the tags among its entries start with `#`.
    pub(super) tags: HashMap<String, Vec<String>>,
}

/// One function file.
#[derive(Debug)]
pub struct Function {
    pub(super) id: String,
    pub(super) lines: Vec<Line>,
}

impl Function {
    /// The id, such as `my_pack:fsm/load`. A lone file outside a pack is `minecraft:<its stem>`.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The commands, without blank lines and comments.
    #[must_use]
    #[doc(hidden)]
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }
}

impl Functions {
    /// Whether both have the same commands and tags, wherever those are written.
    #[must_use]
    #[doc(hidden)]
    pub fn runs_like(&self, other: &Self) -> bool {
        fn commands(all: &Functions) -> impl Iterator<Item = (&str, Vec<(bool, &str)>)> {
            all.iter().map(|it| {
                (it.id(), it.lines.iter().map(|line| (line.is_macro(), line.text())).collect())
            })
        }
        self.0.tags == other.0.tags && commands(self).eq(commands(other))
    }

    /// The function with this id.
    #[must_use]
    pub fn get(&self, id: &str) -> Option<&Function> {
        self.0.functions.get(&full_id(id))
    }

    /// Every function, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Function> {
        self.0.functions.values()
    }

    /// Whether there are no functions.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.functions.is_empty()
    }

    /// The ids of the functions in a tag, given with or without its `#`: in order, through nested
    /// tags, and each once. Some may belong to other packs.
    #[must_use]
    pub fn tag(&self, id: &str) -> Option<Vec<&str>> {
        let id = full_id(&format!("#{}", id.trim_start_matches('#')));
        self.0.tags.contains_key(&id).then(|| self.expand(&id).0)
    }

    /// What `function TARGET` runs, where the target is `ns:id` or `#ns:tag`, as far as it is here.
    #[must_use]
    #[doc(hidden)]
    pub fn resolve(&self, target: &str) -> Vec<&Function> {
        self.resolve_counting(target).0
    }

    /// Also gives the number of tag entries that were visited.
    fn resolve_counting(&self, target: &str) -> (Vec<&Function>, usize) {
        if !target.starts_with('#') {
            return (Vec::from_iter(self.get(target)), 0);
        }
        let (ids, visits) = self.expand(&full_id(target));
        (ids.into_iter().filter_map(|id| self.0.functions.get(id)).collect(), visits)
    }

    fn expand(&self, tag: &str) -> (Vec<&str>, usize) {
        let entries = |tag: &str| self.0.tags.get(tag).into_iter().flatten().rev();
        let mut pending: Vec<_> = entries(tag).collect();
        let (mut ids, mut seen, mut visits) = (Vec::new(), HashSet::from([tag]), 0);
        while let Some(entry) = pending.pop() {
            visits += 1;
            match seen.insert(entry) {
                true if entry.starts_with('#') => pending.extend(entries(entry)),
                true => ids.push(entry.as_str()),
                false => {}
            }
        }
        (ids, visits)
    }
}

impl Library {
    pub(super) fn share(self) -> Functions {
        Functions(Arc::new(self))
    }
}

/// The id of a function or a `#` tag, with its namespace.
pub(super) fn full_id(id: &str) -> String {
    let (hash, id) = id.strip_prefix('#').map_or(("", id), |id| ("#", id));
    let (namespace, path) = id.split_once(':').unwrap_or(("", id));
    format!("{hash}{}:{path}", if namespace.is_empty() { "minecraft" } else { namespace })
}
