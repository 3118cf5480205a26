//! Which cells each state and transition keeps its facts in.
//!
//! States that exclude each other share their clocks, words and flags, as the variants of an enum
//! share their bytes. What outlives a visit (history, samples, the stack) has cells of its own.

use fsm_core::{CellKind, KeptCells, Node, NodeKind, StateId};

use super::behavior::{place_cooldowns, place_tree};
use super::cells::{Cursor, Layout, Pause, StateCells, TransitionCells, add_mark};
use crate::ast::behavior::Choice;
use crate::ast::{Condition, Delay, Effect, Hook, Template, Transition, Trigger};
use crate::ir::Mark;

impl Layout {
    pub(super) fn new(template: &Template) -> Self {
        let mut layout = Self {
            states: vec![StateCells::default(); template.states.len()],
            transitions: vec![TransitionCells::default(); template.transitions.len()],
            with_data: template.state_ids().filter(|&id| template.state(id).holds_rust()).collect(),
            ..Self::default()
        };
        let mut cursor = Cursor::default();
        layout.place_lasting(template, &mut cursor);
        layout.place_stack(template, &mut cursor);
        layout.place_waiting(template, &mut cursor);
        layout.place_fresh_marks(template);
        layout.place_moving_marks(template);
        layout.sizes.cells = layout.place(template, StateId::ROOT, cursor).0;
        layout.sizes.choices = most_choices(template, StateId::ROOT);
        layout
    }

    pub(super) fn of(&self, state: StateId) -> &StateCells {
        &self.states[state.index()]
    }

    fn place_lasting(&mut self, template: &Template, cursor: &mut Cursor) {
        self.sizes.random = cursor.take_if(draws(template), CellKind::Word);
        for (cells, it) in self.transitions.iter_mut().zip(&template.transitions) {
            let samples = matches!(it.trigger, Trigger::Becomes(_)) && !it.is_follower();
            cells.sample = cursor.take_if(samples, CellKind::Flag);
        }
        place_cooldowns(self, &template.behaviors, cursor);
    }

    /// What waits for a later call: kept signals, and `always` after the host has set a variable.
    fn place_waiting(&mut self, template: &Template, cursor: &mut Cursor) {
        let fields =
            template.deferrals.iter().map(|(it, _)| template.payload(it.signal).len()).max();
        let (places, fields) =
            (template.kept_places(), fields.and_then(|it| it.try_into().ok()).unwrap_or(0));
        let (word, clock) = (
            cursor.take_many(places * (1 + fields), CellKind::Word),
            cursor.take_many(places, CellKind::Clock),
        );
        self.kept = KeptCells { places, fields, word, clock };
        let has_variables = template.variables_of(StateId::ROOT).next().is_some();
        self.unsettled = cursor.take_if(
            has_variables && template.transitions.iter().any(Transition::is_always),
            CellKind::Flag,
        );
    }

    fn place_stack(&mut self, template: &Template, cursor: &mut Cursor) {
        let pushes =
            template.transitions.iter().filter(|push| matches!(push.effect, Effect::Push(_)));
        let sources: Vec<_> = pushes.map(|push| push.source).collect();
        self.stack = cursor.take_if(!sources.is_empty(), CellKind::Memo);
        for &top in &template.state(StateId::ROOT).children {
            let next_source = sources.get(sources.partition_point(|&source| source < top));
            let pushes_itself =
                next_source.is_some_and(|&source| template.tree().covers(top, source));
            if pushes_itself
                || sources.first() == Some(&StateId::ROOT) && !template.ends_machine(top)
            {
                let (flag, under) = (cursor.take(CellKind::Flag), cursor.take(CellKind::Memo));
                self.states[top.index()].pause = Some(Pause { flag, under });
            }
        }
    }

    /// Only a signal from `on_tick`, a behavior or a future can enter a state before a tick visits it.
    fn place_fresh_marks(&mut self, template: &Template) {
        if template.states.iter().all(|state| !state.works_on_ticks() && state.future.is_none()) {
            return;
        }
        let signalled = template.transitions.iter().filter(|transition| !transition.is_automatic());
        for domain in signalled.filter_map(Transition::domain) {
            if self.of(domain).fresh.is_none() {
                self.states[domain.index()].fresh =
                    Some(add_mark(&mut self.marks, Mark::Fresh(domain)));
            }
        }
    }

    fn place_moving_marks(&mut self, template: &Template) {
        for state in template.state_ids() {
            let mut from_first_stay =
                template.automatic_of(state).skip_while(|(_, it)| !it.stays());
            if from_first_stay.any(|(_, it)| !it.stays()) {
                self.states[state.index()].moving =
                    Some(add_mark(&mut self.marks, Mark::Moving(state)));
            }
        }
    }

