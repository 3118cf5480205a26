//! Nodes and edges as rows of two numbers. The compiler checks and evaluates those far faster than a
//! literal for each field.

#![expect(clippy::cast_possible_truncation, reason = "casts take a row apart")]

use crate::{Cause, Edge, Goal, Node, NodeKind, SignalId, StateId};

/// Up to eight fields of 32 bits.
pub type Row = [u128; 2];

fn row(halves: [[u32; 4]; 2]) -> Row {
    halves.map(|fields| fields.into_iter().rfold(0, |half, field| half << 32 | u128::from(field)))
}

impl Node {
    /// Its row of a table.
    #[must_use]
    pub fn encode(&self) -> Row {
        let Self { kind, parent, end, lane, clock, defaults: (first, last), ends } = *self;
        row([[kind as u32, parent.0, end.0, lane], [clock, first, last, ends.into()]])
    }

    /// The nodes of a table.
    #[must_use]
    pub const fn decode<const N: usize>(table: &[Row; N]) -> [Self; N] {
        const KINDS: [NodeKind; 4] =
            [NodeKind::Leaf, NodeKind::Compound, NodeKind::Parallel, NodeKind::History];
        let (mut nodes, mut index) =
            ([Self::new(NodeKind::Leaf, StateId::ROOT, StateId::ROOT); N], 0);
        while index < N {
            let [low, high] = table[index];
            nodes[index] = Self {
                kind: KINDS[low as u32 as usize],
                parent: StateId((low >> 32) as u32),
                end: StateId((low >> 64) as u32),
                lane: (low >> 96) as u32,
                clock: high as u32,
                defaults: ((high >> 32) as u32, (high >> 64) as u32),
                ends: high >> 96 != 0,
            };
            index += 1;
        }
        nodes
    }
}

impl Edge {
    /// Its row of a table.
    #[must_use]
    pub fn encode(&self) -> Row {
        let (cause, signal) = match self.cause {
            Cause::Signal(signal) => (0, signal.0),
            Cause::Delay => (1, 0),
            Cause::Condition => (2, 0),
            Cause::Done => (3, 0),
            Cause::Success => (4, 0),
            Cause::Failure => (5, 0),
        };
        let (goal, place) = match self.goal {
            Goal::Stay => (0, 0),
            Goal::State(state) => (1, state.0),
            Goal::Paused(memo) => (2, memo),
        };
        row([[cause, signal, goal, place], [self.source.0, self.domain.0, self.fresh, 0]])
    }

    /// The edges of a table.
    #[must_use]
    pub const fn decode<const N: usize>(table: &[Row; N]) -> [Self; N] {
        let (root, mut index) = (StateId::ROOT, 0);
        let mut edges =
            [Self { cause: Cause::Done, source: root, goal: Goal::Stay, domain: root, fresh: 0 };
                N];
        while index < N {
            let [low, high] = table[index];
            edges[index] = Self {
                cause: match low as u32 {
                    0 => Cause::Signal(SignalId((low >> 32) as u32)),
                    1 => Cause::Delay,
                    2 => Cause::Condition,
                    3 => Cause::Done,
                    4 => Cause::Success,
                    _ => Cause::Failure,
                },
                goal: match (low >> 64) as u32 {
                    0 => Goal::Stay,
                    1 => Goal::State(StateId((low >> 96) as u32)),
                    _ => Goal::Paused((low >> 96) as u32),
                },
                source: StateId(high as u32),
                domain: StateId((high >> 32) as u32),
                fresh: (high >> 64) as u32,
            };
            index += 1;
        }
        edges
    }
}
