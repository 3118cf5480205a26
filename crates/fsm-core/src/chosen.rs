//! The transitions that will fire together, and conflicts between them.

use crate::{Buffer, Shape, StateId, TransitionId};

/// The transitions of one step, in the order they were chosen.
///
/// States are visited in document order, and the domains of chosen transitions never overlap, so
/// this is also the document order of their domains. A newcomer can only conflict with the last.
#[derive(Debug)]
pub struct Chosen<B> {
    buffer: B,
    len: usize,
}

impl<B: Buffer> Chosen<B> {
    pub(crate) const EMPTY: Self = Self { buffer: B::EMPTY, len: 0 };
}

impl<B: AsMut<[TransitionId]>> Chosen<B> {
    /// An empty choice, with room for as many transitions as lowering says can fire together.
    #[inline]
    pub fn new(buffer: B) -> Self {
        Self { buffer, len: 0 }
    }

    /// Chooses `transition`, unless it would exit a state that a chosen one exits. Even then it
    /// wins, and takes the other's place, if its state lies inside the other's.
    pub fn offer(&mut self, shape: Shape<'_>, transition: TransitionId) -> bool {
        let edge = shape.edge(transition);
        let mut beaten = None;
        if let Some(domain) = edge.exited_domain() {
            let overlaps = |other| shape.covers(other, domain) || shape.covers(domain, other);
            for (place, source, _) in self.exiting(shape).take_while(|&(.., other)| overlaps(other))
            {
                if !shape.covers(source, edge.source) {
                    return false;
                }
                beaten = Some(place);
            }
        }
        if let Some(place) = beaten {
            self.buffer.as_mut().copy_within(place + 1..self.len, place);
            self.len -= 1;
        }
        self.choose(transition);
        true
    }

    /// Chooses a transition that lowering has shown to conflict with none.
    #[inline]
    pub fn choose(&mut self, transition: TransitionId) {
        self.buffer.as_mut()[self.len] = transition;
        self.len += 1;
    }

    /// Whether a chosen transition will exit `state`, which is being visited.
    #[inline]
    pub fn will_exit(&mut self, shape: Shape<'_>, state: StateId) -> bool {
        self.exiting(shape).next().is_some_and(|(.., domain)| shape.covers(domain, state))
    }

    /// The place, source and domain of each chosen transition that exits something, last first.
    fn exiting(&mut self, shape: Shape<'_>) -> impl Iterator<Item = (usize, StateId, StateId)> {
        let chosen = self.buffer.as_mut()[..self.len].iter().enumerate().rev();
        chosen.filter_map(move |(place, &transition)| {
            let edge = shape.edge(transition);
            Some((place, edge.source, edge.exited_domain()?))
        })
    }

    /// Starts the next choice. The old one stays readable by [`Self::get`] until the next offer.
    #[inline]
    pub(crate) fn take_len(&mut self) -> usize {
        core::mem::take(&mut self.len)
    }

    #[inline]
    pub(crate) fn get(&mut self, place: usize) -> TransitionId {
        self.buffer.as_mut()[place]
    }
}
