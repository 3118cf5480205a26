//! Putting a machine in given states, without running hooks.

use crate::{CellKind, CellsMut, Node, NodeKind, Role, Shape, Stamp, StateId, View};

/// Why a machine cannot be put in the given states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misplaced {
    /// These two states cannot be active together.
    Exclusive(StateId, StateId),
    /// This is a history state, which is never active.
    History(StateId),
}

/// Makes the `wanted` states active in a new configuration, each with its elapsed ticks.
///
/// What they leave open is entered by default, just now. A state that is not named has been active
/// as long as the oldest state named inside it, and a region as long as its parallel state. One that
/// is complete takes its `done` on the next tick.
///
/// # Errors
///
/// If the states cannot be active together. The cells then mean nothing.
pub fn place<C: CellsMut + ?Sized>(
    shape: Shape<'_>,
    cells: &mut C,
    now: u64,
    wanted: impl Iterator<Item = (StateId, u64)> + Clone,
) -> Result<(), Misplaced> {
    let is_history = |&(state, _): &(StateId, u64)| shape.node(state).kind == NodeKind::History;
    if let Some((history, _)) = wanted.clone().find(is_history) {
        return Err(Misplaced::History(history));
    }
    Placer { shape, cells, now, wanted }.activate(StateId::ROOT, &[])?;
    for extra in shape.extras.iter().filter(|it| matches!(it.role, Role::OwesDone { .. })) {
        let view = View { shape, cells: &*cells, now };
        if view.is_active(extra.owner) && view.is_complete(extra.owner) {
            cells.set(CellKind::Flag, extra.cell, 1);
        }
    }
    Ok(())
}

struct Placer<'a, C: ?Sized, W> {
    shape: Shape<'a>,
    cells: &'a mut C,
    now: u64,
    wanted: W,
}

impl<'a, C: CellsMut + ?Sized, W: Iterator<Item = (StateId, u64)> + Clone> Placer<'a, C, W> {
    /// `defaults` are the targets of an enclosing state's `initial`.
    fn activate(&mut self, state: StateId, mut defaults: &'a [StateId]) -> Result<(), Misplaced> {
        let (shape, node) = (self.shape, self.shape.node(state));
        self.start_clocks(state);
        if state != StateId::ROOT {
            shape.start_variables(state, self.cells);
        }
        if node.kind != NodeKind::Compound && shape.node(node.parent).kind == NodeKind::Compound {
            self.cells.set(CellKind::Lane, node.lane, state.0.into());
        }
        let is_inside = |inner: &StateId| *inner != state && shape.covers(state, *inner);
        let mut wanted = self.wanted.clone().map(|(wanted, _)| wanted).filter(is_inside).peekable();
        if wanted.peek().is_none() && !defaults.iter().any(is_inside) {
            defaults = &shape.defaults[node.defaults.0 as usize..node.defaults.1 as usize];
        }
        if node.kind == NodeKind::Parallel {
            return shape.children(state).try_for_each(|region| self.activate(region, defaults));
        }
        let target = wanted.next().or_else(|| defaults.iter().copied().find(is_inside));
        let Some((target, child)) =
            target.zip(target.and_then(|to| shape.child_towards(state, to)))
        else {
            return Ok(());
        };
        match wanted.find(|&other| !shape.covers(child, other)) {
            Some(other) => Err(Misplaced::Exclusive(target, other)),
            None => self.activate(child, defaults),
        }
    }

    fn start_clocks(&mut self, state: StateId) {
        let elapsed = self.elapsed(state);
        let stamp = |elapsed| Stamp::at(self.now).aged(elapsed).tick();
        let clock = self.shape.node(state).clock;
        if clock != Node::NO_CLOCK {
            self.cells.set(CellKind::Clock, clock, stamp(elapsed));
        }
        for extra in self.shape.extras_of(state) {
            match extra.role {
                Role::Spent { wait: Some(wait), .. } => {
                    self.cells.set(CellKind::Flag, extra.cell, (elapsed >= wait).into());
                }
                Role::Repeat { wait, .. } => {
                    let phase = wait.map_or(elapsed, |period| elapsed % period);
                    self.cells.set(CellKind::Clock, extra.cell, stamp(phase));
                }
                Role::Completes => self.cells.set(CellKind::Flag, extra.cell, 1),
                _ => {}
            }
        }
    }

    fn elapsed(&self, state: StateId) -> u64 {
        let shape = self.shape;
        let is_region = |state| shape.node(shape.node(state).parent).kind == NodeKind::Parallel;
        let owner = shape.path(state).find(|&state| !is_region(state)).unwrap_or(state);
        let inside = self.wanted.clone().filter(|&(wanted, _)| shape.covers(owner, wanted));
        inside.map(|(_, ticks)| ticks).max().unwrap_or(0).min(Stamp::MAX_ELAPSED / 2)
    }
}
