//! Nodes and edges as bytes. One byte string costs the compiler far less than a literal for each
//! field, and it only decodes the string if the machine is built.

use crate::{Cause, Edge, Goal, Node, NodeKind, SignalId, StateId};

const fn number(bytes: &[u8], index: usize) -> u32 {
    let at = 4 * index;
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

const fn row(bytes: &[u8], row: usize) -> [u32; 7] {
    let (mut numbers, mut column) = ([0; 7], 0);
    while column < numbers.len() {
        numbers[column] = number(bytes, row * numbers.len() + column);
        column += 1;
    }
    numbers
}

fn bytes(row: [u32; 7]) -> impl Iterator<Item = u8> {
    row.into_iter().flat_map(u32::to_le_bytes)
}

impl Node {
    const KINDS: [NodeKind; 4] =
        [NodeKind::Leaf, NodeKind::Compound, NodeKind::Parallel, NodeKind::History];

    /// Its part of a table.
    pub fn encode(&self) -> impl Iterator<Item = u8> + use<> {
        let Self { kind, parent, end, lane, clock, defaults: (first, last) } = *self;
        bytes([kind as u32, parent.0, end.0, lane, clock, first, last])
    }

    /// The nodes of a table.
    #[must_use]
    pub const fn decode<const N: usize>(table: &[u8]) -> [Self; N] {
        let (mut nodes, mut index) =
            ([Self::new(NodeKind::Leaf, StateId::ROOT, StateId::ROOT); N], 0);
        while index < N {
            let [kind, parent, end, lane, clock, first, last] = row(table, index);
            let node = Self::new(Self::KINDS[kind as usize], StateId(parent), StateId(end));
            nodes[index] = Self { lane, clock, defaults: (first, last), ..node };
            index += 1;
        }
        nodes
    }
}

impl Edge {
    /// Its part of a table.
    pub fn encode(&self) -> impl Iterator<Item = u8> + use<> {
        let (cause, signal) = match self.cause {
            Cause::Signal(signal) => (0, signal.0),
            Cause::Delay => (1, 0),
            Cause::Condition => (2, 0),
            Cause::Done => (3, 0),
        };
        let (goal, place) = match self.goal {
            Goal::Stay => (0, 0),
            Goal::State(state) => (1, state.0),
            Goal::Paused(memo) => (2, memo),
        };
        bytes([cause, signal, goal, place, self.source.0, self.domain.0, self.fresh])
    }

    /// The edges of a table.
    #[must_use]
    pub const fn decode<const N: usize>(table: &[u8]) -> [Self; N] {
        let (root, mut index) = (StateId::ROOT, 0);
        let mut edges =
            [Self { cause: Cause::Done, source: root, goal: Goal::Stay, domain: root, fresh: 0 };
                N];
        while index < N {
            let [cause, signal, goal, place, source, domain, fresh] = row(table, index);
            let causes =
                [Cause::Signal(SignalId(signal)), Cause::Delay, Cause::Condition, Cause::Done];
            let goals = [Goal::Stay, Goal::State(StateId(place)), Goal::Paused(place)];
            let (cause, goal) = (causes[cause as usize], goals[goal as usize]);
            edges[index] =
                Self { cause, source: StateId(source), goal, domain: StateId(domain), fresh };
            index += 1;
        }
        edges
    }
}
