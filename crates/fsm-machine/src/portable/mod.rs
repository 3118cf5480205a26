//! A configuration in terms of states rather than cells, so that it can move to another chart.

mod error;
mod matching;
pub(crate) mod node;
mod remap;
pub(crate) mod state;
pub(crate) mod trees;
pub(crate) mod values;

use std::collections::HashSet;

use fsm_core::{
    CellKind, Cells, CellsMut, Extra, Misplaced, NodeKind, Role, Shape, StateId, View, place,
};
use fsm_template::sort::Arrange;

use self::state::{ActiveState, Identified, extras};
use self::trees::TreeState;

pub(crate) use self::error::ImportError;

/// Where a machine stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PortableState {
    /// The active states, the root included.
    pub(crate) active: Vec<ActiveState>,
    /// The paused states, oldest first.
    pub(crate) stack: Vec<Vec<ActiveState>>,
    /// For each state that remembers anything, the innermost states that it remembers.
    pub(crate) history: Vec<(StateId, Vec<StateId>)>,
    /// The last sample of each of a state's `becomes`, unless all are false.
    pub(crate) samples: Vec<(StateId, Vec<Identified<bool>>)>,
    pub(crate) random: Option<u64>,
    /// The behaviors that keep anything.
    pub(crate) trees: Vec<TreeState>,
}

fn cell_of(shape: Shape<'_>, owner: StateId, role: Role) -> Option<u32> {
    shape.extras_of(owner).iter().find(|extra| extra.role == role).map(|extra| extra.cell)
}

fn memory(role: Role) -> bool {
    matches!(role, Role::Memory(_))
}

fn top_of(shape: Shape<'_>, state: StateId) -> StateId {
    shape.path(state).last().unwrap_or(state)
}

/// Cells that keep only their lanes.
#[derive(Default)]
struct Lanes(Vec<u64>);

impl Cells for Lanes {
    fn get(&self, _: CellKind, index: u32) -> u64 {
        self.0.get(index as usize).copied().unwrap_or(StateId::UNUSED.0.into())
    }
}

impl CellsMut for Lanes {
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        if kind == CellKind::Lane {
            self.0.resize(self.0.len().max(index as usize + 1), StateId::UNUSED.0.into());
            self.0[index as usize] = value;
        }
    }
}

impl PortableState {
    pub(crate) fn export<C: Cells + ?Sized>(view: View<'_, C>) -> Self {
        let View { shape, cells, .. } = view;
        let layer = |paused| export_active(View { shape, cells: &paused, now: 0 });
        let mut stack: Vec<_> = view.stack().map(layer).collect();
        stack.reverse();
        let paused: Vec<_> = stack.iter().flatten().map(|active| active.state).collect();
        let owners =
            || shape.extras.chunk_by(|a, b| a.owner == b.owner).map(|extras| extras[0].owner);
        Self {
            active: [ActiveState::export(view, StateId::ROOT)]
                .into_iter()
                .chain(export_active(view))
                .collect(),
            stack,
            history: owners().filter_map(|owner| Some((owner, remembered(view, owner)?))).collect(),
            samples: owners()
                .map(|owner| (owner, state::export_samples(view, owner)))
                .filter(|(_, all)| all.iter().any(|&(_, held)| held))
                .collect(),
            random: cell_of(shape, StateId::ROOT, Role::Random)
                .map(|word| cells.get(CellKind::Word, word)),
            trees: trees::export(view, &paused),
        }
    }

    /// Renumbers the states for another chart, and leaves out those that it lacks. Tells the first
    /// active or paused leaf among those. History falls back on the nearest ancestor that remains.
    pub(crate) fn renumber(
        &mut self,
        old: Shape<'_>,
        convert: impl Fn(StateId) -> Option<StateId>,
    ) -> Option<StateId> {
        let survives = |state: &mut StateId| convert(*state).map(|new| *state = new).is_some();
        let mut gone = None;
        for layer in std::iter::once(&mut self.active).chain(&mut self.stack) {
            gone = gone.or(layer
                .iter()
                .find(|active| active.is_leaf && convert(active.state).is_none())
                .map(|active| active.state));
            layer.retain_mut(|active| survives(&mut active.state));
        }
        self.stack.retain(|layer| !layer.is_empty());
        self.samples.retain_mut(|(owner, _)| survives(owner));
        let mut owners = HashSet::new();
        self.trees.arrange_by_key(|tree| !tree.is_running());
        self.trees.retain_mut(|tree| survives(&mut tree.owner) && owners.insert(tree.owner));
        self.history.retain_mut(|(owner, states)| {
            let inside = |state| old.path(state).take_while(|ancestor| ancestor != &*owner);
            *states = states.iter().filter_map(|&state| inside(state).find_map(&convert)).collect();
            survives(owner)
        });
        gone
    }