    /// Places a state and its descendants from `cursor` on, and returns where they end.
    fn place(&mut self, template: &Template, id: StateId, mut cursor: Cursor) -> Cursor {
        let start = cursor;
        self.place_own(template, id, &mut cursor);
        let inside = cursor;
        let helps_parent = template.is_region(id) && self.of(template.parent(id)).is_awaited;
        let is_awaited = id != StateId::ROOT && (helps_parent || listens_to_done(template, id));
        self.states[id.index()].is_awaited = is_awaited;
        let has_flag = is_awaited && template.kind(id) == NodeKind::Compound;
        let complete = cursor.take_if(has_flag, CellKind::Flag);
        let mut end = self.place_children(template, id, cursor);
        let memory = self.place_memory(template, id, inside, &mut end);
        let has_regions = template.kind(id) == NodeKind::Parallel
            || template.state(id).children.iter().any(|&child| self.of(child).has_regions);
        let cells = &mut self.states[id.index()];
        *cells = StateCells { start, inside, end, complete, memory, has_regions, ..cells.clone() };
        end
    }

    fn place_own(&mut self, template: &Template, id: StateId, cursor: &mut Cursor) {
        let StateCells { lane, clock, .. } = *self.of(template.parent(id));
        let (is_root, is_region) = (id == StateId::ROOT, template.is_region(id));
        let opens_lane = is_root || is_region && template.kind(id) == NodeKind::Compound;
        let reads_ticks = |hook: &Hook| {
            hook.state == id
                && template.formula_of(hook).is_some_and(|it| it.expression.reads_ticks())
        };
        let is_timed = !is_root
            || template.transitions_of(id).any(|(_, transition)| transition.delay().is_some())
            || template.hooks.iter().any(reads_ticks);
        self.variables.extend(
            template.variables_of(id).map(|(_, it)| cursor.take(it.start.ty().cell_kind())),
        );
        let cells = &mut self.states[id.index()];
        cells.lane = cursor.take_if(opens_lane, CellKind::Lane).unwrap_or(lane);
        cells.clock = match (is_root, is_region) {
            (true, _) if !is_timed => Node::NO_CLOCK,
            (_, true) => clock,
            _ => cursor.take(CellKind::Clock),
        };
        cells.owes_done = cursor.take_if(!is_root && listens_to_done(template, id), CellKind::Flag);
        place_tree(self, template, id, cursor);
        for (id, transition) in template.transitions_of(id).filter(|(_, it)| !it.is_follower()) {
            let stays =
                template.with_alternatives(id).any(|it| !template.transition(it).exits_source());
            let cells = &mut self.transitions[id.index()];
            let is_computed = matches!(transition.delay(), Some(Delay::Computed(_)));
            cells.computed = cursor.take_if(is_computed, CellKind::Word);
            match transition.trigger {
                Trigger::After(_) => cells.spent = cursor.take_if(stays, CellKind::Flag),
                Trigger::Every(_) => cells.repeat = cursor.take_if(stays, CellKind::Clock),
                _ => {}
            }
        }
    }

    fn place_children(&mut self, template: &Template, id: StateId, cursor: Cursor) -> Cursor {
        let (mut shared, mut end) = (cursor, cursor);
        for &child in &template.state(id).children {
            // A region, or a paused state, is alive together with its siblings.
            if template.is_region(child) || self.of(child).pause.is_some() {
                end = self.place(template, child, end);
                shared = end;
            } else {
                end = end.max(self.place(template, child, shared.resumed(end)));
            }
        }
        end
    }

    fn place_memory(
        &self,
        template: &Template,
        id: StateId,
        inside: Cursor,
        end: &mut Cursor,
    ) -> Vec<(u32, u32)> {
        let histories = &template.state(id).histories;
        let is_deep = histories.iter().any(|&history| template.state(history).is_deep);
        let own = histories.first().map(|_| self.of(id).lane);
        let inner = if is_deep { inside.until(*end, CellKind::Lane) } else { 0..0 };
        own.into_iter().chain(inner).map(|lane| (end.take(CellKind::Memo), lane)).collect()
    }
}

fn draws(template: &Template) -> bool {
    let is_chance = |part: &_| matches!(part, Condition::Chance(_));
    template.conditions().iter().any(|it| it.mentions(is_chance))
        || template.behaviors.choices.iter().any(Choice::draws)
        || template.formulas.iter().any(|it| it.expression.draws())
}

pub(super) fn listens_to_done(template: &Template, id: StateId) -> bool {
    template.transitions_of(id).any(|(_, transition)| matches!(transition.trigger, Trigger::Done))
}

fn most_choices(template: &Template, id: StateId) -> u32 {
    let state = template.state(id);
    let inner = state.children.iter().map(|&child| most_choices(template, child));
    let inner = match template.kind(id) {
        NodeKind::Parallel => inner.sum(),
        _ => inner.max().unwrap_or(0),
    };
    let stays = template.automatic_of(id).filter(|(_, it)| it.stays());
    inner + stays.map(|_| 1).sum::<u32>() + u32::from(!state.transitions.is_empty())
}
