//! The edits that a form makes to any value, going by its [`Shape`].

use fsm_template::Value;

use super::draft::Draft;
use crate::form::{LIST, PLAIN, Shape, Typed, kind_of};
use crate::path::{Step, follow, join};

/// What a new text says until it is filled in.
const PLACEHOLDER: &str = "todo";

/// Filling in one of these keys of a transition clears the others. The schema does not say which exclude each other, and
/// `choose` is left alone, since its options would be lost.
const DESTINATIONS: [&str; 3] = ["to", "push", "pop"];

impl Draft<'_> {
    pub(super) fn fill(&mut self, path: &[Step], typed: &str) -> Result<(), String> {
        match (path, typed.trim().is_empty()) {
            // Removing it would move the next item under the pointer, on its way to something else.
            ([.., Step::Index(_)], true) => Err("an item cannot be empty, but ✕ removes it".into()),
            (_, true) => self.unset(path),
            (_, false) => {
                self.set(path, &self.literal(typed, &Shape::at(path)))?;
                self.unset_other_destinations(path)
            }
        }
    }

    fn unset_other_destinations(&mut self, path: &[Step]) -> Result<(), String> {
        let [owner @ .., key] = path else { return Ok(()) };
        let is_transition = matches!(owner, [.., list, Step::Index(_)] if list.is("transitions"));
        if !is_transition || !DESTINATIONS.iter().any(|it| key.is(it)) {
            return Ok(());
        }
        let mut others = DESTINATIONS.into_iter().filter(|it| !key.is(it));
        others.try_for_each(|it| self.unset(&join(owner, it)))
    }

    fn literal(&self, typed: &str, shape: &Shape) -> String {
        match Typed::of(typed, shape) {
            Typed::Literal => typed.trim().to_owned(),
            Typed::Items => {
                let item = shape.inside(&Step::Index(0));
                list(typed.split(',').map(|it| self.literal(it.trim(), &item)))
            }
            // What can also be a compound is a command or an expression, rather than a name.
            Typed::Text if shape.admits("object") && shape.words().is_empty() => self.quoted(typed),
            Typed::Text => self.name(typed),
        }
    }

    pub(super) fn add(&mut self, path: &[Step]) -> Result<(), String> {
        let shape = Shape::at(path);
        match follow(&self.template, path) {
            None => self.set(path, &self.first_value(&shape)),
            Some(value) if value.as_list().is_some() => self.insert(
                path,
                usize::MAX,
                &self.first_value(&shape.inside(&Step::Index(0))).into(),
            ),
            Some(_) => Err("that name is there already".into()),
        }
    }

    /// The least that fits.
    fn first_value(&self, shape: &Shape) -> String {
        if let Some(word) =
            shape.example().or_else(|| shape.words().first().copied().filter(|_| shape.is_word()))
        {
            self.name(word)
        } else if shape.admits("number") {
            shape.minimum().map_or(0.0, |least| least.max(1.0)).to_string()
        } else if shape.admits("boolean") {
            "true".into()
        } else if shape.admits("string") {
            self.literal(PLACEHOLDER, shape)
        } else if shape.admits("object") {
            let keys = shape.kinds().into_iter().take(1).chain(shape.required());
            self.compound(
                &keys
                    .map(|key| (key, self.first_value(&shape.inside(&key.into()))))
                    .collect::<Vec<_>>(),
            )
        } else {
            list([self.first_value(&shape.inside(&Step::Index(0)))])
        }
    }

    /// It keeps as much as still fits, so a `sequence` becomes a `selector` of the same nodes, and any node can be put in one.
    pub(super) fn switch(&mut self, path: &[Step], to: &str) -> Result<(), String> {
        let shape = Shape::at(path);
        let Some(old) = follow(&self.template, path) else {
            self.set(path, &self.first_value(&shape))?;
            return self.switch(path, to);
        };
        let (from, written) = (kind_of(old, &shape), self.written(old).to_owned());
        let inner = old.get(from).filter(|_| from != PLAIN);
        let is_alike =
            inner.is_some() && shape.inside(&from.into()).is_like(&shape.inside(&to.into()));
        match to {
            _ if to == from => Ok(()),
            LIST => self.set(path, &list([written])),
            _ if old.items().count() > 1 && holder(&shape, to).is_none() => {
                Err("that would lose items of this list, so change the kind of one of them".into())
            }
            PLAIN if shape.plain_kind().is_some() => self.unset(&join(path, from)),
            PLAIN => {
                let text = inner.into_iter().chain(old.items()).find(|it| it.as_str().is_some());
                let text =
                    text.map_or_else(|| self.first_value(&shape), |it| self.written(it).into());
                self.set(path, &text)
            }
            _ if !shape.kinds().contains(&to) => Err(format!("this cannot be `{to}`")),
            _ if is_alike => self.change_key(path, &shape, from, to),
            _ if old.as_compound().is_none()
                || holder(&shape, to).is_some_and(|it| old.get(it).is_none()) =>
            {
                let is_text = old.as_str().is_some();
                self.set(path, &self.around(&written, is_text, &shape, to))
            }
            _ => {
                self.set(&join(path, to), &self.first_value(&shape.inside(&to.into())))?;
                self.unset(&join(path, from))?;
                self.mend_keys(path, &shape, to)
            }
        }
    }

    fn change_key(
        &mut self,
        path: &[Step],
        shape: &Shape,
        from: &str,
        to: &str,
    ) -> Result<(), String> {
        let field = self.at(path)?.as_compound().and_then(|it| it.field(from));
        let range = field.map(|it| it.key_span.range()).unwrap_or_default();
        self.replace(vec![(range, self.key(to))])?;
        self.mend_keys(path, shape, to)
    }

    /// Adds the keys that a new kind needs, and removes those that only the old one had.
    fn mend_keys(&mut self, path: &[Step], shape: &Shape, kind: &str) -> Result<(), String> {
        for key in shape.companions(kind) {
            if self.at(path)?.get(key).is_none() {
                self.add(&join(path, key))?;
            }
        }
        let value = self.at(path)?;
        let keys = value.fields().map(|it| it.key.clone());
        let unfit: Vec<_> =
            keys.filter(|key| !shape.allows(key, |it| value.get(it).is_some())).collect();
        unfit.iter().try_for_each(|key| self.unset(&join(path, &**key)))
    }

    /// A compound of a kind, with the old value in it if there is a place for that.
    fn around(&self, old: &str, is_text: bool, shape: &Shape, kind: &str) -> String {
        let holder = holder(shape, kind);
        let field = |key| {
            let own = shape.inside(&Step::from(key));
            let takes_text = is_text && holder.is_none() && key == kind && !own.admits("number");
            let value = match own.admits("string") {
                true if holder == Some(key) || takes_text => old.to_owned(),
                false if holder == Some(key) => list([old.to_owned()]),
                _ => self.first_value(&own),
            };
            (key, value)
        };
        self.compound(
            &std::iter::once(kind)
                .chain(shape.companions(kind).map(|it| it as _))
                .map(field)
                .collect::<Vec<_>>(),
        )
    }

    fn written(&self, value: &Value) -> &str {
        &self.text()[value.span.range()]
    }
}

/// The key in which a kind holds a value of its own shape, or a list of those.
fn holder<'a>(shape: &Shape, kind: &'a str) -> Option<&'a str> {
    std::iter::once(kind).chain(shape.companions(kind).map(|it| it as _)).find(|&key| {
        let own = shape.inside(&key.into());
        [own.inside(&Step::Index(0)), own].iter().any(|it| it.kinds() == shape.kinds())
    })
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}
