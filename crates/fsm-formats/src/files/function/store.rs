//! Edits to storage that are paid for before they are made.

use std::borrow::Cow;

use fsm_template::Value;

use super::command::Operation;
use crate::files::limits::{Budget, Exceeded};
use crate::storage::{Address, Edit, Size, Storage, StorageError, StorageId};

/// How many of a list's items are moved aside in the time of one step.
const SHIFTS_PER_STEP: usize = 16;

pub(super) struct Store<'a> {
    pub(super) storage: &'a mut Storage,
    pub(super) budget: &'a mut Budget,
}

impl Store<'_> {
    /// Copies a root in, unless its id has been used here before.
    pub(super) fn seed(&mut self, id: &StorageId, root: &Value) -> Result<(), Exceeded> {
        if self.storage.revision(id) == 0 {
            self.budget.store(Size::of(root))?;
            self.storage.set_root(id.clone(), root.clone());
        }
        Ok(())
    }

    /// Copies of the values at an address.
    pub(super) fn fetch(&mut self, source: &Address) -> Result<Vec<Value>, Exceeded> {
        let reach = self.storage.reach(source, self.budget.steps_left());
        self.budget.work(reach.steps)?;
        let size = Size::of_all(&reach.matches);
        self.budget.store(size)?;
        self.budget.release(size);
        Ok(reach.matches.into_iter().map(Cow::into_owned).collect())
    }

    /// Gives whether storage may have changed. The inner error is for a command that fails in the
    /// game too, and changes nothing.
    pub(super) fn write(
        &mut self,
        target: &Address,
        operation: Operation,
        mut values: Vec<Value>,
    ) -> Result<Result<bool, StorageError>, Exceeded> {
        if operation == Operation::Set {
            values.drain(..values.len().saturating_sub(1));
        }
        let Some(size) = self.pay(target, operation, &values)? else { return Ok(Ok(false)) };
        let edits = match operation {
            Operation::Set => values.into_iter().map(Edit::Set).collect(),
            Operation::Merge => values.into_iter().map(Edit::Merge).collect(),
            Operation::Insert(index) => vec![Edit::Insert(index, values)],
        };
        let written = edits.into_iter().try_for_each(|edit| {
            match self.storage.edit_quietly(target, edit)? {
                0 => Err(StorageError::NotFound { address: target.clone(), nearest: None }),
                _ => Ok(()),
            }
        });
        Ok(written.map(|()| true).inspect_err(|_| self.budget.release(size)))
    }

    /// Gives whether storage has changed.
    pub(super) fn remove(&mut self, target: &Address) -> Result<bool, Exceeded> {
        let reach = self.storage.reach(target, self.budget.steps_left());
        self.budget.work(reach.steps + reach.siblings)?;
        self.budget.release(Size::of_all(&reach.matches));
        Ok(self.storage.remove(target) > 0)
    }

    /// Gives the size that was paid for, or nothing if the edit would change nothing.
    fn pay(
        &mut self,
        target: &Address,
        operation: Operation,
        values: &[Value],
    ) -> Result<Option<Size>, Exceeded> {
        let reach = self.storage.reach(target, self.budget.steps_left());
        let old = || reach.matches.iter().map(|it| &**it);
        let size = Size::of_all(values).times(old().len() + reach.missing).plus(reach.created);
        let rounds = if operation == Operation::Merge { values.len() } else { 1 };
        let effort: usize = old().map(|old| effort(operation, old)).sum();
        self.budget.work((reach.steps + effort).saturating_mul(rounds))?;
        if reach.missing == 0 && old().len() > 0 && old().all(|old| is_idle(operation, old, values))
        {
            return self.budget.visit(size).map(|()| None);
        }
        if operation == Operation::Set {
            let replaced = Size::of_all(&reach.matches);
            self.budget.visit(replaced)?;
            self.budget.release(replaced);
        }
        self.budget.store(size).map(|()| Some(size))
    }
}

/// The steps that an edit takes in one target, beyond copying.
fn effort(operation: Operation, target: &Value) -> usize {
    let length = target.as_list().map_or(0, <[Value]>::len);
    match operation {
        Operation::Set | Operation::Merge => 0,
        Operation::Insert(index @ 0..) => {
            length.saturating_sub(index.unsigned_abs()) / SHIFTS_PER_STEP
        }
        Operation::Insert(index) => length.min(index.unsigned_abs()) / SHIFTS_PER_STEP,
    }
}

fn is_idle(operation: Operation, old: &Value, values: &[Value]) -> bool {
    match operation {
        Operation::Set => values.iter().all(|new| old == new),
        Operation::Merge => values.iter().all(|new| is_merged(old, new)),
        Operation::Insert(_) => false,
    }
}

fn is_merged(old: &Value, new: &Value) -> bool {
    match (old.as_compound(), new.as_compound()) {
        (Some(old), Some(new)) => new
            .iter()
            .all(|field| old.get(&field.key).is_some_and(|old| is_merged(old, &field.value))),
        _ => old == new,
    }
}
