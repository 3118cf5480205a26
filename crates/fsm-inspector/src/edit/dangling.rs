//! What has to go from transitions when states have gone.

use std::collections::HashSet;
use std::ops::Range;

use fsm_template::Value;

use crate::path::states_of;

/// A list or a compound, and where one of its members starts.
pub(super) type Member = (Range<usize>, usize);

pub(super) struct Gone(pub(super) HashSet<String>);

impl Gone {
    /// A target, an option of a `choose` or a `reset`, or the whole transition if it leads nowhere else.
    pub(super) fn first_mention(&self, template: &Value) -> Option<Member> {
        states_of(template).into_iter().find_map(|(_, state)| self.among(state.get("transitions")?))
    }

    pub(super) fn has(&self, name: &Value) -> bool {
        name.as_str().is_some_and(|name| self.0.contains(name))
    }

    /// Of transitions, or of options.
    fn among(&self, list: &Value) -> Option<Member> {
        let each = |way| if self.is_void(way) { Some(member(list, way)) } else { self.inside(way) };
        list.as_list()?.iter().find_map(each)
    }

    fn inside(&self, way: &Value) -> Option<Member> {
        let reset = way.as_compound()?.field("reset").filter(|it| self.has_all(&it.value));
        let reset = reset.map(|field| (way.span.range(), field.key_span.range().start));
        let listed =
            |key| Some(member(way.get(key)?, way.list(key).iter().find(|name| self.has(name))?));
        reset.or_else(|| listed("to")).or_else(|| self.among(way.get("choose")?))
    }

    fn is_void(&self, way: &Value) -> bool {
        let options = way.list("choose");
        ["to", "push"].into_iter().filter_map(|key| way.get(key)).any(|it| self.has_all(it))
            || !options.is_empty() && options.iter().all(|option| self.is_void(option))
    }

    fn has_all(&self, value: &Value) -> bool {
        !value.one_or_many().is_empty() && value.one_or_many().iter().all(|name| self.has(name))
    }
}

pub(super) fn member(list: &Value, item: &Value) -> Member {
    (list.span.range(), item.span.range().start)
}
