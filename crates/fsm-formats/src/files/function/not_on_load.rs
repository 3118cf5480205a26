//! The templates of functions that do not run on load.
//!
//! Such a function may be an uninstaller or a hard mode, so it runs on a scratch copy of storage.
//! Only the templates that it writes anew are kept.

use std::collections::HashSet;
use std::mem;

use fsm_template::sort::Arrange;
use fsm_template::{Diagnostic, Value};

use super::command::{self, Operation};
use super::evaluate::{Evaluator, Write, Writes, skipped};
use super::library::{Function, full_id};
use super::store::Store;
use crate::files::limits::Exceeded;
use crate::files::notes::{Region, Skipped};
use crate::storage::{Address, Size, Storage};

/// What the functions after load have added.
#[derive(Default)]
struct Additions {
    /// Where a template was put in storage.
    adopted: HashSet<Address>,
    /// Templates whose address was taken.
    variants: Vec<(Address, Value)>,
}

impl<'a> Evaluator<'a> {
    /// Runs every function that has not run. Gives storage, and the templates that have no place
    /// in it.
    pub(in crate::files) fn finish(
        mut self,
    ) -> Result<(Storage, Vec<(Address, Value)>), Diagnostic> {
        self.loaded = Some(mem::take(&mut self.storage));
        let mut additions = Additions::default();
        for (target, cause) in mem::take(&mut self.maybe_called) {
            for function in self.resolve(target).map_err(|limit| limit.at(&cause.span))? {
                self.run_other(function, Some(&cause), &mut additions)?;
            }
        }
        for function in self.callers_first() {
            self.run_other(function, None, &mut additions)?;
        }
        Ok((self.loaded.unwrap_or_default(), additions.variants))
    }

    /// A function that another calls may hold only a part of a template.
    fn callers_first(&self) -> Vec<&'a Function> {
        let mut called = HashSet::new();
        for function in self.functions.iter() {
            for line in function.lines() {
                called.extend(command::callee(line).map(full_id));
            }
        }
        for tagged in self.functions.tags().values() {
            called.extend(tagged.iter().cloned());
        }
        let mut functions: Vec<_> = self.functions.iter().collect();
        functions.arrange_by_key(|it| called.contains(it.id()));
        functions
    }

    fn run_other(
        &mut self,
        function: &'a Function,
        cause: Option<&Skipped>,
        additions: &mut Additions,
    ) -> Result<(), Diagnostic> {
        if self.runs.contains_key(function.id()) {
            return Ok(());
        }
        self.run(function)?;
        let written = mem::take(&mut self.written);
        let Some(first) = written.values().next() else { return Ok(()) };
        self.gather(&written, cause, additions).map_err(|limit| limit.at(&first.line.whole_span()))
    }

    fn gather(
        &mut self,
        written: &Writes<'a>,
        cause: Option<&Skipped>,
        additions: &mut Additions,
    ) -> Result<(), Exceeded> {
        let mut loaded = self.loaded.take().unwrap_or_default();
        let mut scratch = mem::take(&mut self.storage);
        let known = self.touched(&loaded, written)?;
        for (address, write) in self.touched(&scratch, written)? {
            let Some(new) = self.on(&mut scratch).fetch(&address)?.pop() else { continue };
            match loaded.get_all(&address).first().filter(|_| known.contains_key(&address)) {
                None => {
                    self.put(&mut loaded, &address, new)?;
                    additions.adopted.insert(address);
                }
                Some(old) if **old == new => {}
                Some(_) if write.is_whole => {
                    self.budget.store(Size::of(&new))?;
                    additions.variants.push((address, new));
                }
                Some(_) if cause.is_some() || additions.adopted.contains(&address) => {
                    let unordered = || skipped(write.line, "its function does not run on load");
                    self.notes.skip(Region::of(&address), cause.cloned().unwrap_or_else(unordered));
                }
                Some(_) => {}
            }
        }
        for address in known.keys() {
            for old in self.on(&mut loaded).fetch(address)? {
                self.put(&mut scratch, address, old)?;
            }
            self.revision += 1;
        }
        (self.loaded, self.storage) = (Some(loaded), scratch);
        Ok(())
    }

    /// The templates in `storage` that lie at, above or below what was written.
    fn touched(&mut self, storage: &Storage, written: &Writes<'a>) -> Result<Writes<'a>, Exceeded> {
        let mut touched = Writes::new();
        for (target, &Write { line, .. }) in written {
            let search = storage.templates_near(target);
            self.budget.work(search.steps)?;
            for (address, _) in search.found {
                let is_whole =
                    Region::exactly(target).is_some_and(|it| it.contains(&Region::of(&address)));
                touched.entry(address).or_insert(Write { line, is_whole }).is_whole |= is_whole;
            }
        }
        Ok(touched)
    }

    /// A template in a list that is shorter here has no place, and is left out.
    fn put(
        &mut self,
        storage: &mut Storage,
        address: &Address,
        value: Value,
    ) -> Result<(), Exceeded> {
        self.on(storage).write(address, Operation::Set, vec![value]).map(drop)
    }

    fn on<'s>(&'s mut self, storage: &'s mut Storage) -> Store<'s> {
        Store { storage, budget: &mut self.budget }
    }
}
