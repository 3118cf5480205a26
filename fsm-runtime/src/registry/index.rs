//! Which pools each template has, and its period. No operation grows with the number of templates.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::sync::Arc;

use fsm_machine::request::{PoolId, Template};
use hashbrown::HashMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// The pool that each template's new machines go to.
    pub(crate) current: HashMap<Template, PoolId>,
    pools: HashMap<Template, BTreeSet<PoolId>>,
    /// The places that no pool has.
    pub(crate) vacant: BTreeSet<PoolId>,
    /// Each period, after the number of those that were set before it.
    periods: HashMap<Template, (u64, NonZeroU32)>,
    periods_set: u64,
}

impl Index {
    /// It is copied if a checkpoint shares it.
    pub(crate) fn edit(self: &mut Arc<Self>) -> &mut Self {
        Arc::make_mut(self)
    }

    /// Unless the pool is retired, it takes its template's new machines.
    pub(crate) fn insert(&mut self, template: &Template, pool: PoolId, is_retired: bool) {
        self.pools.entry(template.clone()).or_default().insert(pool);
        if !is_retired {
            self.current.insert(template.clone(), pool);
        }
    }

    pub(crate) fn remove(&mut self, template: &Template, pool: PoolId) {
        if self.pools.get_mut(template).is_some_and(|pools| pools.remove(&pool) && pools.is_empty())
        {
            self.pools.remove(template);
        }
        self.vacant.insert(pool);
    }

    /// The first pool from this place on that goes by either name.
    pub(crate) fn first_from(
        &self,
        names: [Option<&Template>; 2],
        place: PoolId,
    ) -> Option<PoolId> {
        names
            .into_iter()
            .filter_map(|name| self.pools.get(name?)?.range(place..).next())
            .min()
            .copied()
    }

    pub(crate) fn set_period(&mut self, template: Template, period: NonZeroU32) {
        self.periods.insert(template, (self.periods_set, period));
        self.periods_set += 1;
    }

    /// The period that was last set for any of these names.
    pub(crate) fn period(&self, names: &[Template]) -> NonZeroU32 {
        let last = names.iter().filter_map(|name| self.periods.get(name)).max();
        last.map_or(NonZeroU32::MIN, |&(_, period)| period)
    }

    /// The periods that have been set, oldest first.
    #[cfg(feature = "save")]
    pub(crate) fn periods(&self) -> impl DoubleEndedIterator<Item = (&Template, NonZeroU32)> {
        let mut periods: Vec<_> = self.periods.iter().collect();
        periods.sort_unstable_by_key(|&(_, &(order, _))| order);
        periods.into_iter().map(|(template, &(_, period))| (template, period))
    }
}
