//! A runtime as the inspector's [`Game`].

use std::io;

use fsm_core::Seen;
use fsm_inspector::{Change, Family, Game, Inspector, Machine, Recorder, STOPPED, Saved};
use fsm_machine::request::{Handle, Key};
use fsm_machine::{Context, EntityKey, Lent, Orphans};
use fsm_template::Value;

use crate::registry::entry::Entry;
use crate::registry::runtime::Runtime;
use crate::scheduler::header::Header;
use crate::scheduler::observers::{History, Subject};
use crate::scheduler::record::Record;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Serves a page that shows this runtime's machines, and prints its address to standard error. The
    /// page is answered at the start of each [`tick`](Self::tick), and can pause those.
    ///
    /// # Errors
    ///
    /// If no port can be opened.
    pub fn inspect(&mut self) -> io::Result<()> {
        self.inspect_with(Inspector::default()).map(|url| eprintln!("fsm inspector: {url}"))
    }

    /// The same with a port or with files to edit, in place of any earlier one. It gives the address,
    /// and prints nothing.
    ///
    /// # Errors
    ///
    /// If the port cannot be opened, or a file cannot be edited.
    pub fn inspect_with(&mut self, inspector: Inspector) -> io::Result<String> {
        // The earlier one may hold the port.
        (self.inspector, self.tick_state.observers.inspector) = (None, None);
        let attachment = inspector.attach()?;
        let url = attachment.url().to_owned();
        self.tick_state.observers.inspector = Some(Box::new(attachment.recorder().clone()));
        self.inspector = Some(Box::new(attachment));
        Ok(url)
    }

    /// Whether the page has paused the machines, so that the rest of the game can wait too. Keep
    /// calling [`tick`](Self::tick) meanwhile.
    #[must_use]
    pub fn inspector_is_paused(&self) -> bool {
        self.inspector.as_ref().is_some_and(|attachment| attachment.is_paused())
    }

    /// Answers the page, as each [`tick`](Self::tick) does. Call it on the frames that have no tick, as in a pause menu.
    pub fn answer_inspector(&mut self, context: &mut Lent<'_, '_, '_, F>) {
        if let Some(mut attachment) = self.inspector.take() {
            attachment.answer(&mut Inspected { runtime: self, context });
            self.inspector = Some(attachment);
        }
    }

    /// Tells whether the coming tick is to run.
    pub(crate) fn serve_inspector(&mut self, context: &mut Lent<'_, '_, '_, F>) -> bool {
        let Some(mut attachment) = self.inspector.take() else { return true };
        let may_tick = attachment.serve(&mut Inspected { runtime: self, context });
        self.inspector = Some(attachment);
        may_tick
    }
}

struct Inspected<'x, 'r, 'a: 'r, 'b: 'r, F: Context + ?Sized, E: EntityKey> {
    runtime: &'x mut Runtime<F, E>,
    context: &'x mut Lent<'r, 'a, 'b, F>,
}

impl<F: Context + ?Sized, E: EntityKey> Inspected<'_, '_, '_, '_, F, E> {
    fn entry(&self, template: u64) -> Option<&Entry<F, E>> {
        self.runtime.pools.iter().find(|entry| entry.header.inspected_template() == template)
    }

    #[expect(clippy::cast_possible_truncation, reason = "the casts take an id apart")]
    fn find(&self, key: fsm_inspector::Key) -> Option<(Key, Handle)> {
        let Entry { header, .. } = self.entry(key.template)?;
        let generations = (header.generation, (key.machine >> 32) as u32);
        let handle = Handle::new(header.key(key.machine as u32), generations);
        Some((self.runtime.pools.key_of(handle)?, handle))
    }

    fn key_of(&self, handle: Handle) -> Option<fsm_inspector::Key> {
        let Key { pool, slot } = self.runtime.pools.key_of(handle)?;
        let Entry { header, slots, .. } = &self.runtime.pools[pool];
        Some(header.inspected(slot, slots.record(slot)))
    }

