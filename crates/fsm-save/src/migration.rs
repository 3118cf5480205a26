//! Bringing a snapshot up to date with templates that have changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fsm_template::Suggester;
use fsm_template::parts::name_splits;

use crate::error::{Problem, SaveError};
use crate::format::{
    EntitySnapshot, MachineSnapshot, SavedMachine, SavedState, SavedTree, Snapshot, Source,
};

/// What has become of the templates, states, variables and signals that a snapshot names. All are
/// given here by the names that they have in the snapshot.
///
/// ```
/// use fsm_runtime::save::{Migration, SaveError, Snapshot};
///
/// fn upgrade(snapshot: &mut Snapshot) -> Result<(), SaveError> {
///     let migration = Migration::new()
///         .rename_state("Guard", "Chasing", "Hunting")
///         .rename_template("Guard", "castle:ai guard")
///         .drop_template("Ghost");
///     snapshot.migrate(&migration)
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Migration {
    templates: BTreeMap<String, Changes>,
    uses_latest: bool,
    is_lenient: bool,
}

#[derive(Clone, Debug, Default)]
struct Changes {
    name: Option<String>,
    is_dropped: bool,
    drops_data: bool,
    /// The states whose data is left out.
    emptied: BTreeSet<String>,
    states: Renames,
    /// By the state that declares them, which for the template's own is none.
    variables: BTreeMap<Option<String>, Renames>,
    signals: Renames,
}

/// The new name of each, unless it is dropped.
type Renames = BTreeMap<String, Option<String>>;

/// Tells whether it remains.
fn rename(renames: &Renames, name: &mut String) -> bool {
    let Some(new) = renames.get(name) else { return true };
    new.as_ref().map(|new| name.clone_from(new)).is_some()
}

impl Migration {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The template now has this address, or its type this name.
    pub fn rename_template(self, template: &str, new: &str) -> Self {
        self.change(template, |changes| changes.name = Some(new.to_owned()))
    }

    /// Leaves out the template's machines. It has no effect on the snapshot of one machine.
    pub fn drop_template(self, template: &str) -> Self {
        self.change(template, |changes| changes.is_dropped = true)
    }

    /// Machines that were in `state` are in `new`, with the same elapsed ticks and data. The states of a part that it uses,
    /// such as `Slash.Windup`, follow it unless they are named themselves.
    pub fn rename_state(self, template: &str, state: &str, new: &str) -> Self {
        self.change(template, |changes| _ = changes.states.insert(state.into(), Some(new.into())))
    }

    /// Machines that were in this state keep their other states, and are in the default ones for
    /// the rest.
    pub fn drop_state(self, template: &str, state: &str) -> Self {
        self.change(template, |changes| _ = changes.states.insert(state.into(), None))
    }

    /// Leaves out the machines' own `data`, so that they get the default, or have none.
    pub fn drop_data(self, template: &str) -> Self {
        self.change(template, |changes| changes.drops_data = true)
    }

    /// The same for the `data` of a state.
    pub fn drop_state_data(self, template: &str, state: &str) -> Self {
        self.change(template, |changes| _ = changes.emptied.insert(state.into()))
    }

    /// One of the template's own variables is now called `new`.
    pub fn rename_var(self, template: &str, var: &str, new: &str) -> Self {
        self.change_var(template, None, var, Some(new))
    }

    /// Leaves out one of the template's own variables. If it still has that, it gets its start value.
    pub fn drop_var(self, template: &str, var: &str) -> Self {
        self.change_var(template, None, var, None)
    }

    /// As [`rename_var`](Self::rename_var), for a variable of a state.
    pub fn rename_state_var(self, template: &str, state: &str, var: &str, new: &str) -> Self {
        self.change_var(template, Some(state), var, Some(new))
    }

    /// As [`drop_var`](Self::drop_var), for a variable of a state.
    pub fn drop_state_var(self, template: &str, state: &str, var: &str) -> Self {
        self.change_var(template, Some(state), var, None)
    }

    /// Where `defer` has kept `signal`, it has kept `new`.
    pub fn rename_signal(self, template: &str, signal: &str, new: &str) -> Self {
        self.change(template, |changes| _ = changes.signals.insert(signal.into(), Some(new.into())))
    }

    /// Leaves out this signal where `defer` has kept it.
    pub fn drop_signal(self, template: &str, signal: &str) -> Self {
        self.change(template, |changes| _ = changes.signals.insert(signal.into(), None))
    }