    /// If only the root is active, makes the newest paused states active.
    pub(crate) fn resumed_if_empty(mut self) -> Self {
        if self.active.iter().all(|active| active.state == StateId::ROOT) {
            self.active.extend(self.stack.pop().into_iter().flatten());
        }
        self
    }

    /// Writes this to a new configuration. What it leaves open is filled in by default.
    pub(crate) fn import<C: CellsMut + ?Sized>(
        &self,
        shape: Shape<'_>,
        cells: &mut C,
        now: u64,
    ) -> Result<(), ImportError> {
        let mut paused = Vec::new();
        for layer in &self.stack {
            activate(shape, cells, now, layer)?;
            paused.extend(View { shape, cells: &*cells, now }.active());
            pause(shape, cells, now)?;
        }
        activate(shape, cells, now, &self.active)?;
        for (owner, states) in &self.history {
            remember(shape, cells, *owner, states);
        }
        for (owner, samples) in &self.samples {
            state::import_samples(shape, cells, *owner, samples);
        }
        if let Some((word, random)) = cell_of(shape, StateId::ROOT, Role::Random).zip(self.random) {
            cells.set(CellKind::Word, word, random);
        }
        trees::import(&self.trees, &paused, shape, cells, now)
    }
}

fn export_active<C: Cells + ?Sized>(view: View<'_, C>) -> Vec<ActiveState> {
    view.active().map(|state| ActiveState::export(view, state)).collect()
}

fn remembered<C: Cells + ?Sized>(view: View<'_, C>, owner: StateId) -> Option<Vec<StateId>> {
    let mut held = extras(view.shape, owner, memory)
        .map(|memo| view.cells.state(CellKind::Memo, memo.cell))
        .peekable();
    held.peek().filter(|&&first| first != StateId::ROOT)?;
    Some(held.filter(|&state| state != owner && view.shape.covers(owner, state)).collect())
}

/// The state in the first lane if these were active together, or why they cannot be.
pub(crate) fn try_placing(shape: Shape<'_>, layer: &[ActiveState]) -> Result<StateId, Misplaced> {
    let mut lanes = Lanes::default();
    place(shape, &mut lanes, 0, layer.iter().map(|active| (active.state, 0)))?;
    Ok(lanes.state(CellKind::Lane, 0))
}

fn activate<C: CellsMut + ?Sized>(
    shape: Shape<'_>,
    cells: &mut C,
    now: u64,
    layer: &[ActiveState],
) -> Result<(), ImportError> {
    // Placing a paused state again would overwrite it.
    let top = top_of(shape, try_placing(shape, layer).map_err(ImportError::Misplaced)?);
    let is_paused = cell_of(shape, top, Role::Paused);
    if is_paused.is_some_and(|flag| cells.get(CellKind::Flag, flag) != 0) {
        return Err(ImportError::AlreadyPaused(top));
    }
    let wanted = layer.iter().map(|active| (active.state, active.ticks));
    place(shape, cells, now, wanted).map_err(ImportError::Misplaced)?;
    for active in layer {
        active.import(shape, cells, now);
    }
    Ok(())
}

/// Puts the active states on the stack.
fn pause<C: CellsMut + ?Sized>(
    shape: Shape<'_>,
    cells: &mut C,
    now: u64,
) -> Result<(), ImportError> {
    let innermost = cells.state(CellKind::Lane, 0);
    let top = top_of(shape, innermost);
    let cell = |owner, role| cell_of(shape, owner, role).ok_or(ImportError::NeverPaused(top));
    let (stack, under, flag) =
        (cell(StateId::ROOT, Role::Stack)?, cell(top, Role::Stack)?, cell(top, Role::Paused)?);
    let active = View { shape, cells: &*cells, now }.active();
    let mut clocks: Vec<_> = active.flat_map(|state| state::clocks(shape, state)).collect();
    clocks.arrange();
    clocks.dedup();
    for clock in clocks {
        cells.set(CellKind::Clock, clock, cells.clock(clock).flipped(now).tick());
    }
    cells.set(CellKind::Memo, under, cells.get(CellKind::Memo, stack));
    cells.set(CellKind::Memo, stack, innermost.0.into());
    cells.set(CellKind::Flag, flag, 1);
    Ok(())
}

/// History that no longer makes sense is forgotten.
fn remember<C: CellsMut + ?Sized>(
    shape: Shape<'_>,
    cells: &mut C,
    owner: StateId,
    states: &[StateId],
) {
    let inside = states.iter().copied().filter(|&state| shape.covers(owner, state));
    let has_meaning =
        inside.clone().next().is_some() || shape.node(owner).kind == NodeKind::Parallel;
    let mut lanes = Lanes::default();
    if has_meaning
        && place(shape, &mut lanes, 0, inside.chain([owner]).map(|state| (state, 0))).is_ok()
    {
        for &Extra { role, cell, .. } in shape.extras_of(owner) {
            if let Role::Memory(lane) = role {
                cells.set(CellKind::Memo, cell, lanes.get(CellKind::Lane, lane));
            }
        }
    }
}
