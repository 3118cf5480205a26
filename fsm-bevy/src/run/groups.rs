//! Grouping the machines that are due by state. Serving each group in a row is what a processor predicts.

/// So many machines are grouped at a time. Fewer mispredict more, and more do not stay in the cache.
pub(crate) const BLOCK: usize = 512;

/// It is no index into a block.
const END: u16 = u16::MAX;

/// For each index into a block, the next of its group.
pub(crate) type Links = [u16; BLOCK];

/// A linked list for each group, which takes half the time to build that a `Vec` for each does.
pub(crate) struct Groups {
    firsts: Vec<u16>,
    next: Links,
}

impl Default for Groups {
    fn default() -> Self {
        Self { firsts: Vec::new(), next: [END; BLOCK] }
    }
}

impl Groups {
    /// Links the items of a block. Each group is in the block's order, and its last link is out of the block's range.
    #[inline(never)]
    pub(crate) fn link<T>(&mut self, block: &[Option<T>], group_of: impl Fn(&T) -> usize) {
        self.firsts.fill(END);
        while let Err(group) = try_link(block, &group_of, &mut self.firsts, &mut self.next) {
            self.firsts = vec![END; 2 * group + 1];
        }
    }

    /// The first index of each group, and the links.
    pub(crate) fn lists(&self) -> (impl Iterator<Item = u16>, &Links) {
        (self.firsts.iter().copied().filter(|&first| first != END), &self.next)
    }
}

/// The error is a group for which there is no room.
#[inline]
fn try_link<T>(
    block: &[Option<T>],
    group_of: impl Fn(&T) -> usize,
    firsts: &mut [u16],
    next: &mut Links,
) -> Result<(), usize> {
    for (index, (item, next)) in block.iter().zip(next).enumerate().rev() {
        let Some(group) = item.as_ref().map(&group_of) else { continue };
        #[expect(clippy::cast_possible_truncation, reason = "it is less than `BLOCK`")]
        let index = index as u16;
        *next = std::mem::replace(firsts.get_mut(group).ok_or(group)?, index);
    }
    Ok(())
}
