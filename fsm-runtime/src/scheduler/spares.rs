//! Machines that have stopped, and are kept so that a copy of another can have their memory.

/// With those that run, they never outnumber the pool's slots by much.
pub(crate) struct Spares<M> {
    machines: Vec<M>,
    strip: fn(&mut M),
}

impl<M> Spares<M> {
    /// `strip` drops what must not outlive a machine.
    pub(crate) fn new(strip: fn(&mut M)) -> Self {
        Self { machines: Vec::new(), strip }
    }

    pub(crate) fn keep(&mut self, machines: impl IntoIterator<Item = M>) {
        for mut machine in machines {
            (self.strip)(&mut machine);
            self.machines.push(machine);
        }
    }

    /// Makes up for a machine that came with memory of its own.
    pub(crate) fn discard_one(&mut self) {
        self.machines.pop();
    }

    /// Fills and empties slots until the same ones are in use as in `model`, if the spares last.
    pub(crate) fn even_out(&mut self, machines: &mut Vec<Option<M>>, model: &[Option<M>]) {
        self.keep(machines.drain(model.len().min(machines.len())..).flatten());
        machines.resize_with(model.len(), || None);
        for (machine, model) in machines.iter_mut().zip(model) {
            match (&machine, model) {
                (Some(_), None) => self.keep(machine.take()),
                (None, Some(_)) => *machine = self.machines.pop(),
                _ => {}
            }
        }
    }
}
