//! The functions and the function tags of a datapack.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fsm_template::sort::Arrange;

use super::line::Line;

/// The functions and function tags of a datapack. It is cheap to clone.
///
/// Wherever an id is taken, its namespace defaults to `minecraft`.
#[derive(Clone, Debug, Default)]
pub struct Functions(Arc<Library>);

#[derive(Debug, Default)]
struct Library {
    /// In the order of their ids.
    functions: Vec<Function>,
    tags: Tags,
}

/// The entries of each tag. Both a tag's own id and those of the tags among its entries start with `#`.
pub(in crate::files) type Tags = HashMap<String, Vec<String>>;

/// One function file.
#[derive(Debug)]
pub struct Function {
    pub(in crate::files) id: String,
    pub(in crate::files) lines: Vec<Line>,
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

    fn runs_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Line, &Line)| a.is_macro() == b.is_macro() && a.text() == b.text();
        self.id == other.id
            && self.lines.len() == other.lines.len()
            && self.lines.iter().zip(&other.lines).all(is_same)
    }
}

impl Functions {
    /// No two of the functions have one id.
    pub(in crate::files) fn new(mut functions: Vec<Function>, tags: Tags) -> Self {
        functions.arrange_by(|a, b| a.id.cmp(&b.id));
        Self(Arc::new(Library { functions, tags }))
    }

    /// Whether both have the same commands and tags, wherever those are written.
    #[must_use]
    #[doc(hidden)]
    pub fn runs_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (&*self.0, &*other.0);
        ours.tags == theirs.tags
            && ours.functions.len() == theirs.functions.len()
            && ours.functions.iter().zip(&theirs.functions).all(|(a, b)| a.runs_like(b))
    }

    /// The function with this id.
    #[must_use]
    pub fn get(&self, id: &str) -> Option<&Function> {
        self.find(&full_id(id))
    }

    /// Every function, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = &Function> {
        self.0.functions.iter()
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

    pub(in crate::files) fn tags(&self) -> &Tags {
        &self.0.tags
    }

    /// Whether any function is in this namespace.
    pub(in crate::files) fn has_namespace(&self, namespace: &str) -> bool {
        let prefix = format!("{namespace}:");
        self.first_from(&prefix).is_some_and(|it| it.id.starts_with(&prefix))
    }

    /// The function with an id that has its namespace.
    pub(in crate::files) fn find(&self, id: &str) -> Option<&Function> {
        self.first_from(id).filter(|it| it.id == id)
    }

    fn first_from(&self, id: &str) -> Option<&Function> {
        self.0.functions.get(self.0.functions.partition_point(|it| it.id.as_str() < id))
    }

    /// As [`resolve`](Self::resolve), and the number of tag entries that were visited.
    pub(super) fn resolve_counting(&self, target: &str) -> (Vec<&Function>, usize) {
        if !target.starts_with('#') {
            return (Vec::from_iter(self.get(target)), 0);
        }
        let (ids, visits) = self.expand(&full_id(target));
        (ids.iter().filter_map(|id| self.find(id)).collect(), visits)
    }

    fn expand(&self, tag: &str) -> (Vec<&str>, usize) {
        let entries = |tag: &str| self.0.tags.get(tag).map_or(&[][..], Vec::as_slice).iter().rev();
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

/// The id of a function or a `#` tag, with its namespace.
pub(in crate::files) fn full_id(id: &str) -> String {
    let (hash, id) = id.strip_prefix('#').map_or(("", id), |id| ("#", id));
    let (namespace, path) = id.split_once(':').unwrap_or(("", id));
    format!("{hash}{}:{path}", if namespace.is_empty() { "minecraft" } else { namespace })
}