    /// A machine that was running an older version of a loaded template has that version with it in
    /// the snapshot, and no change to states applies to it. This moves it to the stored version.
    pub fn use_latest(self) -> Self {
        Self { uses_latest: true, ..self }
    }

    /// Passes over the templates, states and variables that a snapshot lacks, which are otherwise taken for
    /// mistakes. It is for a migration that is applied to many different saves.
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// `saved` has each template of a snapshot, with the names of all its states if those are known, and its machines.
    fn check<'a>(
        &self,
        saved: impl Iterator<Item = (&'a String, &'a [String], Vec<&'a SavedMachine>)>,
    ) -> Result<(), SaveError> {
        if self.is_lenient {
            return Ok(());
        }
        let mut known = BTreeMap::<&str, Names<'_>>::new();
        for (template, states, machines) in saved {
            known.entry(template).or_default().add(states, &machines);
        }
        for (template, changes) in &self.templates {
            let Some(names) = known.get(template.as_str()) else {
                return Err(names_nothing(template, known.keys().copied()));
            };
            names.check(changes).map_err(|error| error.in_template(template))?;
        }
        Ok(())
    }

    fn change(mut self, template: &str, change: impl FnOnce(&mut Changes)) -> Self {
        change(self.templates.entry(template.to_owned()).or_default());
        self
    }

    fn change_var(self, template: &str, state: Option<&str>, var: &str, new: Option<&str>) -> Self {
        self.change(template, |changes| {
            let renames = changes.variables.entry(state.map(str::to_owned)).or_default();
            renames.insert(var.to_owned(), new.map(str::to_owned));
        })
    }

    fn keeps(&self, template: &str) -> bool {
        self.templates.get(template).is_none_or(|changes| !changes.is_dropped)
    }

    fn apply<'a>(
        &self,
        template: &mut String,
        source: &mut Source,
        machines: impl IntoIterator<Item = &'a mut SavedMachine>,
    ) {
        if self.uses_latest {
            *source = Source::default();
        }
        let Some(changes) = self.templates.get(template) else { return };
        if source.is_absent() {
            machines.into_iter().for_each(|machine| changes.apply(machine));
        }
        changes.name.iter().for_each(|name| template.clone_from(name));
    }
}

/// What a snapshot tells of one template.
#[derive(Default)]
struct Names<'a> {
    /// All, or none if they are not known.
    states: BTreeSet<&'a str>,
    /// As in [`Changes`], for the states that some machine is in.
    variables: BTreeMap<Option<&'a str>, BTreeSet<&'a str>>,
}

impl<'a> Names<'a> {
    fn add(&mut self, states: &'a [String], machines: &[&'a SavedMachine]) {
        self.states.extend(states.iter().map(String::as_str));
        for machine in machines {
            self.variables.entry(None).or_default();
            for state in machine.states.iter().chain(machine.stack.iter().flatten()) {
                let names = state.vars.iter().map(|it| it.name.as_str());
                self.variables.entry(state.name.as_deref()).or_default().extend(names);
            }
        }
    }

    fn check(&self, changes: &Changes) -> Result<(), SaveError> {
        let owners = changes.variables.keys().flatten();
        let mut named = changes.states.keys().chain(&changes.emptied).chain(owners);
        let is_unknown =
            |it: &&String| !self.states.is_empty() && !self.states.contains(it.as_str());
        if let Some(state) = named.find(is_unknown) {
            return Err(names_nothing(state, self.states.iter().copied()));
        }
        for (owner, renames) in &changes.variables {
            let Some(own) = self.variables.get(&owner.as_deref()) else { continue };
            let Some(name) = renames.keys().find(|it| !own.contains(it.as_str())) else { continue };
            let elsewhere = self.variables.iter().find(|(_, names)| names.contains(name.as_str()));
            return Err(match elsewhere {
                Some((Some(state), _)) => SaveError::invalid(format!(
                    "`{name}` is a variable of `{state}`; name that state in `rename_state_var` or `drop_state_var`"
                )),
                Some((None, _)) => SaveError::invalid(format!(
                    "`{name}` is a variable of the template itself; use `rename_var` or `drop_var`"
                )),
                None => names_nothing(name, own.iter().copied()),
            });
        }
        Ok(())
    }
}

fn names_nothing<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> SaveError {
    let nearest = Suggester::default().nearest(name, known).map(str::to_owned);
    Problem::NamesNothing { name: name.to_owned(), nearest }.into()
}

