//! A world as the inspector's [`Game`].

use bevy_ecs::prelude::*;
use fsm_inspector::{Change, Family, Game, Key, Machine, STOPPED, Saved, Template};
use fsm_runtime::template::Value;

use super::machines::InspectedChart;

pub(super) struct Inspected<'a> {
    pub(super) world: &'a mut World,
    pub(super) charts: &'a mut [Box<dyn InspectedChart>],
    pub(super) now: u64,
}

impl Inspected<'_> {
    fn with_chart<T>(
        &mut self,
        template: u64,
        ask: impl FnOnce(&mut dyn InspectedChart, &mut World) -> T,
    ) -> Option<T> {
        let chart = self.charts.iter_mut().find(|chart| chart.has(self.world, template))?;
        Some(ask(&mut **chart, self.world))
    }
}

impl Game for Inspected<'_> {
    fn now(&self) -> u64 {
        self.now
    }

    fn count(&mut self) -> usize {
        self.charts.iter_mut().map(|chart| chart.count(self.world)).sum()
    }

    fn templates(&mut self) -> Vec<Template> {
        self.charts.iter_mut().flat_map(|chart| chart.templates(self.world)).collect()
    }

    fn source(&mut self, template: u64) -> Option<Value> {
        self.with_chart(template, |chart, world| chart.source(world, template))?
    }

    fn each(&mut self, template: u64, visit: &mut dyn FnMut(Machine<'_>)) {
        self.with_chart(template, |chart, world| chart.each(world, template, visit));
    }

    fn one(&mut self, key: Key, visit: &mut dyn FnMut(Machine<'_>)) {
        self.with_chart(key.template, |chart, world| chart.one(world, key, visit));
    }

    fn family(&mut self, key: Key) -> Family {
        let family = self.with_chart(key.template, |chart, world| chart.family(world, key));
        let (owner, children) = family.flatten().unwrap_or_default();
        let key_of = |id| self.charts.iter().find_map(|chart| chart.key_of(self.world, id));
        Family {
            owner: owner.as_ref().and_then(key_of),
            children: children.iter().filter_map(key_of).collect(),
        }
    }

    fn change(&mut self, key: Key, change: Change) -> Result<bool, String> {
        self.with_chart(key.template, |chart, world| chart.change(world, key, change))
            .ok_or(STOPPED)?
    }

    /// Vocabularies share assets, so none takes a version that another cannot bind.
    fn reload(&mut self, saved: &Saved) -> Result<(), String> {
        self.charts
            .iter()
            .try_for_each(|chart| chart.vet(self.world, &saved.name, &saved.template))?;
        let results = self.charts.iter().map(|chart| chart.reload(self.world, saved));
        results.collect::<Vec<_>>().into_iter().collect()
    }
}
