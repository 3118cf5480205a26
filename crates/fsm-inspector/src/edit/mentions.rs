//! Where a text names a state.

use std::collections::BTreeMap;
use std::ops::Range;

use fsm_template::Value;
use fsm_template::parts::write_out;

use super::draft::Draft;
use crate::path::{Step, follow, full_name, join, path_to, scope_of, states_of};

/// The keys whose values name states.
const REFERENCES: [&str; 5] = ["initial", "to", "push", "reset", "in"];

/// The keys under these are the user's own names, even one such as `to`. A part's states are its own.
const DECLARATIONS: [&str; 5] = ["vars", "params", "signals", "parts", "with"];

impl Draft<'_> {
    /// How each value that names the state at `path` changes with its name. That includes the arguments of parts, and
    /// names such as `Yard.Look`, in which either word may be meant.
    pub(super) fn renamed_mentions(
        &self,
        path: &[Step],
        old: &str,
        new: &str,
    ) -> Vec<(Range<usize>, String)> {
        let whole = self.document.parse(self.text()).0;
        let written_out = whole.as_ref().map(|it| write_out(it).template);
        let copies = written_out.iter().flat_map(|it| states_of(it)).map(|(_, state)| state);
        let is_copy = |it: &&Value| {
            it.get("name").and_then(|name| path_to(&self.template, &name.span))
                == Some(join(path, "name"))
        };
        let renaming = Renaming {
            old,
            new,
            full_names: copies.filter(is_copy).filter_map(full_name).collect(),
            has_part: follow(&self.template, path).is_some_and(|it| it.get("use").is_some()),
        };
        let own = follow(&self.template, scope_of(path)).into_iter();
        let changes = own.chain(written_out.as_deref()).flat_map(references).filter_map(|value| {
            let at = path_to(&self.template, &value.span)?;
            let written = follow(&self.template, &at)?;
            let text = match scope_of(&at) {
                scope if scope == scope_of(path) => renaming.apply(old, written.as_str()?),
                [] => {
                    renaming.full_names.iter().find_map(|it| renaming.apply(it, written.as_str()?))
                }
                _ => None,
            };
            Some((written.span.range().start, (written.span.range(), self.name(&text?))))
        });
        changes.collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
    /// What the template calls the state, once for each use of its part.
    full_names: Vec<String>,
    /// Whether the names of other states begin with its own.
    has_part: bool,
}

impl Renaming<'_> {
    /// What a text becomes, in a place where the state is called `name`.
    fn apply(&self, name: &str, text: &str) -> Option<String> {
        let rest = text
            .strip_prefix(name)
            .filter(|it| it.is_empty() || self.has_part && it.starts_with('.'))?;
        Some(format!("{}{}{rest}", name.strip_suffix(self.old)?, self.new))
    }
}

fn references(template: &Value) -> Vec<&Value> {
    let (mut found, mut open) = (Vec::new(), vec![template]);
    while let Some(value) = open.pop() {
        open.extend(value.items());
        for field in value.fields() {
            if REFERENCES.contains(&&*field.key) {
                found.extend(field.value.one_or_many());
            } else if !DECLARATIONS.contains(&&*field.key) {
                open.push(&field.value);
            }
        }
    }
    found
}
