//! What one active or paused state keeps, and the samples that outlast it.

use fsm_core::{
    CellKind, Cells, CellsMut, Extra, Identity, Likeness, Node, NodeKind, Progress, Role, Shape,
    Stamp, StateId, View,
};

use super::matching::pair;

/// A value of one transition, and what that is known by.
pub(crate) type Identified<T> = (Identity, T);

/// A state that is active or paused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ActiveState {
    pub(crate) state: StateId,
    pub(crate) is_leaf: bool,
    pub(crate) ticks: u64,
    /// Whether each `after` that does not exit the state has fired.
    pub(crate) spent: Vec<Identified<bool>>,
    /// The ticks since each `every` that does not exit the state last fired.
    pub(crate) repeats: Vec<Identified<u64>>,
    /// Each computed delay, or 0 if it is yet to be computed.
    pub(crate) delays: Vec<Identified<u64>>,
    /// Its `done` transitions, if it is complete and they have had their turn.
    pub(crate) done: Option<Identity>,
    /// How its behavior has ended, if its transitions are yet to hear of that.
    pub(crate) ending: Option<Progress>,
}

pub(super) fn extras(
    shape: Shape<'_>,
    owner: StateId,
    has_role: fn(Role) -> bool,
) -> impl Iterator<Item = &Extra> {
    shape.extras_of(owner).iter().filter(move |extra| has_role(extra.role))
}

fn spent(role: Role) -> bool {
    matches!(role, Role::Spent { .. })
}

fn repeat(role: Role) -> bool {
    matches!(role, Role::Repeat { .. })
}

fn computed(role: Role) -> bool {
    matches!(role, Role::Computed(_))
}

fn sample(role: Role) -> bool {
    matches!(role, Role::Sample(_))
}

/// The clocks that stand still while a state is paused, besides those of its behavior.
pub(super) fn clocks(shape: Shape<'_>, state: StateId) -> impl Iterator<Item = u32> {
    extras(shape, state, repeat).map(|it| it.cell).chain([shape.node(state).clock])
}

pub(super) fn export_samples<C: Cells + ?Sized>(
    view: View<'_, C>,
    owner: StateId,
) -> Vec<Identified<bool>> {
    flags(view, owner, sample)
}

pub(super) fn import_samples<C: CellsMut + ?Sized>(
    shape: Shape<'_>,
    cells: &mut C,
    owner: StateId,
    samples: &[Identified<bool>],
) {
    for (flag, held) in find(extras(shape, owner, sample), samples) {
        cells.set(CellKind::Flag, flag, held.into());
    }
}

fn flags<C: Cells + ?Sized>(
    view: View<'_, C>,
    owner: StateId,
    has_role: fn(Role) -> bool,
) -> Vec<Identified<bool>> {
    let flags = extras(view.shape, owner, has_role);
    flags.map(|it| (it.identity, view.cells.get(CellKind::Flag, it.cell) != 0)).collect()
}

/// The cell of each value that has one now. Those of version 1 go by their order.
fn find<'a, T: Copy>(
    extras: impl Iterator<Item = &'a Extra>,
    kept: &[Identified<T>],
) -> Vec<(u32, T)> {
    if kept.is_empty() {
        return Vec::new();
    }
    let (current, cells): (Vec<_>, Vec<_>) = extras.map(|it| (it.identity, it.cell)).unzip();
    let (saved, values): (Vec<_>, Vec<_>) = kept.iter().copied().unzip();
    if saved[0] == Identity::UNKNOWN {
        return cells.into_iter().zip(values).collect();
    }
    let places = pair(&saved, &current).into_iter().zip(values);
    places.filter_map(|(place, value)| Some((cells[place?], value))).collect()
}

impl ActiveState {
    pub(super) fn export<C: Cells + ?Sized>(view: View<'_, C>, state: StateId) -> Self {
        let View { shape, cells, now } = view;
        let is_set = |extra: &Extra| cells.get(CellKind::Flag, extra.cell) != 0;
        let mut dones = extras(shape, state, |role| matches!(role, Role::OwesDone { .. }));
        Self {
            state,
            is_leaf: shape.node(state).kind == NodeKind::Leaf,
            ticks: if shape.node(state).clock == Node::NO_CLOCK { 0 } else { view.elapsed(state) },
            spent: flags(view, state, spent),
            repeats: extras(shape, state, repeat)
                .map(|it| (it.identity, cells.clock(it.cell).elapsed(now)))
                .collect(),
            delays: extras(shape, state, computed)
                .map(|it| (it.identity, cells.get(CellKind::Word, it.cell)))
                .collect(),
            done: dones.find(|it| !is_set(it) && view.is_complete(state)).map(|it| it.identity),
            ending: shape.extras_of(state).iter().find_map(|extra| match extra.role {
                Role::Ending(said) if is_set(extra) => Some(said),
                _ => None,
            }),
        }
    }

    /// Writes over what placing its state has derived from the elapsed ticks.
    pub(super) fn import<C: CellsMut + ?Sized>(&self, shape: Shape<'_>, cells: &mut C, now: u64) {
        let of = |has_role| extras(shape, self.state, has_role);
        if !self.is_time_a_better_guide(of(spent)) {
            for (flag, has_fired) in find(of(spent), &self.spent) {
                cells.set(CellKind::Flag, flag, has_fired.into());
            }
        }
        for (clock, ticks) in find(of(repeat), &self.repeats) {
            cells.set(CellKind::Clock, clock, Stamp::at(now).aged(ticks).tick());
        }
        for (word, delay) in find(of(computed), &self.delays) {
            cells.set(CellKind::Word, word, delay);
        }
        for &Extra { role, cell, identity, .. } in shape.extras_of(self.state) {
            match (role, self.done) {
                (Role::Ending(said), _) => {
                    cells.set(CellKind::Flag, cell, (self.ending == Some(said)).into());
                }
                (Role::OwesDone { always_leaves }, Some(tried))
                    if !always_leaves || tried.is_like(identity, Likeness::Exact) =>
                {
                    cells.set(CellKind::Flag, cell, 0);
                }
                _ => {}
            }
        }
    }

    /// Version 1 has only the order of the `after`s. Where the elapsed ticks say which have fired, and
    /// some have evidently been added, removed or moved, those say more.
    fn is_time_a_better_guide<'a>(&self, afters: impl Iterator<Item = &'a Extra>) -> bool {
        if self.spent.first().is_none_or(|&(identity, _)| identity != Identity::UNKNOWN) {
            return false;
        }
        let by_time = afters.map(|extra| match extra.role {
            Role::Spent { wait, .. } => wait.map(|wait| self.ticks >= wait),
            _ => None,
        });
        by_time.collect::<Option<Vec<_>>>().is_some_and(|by_time| {
            let fired = self.spent.iter().filter(|&&(_, has_fired)| has_fired).count();
            by_time.len() != self.spent.len() || by_time.iter().filter(|&&it| it).count() == fired
        })
    }
}
