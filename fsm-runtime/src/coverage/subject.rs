//! Which of a runtime's machines count.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use fsm_machine::request::TemplateId;
use fsm_template::Value;

use crate::scheduler::observation::Observation;

pub(super) enum Subject {
    Compiled(TemplateId),
    /// With whether each source that has been seen equals it, since comparing is O(template).
    Loaded(Value, Mutex<Vec<(Weak<Value>, bool)>>),
}

impl Subject {
    pub(super) fn made<E>(&self, seen: &Observation<'_, E>) -> bool {
        match self {
            Self::Compiled(template) => template.0 == *seen.origin.template,
            Self::Loaded(template, verdicts) => seen.origin.source.is_some_and(|source| {
                let mut verdicts = verdicts.lock().unwrap_or_else(PoisonError::into_inner);
                is_same(template, source, &mut verdicts)
            }),
        }
    }
}

fn is_same(template: &Value, source: &Arc<Value>, verdicts: &mut Vec<(Weak<Value>, bool)>) -> bool {
    let known = verdicts.iter().find(|(seen, _)| seen.as_ptr() == Arc::as_ptr(source));
    if let Some(&(_, verdict)) = known {
        return verdict;
    }
    let verdict = **source == *template;
    verdicts.retain(|(seen, _)| seen.strong_count() > 0);
    verdicts.push((Arc::downgrade(source), verdict));
    verdict
}
