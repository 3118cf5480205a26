//! Machines that have stopped, and are kept so that a copy of another can have their memory.

/// With those that run, they never outnumber the pool's slots by much.
pub(super) struct Spares<M>(Vec<M>);

impl<M> Default for Spares<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M> Spares<M> {
    pub(super) fn keep(&mut self, machines: impl IntoIterator<Item = M>) {
        self.0.extend(machines);
    }

    /// Makes up for a machine that came with memory of its own.
    pub(super) fn discard_one(&mut self) {
        self.0.pop();
    }

    /// Fills and empties slots until the same ones are in use as in `model`, if the spares last.
    pub(super) fn even_out(&mut self, machines: &mut Vec<Option<M>>, model: &[Option<M>]) {
        self.keep(machines.drain(model.len().min(machines.len())..).flatten());
        machines.resize_with(model.len(), || None);
        for (machine, model) in machines.iter_mut().zip(model) {
            match (&machine, model) {
                (Some(_), None) => self.keep(machine.take()),
                (None, Some(_)) => *machine = self.0.pop(),
                _ => {}
            }
        }
    }
}