    fn show(&self, entry: &Entry<F, E>, slot: u32, visit: &mut dyn FnMut(Machine<'_>)) {
        let view = self.runtime.view(entry.header.key(slot));
        visit(Machine {
            id: entry.header.inspected(slot, entry.slots.record(slot)).machine,
            name: view.name(),
            entity: view.entity().map(|entity| entity as _),
            is_suspended: view.is_suspended(),
            ..Machine::new(&view)
        });
    }
}

impl<F: Context + ?Sized, E: EntityKey> Game for Inspected<'_, '_, '_, '_, F, E> {
    fn now(&self) -> u64 {
        self.runtime.now()
    }

    fn count(&mut self) -> usize {
        self.runtime.len()
    }

    fn templates(&mut self) -> Vec<fsm_inspector::Template> {
        let all =
            self.runtime.pools.iter().map(|Entry { header, slots, .. }| fsm_inspector::Template {
                id: header.inspected_template(),
                name: header.template.name().to_owned(),
                machines: slots.len(),
            });
        all.filter(|template| template.machines > 0).collect()
    }

    fn source(&mut self, template: u64) -> Option<Value> {
        let entry = self.entry(template)?;
        entry.header.source.as_deref().cloned().or_else(|| entry.machines.labels().sketch())
    }

    fn each(&mut self, template: u64, visit: &mut dyn FnMut(Machine<'_>)) {
        if let Some(entry) = self.entry(template) {
            entry.slots.occupied().for_each(|slot| self.show(entry, slot, visit));
        }
    }

    fn one(&mut self, key: fsm_inspector::Key, visit: &mut dyn FnMut(Machine<'_>)) {
        if let Some((Key { pool, slot }, _)) = self.find(key) {
            self.show(&self.runtime.pools[pool], slot, visit);
        }
    }

    fn family(&mut self, key: fsm_inspector::Key) -> Family {
        let Some((key, _)) = self.find(key) else { return Family::default() };
        let view = self.runtime.view(key);
        Family {
            owner: view.owner().and_then(|it| self.key_of(it.handle())),
            children: view.children().filter_map(|it| self.key_of(it.handle())).collect(),
        }
    }

    fn change(&mut self, key: fsm_inspector::Key, change: Change) -> Result<bool, String> {
        let (_, handle) = self.find(key).ok_or(STOPPED)?;
        let acted = match change {
            Change::Emit(signal) => self.runtime.emit(handle, signal, self.context),
            Change::Set(name, value) => self.runtime.set_var(handle, &name, value).map(|()| true),
            Change::Cancel => self.runtime.cancel(handle, self.context).map(|()| true),
        };
        acted.map_err(|error| error.to_string())
    }

    fn reload(&mut self, saved: &Saved) -> Result<(), String> {
        let reload = saved.with_renames(Orphans::KeepTheRest.into());
        let reloaded =
            self.runtime.reload_template(&saved.name, saved.template.clone(), reload, self.context);
        reloaded.map(drop).map_err(|error| error.to_string())
    }
}

impl<E> History<E> for Recorder {
    fn is_on(&self) -> bool {
        self.is_on()
    }

    fn note_start(&self, subject: &Subject<'_, E>) {
        self.note_start(subject.header.inspected(subject.slot, subject.record));
    }

    fn note(&self, subject: &Subject<'_, E>, now: u64, seen: Seen<'_>) {
        let Subject { header, slot, record, labels, tick, .. } = *subject;
        self.note(header.inspected(slot, record), (tick, now), labels.shape(), seen);
    }

    fn forget_after(&self, tick: Option<u64>) {
        self.forget_after(tick);
    }
}

impl Header {
    /// What the inspector calls this pool, for as long as it runs one version.
    fn inspected_template(&self) -> u64 {
        fsm_core::mix(self.inspected_pool(), self.version_id)
    }

    fn inspected_pool(&self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.id.0)
    }

    fn inspected<E>(&self, slot: u32, record: &Record<E>) -> fsm_inspector::Key {
        let within = u64::from(record.generation()) << 32 | u64::from(self.numbers.of(slot));
        let machine = u128::from(self.inspected_pool()) << 64 | u128::from(within);
        fsm_inspector::Key { template: self.inspected_template(), machine }
    }
}
