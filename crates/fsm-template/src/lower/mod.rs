//! From a checked template to a program. All statechart reasoning is here.
//!
//! Sequences are worked out for each state and each transition, never for each configuration, so
//! the program grows with the template and not with the product of its regions.

#[cfg_attr(not(feature = "behavior"), path = "no_behavior.rs")]
mod behavior;
mod blocks;
mod cells;
mod clocks;
mod conflicts;
mod enter;
mod exit;
mod grouping;
mod guards;
mod identity;
mod jump;
mod layout;
mod lowerer;
mod notes;
mod outline;
mod regions;
mod signal;
mod stack;
mod tables;
mod tick;
mod timetables;
mod transition;
mod visit;
mod wake;

use std::sync::Arc;

use fsm_core::StateId;
use fsm_value::Diagnostics;

use self::blocks::Order;
use self::cells::Layout;
use self::lowerer::Lowerer;
use crate::ast::{HookId, Invariant, Template};
use crate::chart::Chart;
use crate::ir::{Mark, Routines, Sizes, Test};
use crate::outline::Outline;

/// Lowers a template, unless the `diagnostics` from checking it prevent that.
///
/// # Errors
///
/// Gives the template back if it cannot start.
pub fn lower(template: Template, diagnostics: &Diagnostics) -> Result<Chart, Box<Template>> {
    if diagnostics.prevents_start() {
        return Err(Box::new(template));
    }
    let layout = Layout::new(&template);
    let (routines, sizes) = Lowerer::new(&template, &layout, None).program();
    let tables = Arc::new(tables::build(&template, &layout));
    Ok(Chart { template: Arc::new(template), tables, sizes, routines })
}

/// The same chart, as the prover wants it.
#[must_use]
pub fn lower_outline(chart: &Chart, outline: Outline<'_>) -> Chart {
    let layout = Layout::new(chart.template());
    let (routines, sizes) = Lowerer::new(chart.template(), &layout, Some(outline)).program();
    Chart { sizes, routines, ..chart.clone() }
}

/// The same chart, with the same cells, as the inspector wants it: it gives its observer [notes](fsm_core::Note).
#[must_use]
pub fn lower_with_notes(chart: &Chart) -> Chart {
    let layout = Layout::new(chart.template());
    let lowerer = Lowerer { gives_notes: true, ..Lowerer::new(chart.template(), &layout, None) };
    let (routines, sizes) = lowerer.program();
    Chart { sizes, routines, ..chart.clone() }
}

impl<'a> Lowerer<'a> {
    fn new(template: &'a Template, layout: &'a Layout, outline: Option<Outline<'a>>) -> Self {
        let (shared, built, timetables) = Default::default();
        let hooks = (0..outline.map_or(0, |_| template.hooks.len())).map(HookId);

        Self {
            template,
            layout,
            outline,
            gives_notes: false,
            tick_readers: hooks.filter(|&it| template.reads_ticks(it)).collect(),
            shared,
            built,
            phases: vec![None; template.transitions.len()],
            timetables,
            timetable_ids: vec![None; template.states.len()],
            is_preempted: conflicts::preempted_states(template),
            marks: layout.marks.clone(),
        }
    }

    fn program(mut self) -> (Arc<Routines>, Sizes) {
        let (routines, sizes) = (self.routines(), self.layout.sizes);
        let choices = if routines.phases.is_empty() { 0 } else { sizes.choices };
        let marks = u32::try_from(routines.marks.len()).unwrap_or(u32::MAX);
        (Arc::new(routines), Sizes { marks, choices, ..sizes })
    }

    fn routines(&mut self) -> Routines {
        let mut cancel = self.each_active(StateId::ROOT, Order::Reverse, Self::interrupt_tree);
        cancel.extend(blocks::actions(&self.template.on_cancel));
        cancel.extend(self.drop_data_inside(StateId::ROOT));
        Routines {
            start: self.start(),
            placed: self.placed(),
            entry_hooks: self.template.state_ids().map(|state| self.entry_hook(state)).collect(),
            signal: self.signal(),
            dones: self.dones(),
            tick: self.tick(),
            visit: self.visit(),
            always: self.always(),
            guards: self.guards(),
            cancel,
            wake: self.wake(),
            age: self.age(),
            jumps: self.jumps(),
            never: self.template.never.iter().map(|it| self.breaks(it)).collect(),
            phases: (self.template.transition_ids())
                .filter_map(|id| Some((id, self.phases[id.index()].take()?)))
                .collect(),
            timetables: std::mem::take(&mut self.timetables),
            shared: std::mem::take(&mut self.shared),
            marks: std::mem::take(&mut self.marks),
        }
    }

    /// A bound in time is only for the prover.
    fn breaks(&self, invariant: &Invariant) -> Test {
        if invariant.longer_than.is_some() { Test::FALSE } else { self.test(&invariant.condition) }
    }

    fn new_mark(&mut self, mark: Mark) -> u32 {
        cells::add_mark(&mut self.marks, mark)
    }
}
