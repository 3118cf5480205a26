//! Machines that have stopped, and are kept so that a copy of another can have their memory.

/// With those that run, they never outnumber the pool's slots by much.
pub(crate) struct Spares<M>(
    /// None is empty. With the type of a pool's slots, it adds no code for each machine.
    Vec<Option<M>>,
);

impl<M> Spares<M> {
    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    /// `strip` drops what must not outlive a machine.
    pub(crate) fn keep(&mut self, machines: impl IntoIterator<Item = M>, strip: fn(&mut M)) {
        for mut machine in machines {
            strip(&mut machine);
            self.0.push(Some(machine));
        }
    }

    /// Makes up for a machine that came with memory of its own.
    pub(crate) fn discard_one(&mut self) {
        self.0.pop();
    }

    /// Fills and empties slots until the same ones are in use as in `model`, if the spares last.
    pub(crate) fn even_out(
        &mut self,
        machines: &mut Vec<Option<M>>,
        model: &[Option<M>],
        strip: fn(&mut M),
    ) {
        self.keep(machines.drain(model.len().min(machines.len())..).flatten(), strip);
        machines.resize_with(model.len(), || None);
        for (machine, model) in machines.iter_mut().zip(model) {
            match (&machine, model) {
                (Some(_), None) => self.keep(machine.take(), strip),
                (None, Some(_)) => *machine = self.0.pop().flatten(),
                _ => {}
            }
        }
    }
}
