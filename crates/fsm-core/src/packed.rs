//! The table of nodes, as a byte string where the uses of subtrees make it huge. The compiler takes no time over a string.

use crate::{Identity, NodeId, StateId, TreeKind, TreeNode};

const NONE: u32 = u32::MAX;

/// The numbers that a [`TreeNode`] is packed into, after its identity.
const NUMBERS: usize = 10;
const NODE_BYTES: usize = size_of::<Identity>() + 4 * NUMBERS;

/// The nodes of every behavior of a chart.
#[derive(Clone, Copy, Debug)]
pub enum TreeNodes<'a> {
    /// As they are.
    Listed(&'a [TreeNode]),
    /// As [`TreeNode::pack`] gives them.
    Packed(&'a [u8]),
}

impl<'a> TreeNodes<'a> {
    /// The id of each.
    pub fn ids(self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        let count = match self {
            Self::Listed(nodes) => nodes.len(),
            Self::Packed(table) => table.len() / NODE_BYTES,
        };
        (0..count).map(NodeId::new)
    }

    /// One of them.
    #[inline]
    #[must_use]
    pub fn get(self, node: NodeId) -> TreeNode {
        match self {
            Self::Listed(nodes) => nodes[node.index()],
            Self::Packed(table) => TreeNode::unpack(&table[node.index() * NODE_BYTES..]),
        }
    }

    /// All of them, in order.
    pub fn all(self) -> impl Iterator<Item = TreeNode> + use<'a> {
        self.ids().map(move |node| self.get(node))
    }
}

impl TreeNode {
    /// Its part of a table.
    pub fn pack(self) -> impl Iterator<Item = u8> {
        let Self { owner, depth, signature, kind, identity, running, told, timer, words } = self;
        let [running, told] = [running, told].map(|flag| flag.unwrap_or(NONE));
        let (flag, clock) = timer.unwrap_or((NONE, NONE));
        let numbers: [u32; NUMBERS] =
            [owner.0, depth, signature, kind as u32, running, told, flag, clock, words.0, words.1];
        identity.0.to_le_bytes().into_iter().chain(numbers.into_iter().flat_map(u32::to_le_bytes))
    }

    #[inline]
    fn unpack(table: &[u8]) -> Self {
        let (identity, rest) = (table.as_chunks().0[0], &table[size_of::<Identity>()..]);
        let numbers: [u32; NUMBERS] =
            core::array::from_fn(|index| u32::from_le_bytes(rest.as_chunks().0[index]));
        let [owner, depth, signature, kind, running, told, flag, clock, first, end] = numbers;
        let [running, told, flag] = [running, told, flag].map(|it| (it != NONE).then_some(it));
        Self {
            owner: StateId(owner),
            depth,
            signature,
            kind: TreeKind::ALL[kind as usize - 1],
            identity: Identity(u128::from_le_bytes(identity)),
            running,
            told,
            timer: flag.map(|flag| (flag, clock)),
            words: (first, end),
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;
    use std::vec::Vec;

    use super::*;

    #[test]
    fn nodes_come_out_as_they_went_in() {
        let nodes = TreeKind::ALL.map(|kind| {
            let some = |first| (kind as u32).is_multiple_of(first).then_some(first + kind as u32);
            TreeNode {
                owner: StateId(70_000),
                depth: 3,
                signature: u32::MAX,
                kind,
                identity: Identity(u128::MAX / kind as u128),
                running: some(2),
                told: some(3),
                timer: some(5).map(|flag| (flag, 0)),
                words: (7, 9),
            }
        });
        let table: Vec<_> = nodes.into_iter().flat_map(TreeNode::pack).collect();
        let unpacked: Vec<_> = TreeNodes::Packed(&table).all().collect();
        assert_eq!(format!("{unpacked:?}"), format!("{nodes:?}"));
    }
}