impl Changes {
    fn apply(&self, machine: &mut SavedMachine) {
        for layer in std::iter::once(&mut machine.states).chain(&mut machine.stack) {
            let mut seen = HashSet::new();
            layer.retain_mut(|state| {
                state.kept.retain_mut(|it| rename(&self.signals, &mut it.name));
                if let Some(renames) = self.variables.get(&state.name) {
                    state.vars.retain_mut(|it| rename(renames, &mut it.name));
                }
                state.name.iter_mut().all(|name| self.rename(name))
                    && seen.insert(state.name.clone())
            });
        }
        machine.states.extend(machine.states.is_empty().then(SavedState::default));
        machine.stack.retain(|layer| !layer.is_empty());
        machine.history.retain_mut(|history| {
            history.remembers.retain_mut(|name| self.rename(name));
            self.rename(&mut history.state)
        });
        machine
            .samples
            .retain_mut(|samples| samples.state.iter_mut().all(|name| self.rename(name)));
        self.rename_trees(&mut machine.behaviors);
        machine.data.take_if(|_| self.drops_data);
        machine
            .state_data
            .retain_mut(|it| !self.emptied.contains(&it.state) && self.rename(&mut it.state));
    }

    /// Where two states become one, a tree that runs is kept before one that only has cooldowns.
    fn rename_trees(&self, trees: &mut Vec<SavedTree>) {
        let mut seen = HashSet::new();
        trees.sort_by_key(|tree| !tree.nodes.iter().any(|node| node.running));
        trees.retain_mut(|tree| self.rename(&mut tree.state) && seen.insert(tree.state.clone()));
    }

    /// Tells whether the state remains.
    fn rename(&self, state: &mut String) -> bool {
        // A name with a dot need not be a part's. A wrong rename fails the restore, where a wrong drop would lose the state.
        let follows = |(user, rest)| Some(format!("{}{rest}", self.states.get(user)?.as_ref()?));
        let followed = name_splits(state).find_map(follows);
        if let Some(new) = followed.filter(|_| !self.states.contains_key(state)) {
            *state = new;
            return true;
        }
        rename(&self.states, state)
    }
}

impl MachineSnapshot {
    /// Changes the names in the snapshot.
    ///
    /// # Errors
    ///
    /// If the migration names another template, or a variable that the machine lacks, and is not [lenient](Migration::lenient). The rest of it
    /// is applied all the same.
    pub fn migrate(&mut self, migration: &Migration) -> Result<(), SaveError> {
        let checked = migration.check([(&self.template, &[][..], vec![&self.machine])].into_iter());
        migration.apply(&mut self.template, &mut self.source, [&mut self.machine]);
        checked
    }
}

impl EntitySnapshot {
    /// Changes the names in the snapshot.
    ///
    /// # Errors
    ///
    /// As for [`MachineSnapshot::migrate`].
    pub fn migrate(&mut self, migration: &Migration) -> Result<(), SaveError> {
        let machines = self.machines.iter().map(|it| (&it.template, &[][..], vec![&it.machine]));
        let checked = migration.check(machines);
        self.machines.retain(|named| migration.keeps(&named.template));
        for named in &mut self.machines {
            migration.apply(&mut named.template, &mut named.source, [&mut named.machine]);
        }
        checked
    }
}

impl Snapshot {
    /// Changes the names in the snapshot.
    ///
    /// # Errors
    ///
    /// If the migration names a template that the snapshot lacks, or a state or a variable that its template did not
    /// have, and is not [lenient](Migration::lenient). The rest of it is applied all the same.
    pub fn migrate(&mut self, migration: &Migration) -> Result<(), SaveError> {
        let pools = self.pools.iter().map(|pool| {
            let machines = pool.machines.iter().map(|it| &it.machine);
            (&pool.template, &pool.state_names[..], machines.collect())
        });
        let periods = self.periods.iter().map(|it| (&it.template, &[][..], Vec::new()));
        let checked = migration.check(pools.chain(periods));
        let dropped = self.pools.extract_if(.., |pool| !migration.keeps(&pool.template));
        self.vacant.extend(dropped.map(|pool| pool.place));
        for pool in &mut self.pools {
            let is_changed = pool.source.is_absent() || migration.uses_latest;
            if let Some(changes) = migration.templates.get(&pool.template).filter(|_| is_changed) {
                pool.state_names.retain_mut(|name| changes.rename(name));
            }
            let machines = pool.machines.iter_mut().map(|pooled| &mut pooled.machine);
            migration.apply(&mut pool.template, &mut pool.source, machines);
        }
        self.periods.retain(|period| migration.keeps(&period.template));
        for period in &mut self.periods {
            migration.apply(&mut period.template, &mut Source::default(), []);
        }
        checked
    }
}
