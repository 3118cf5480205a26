//! Where one machine stands, and why. It is read from the machine's cells and its log, and nothing is run.

mod line;
mod log;
mod replay;
mod transitions;
mod tree;

use fsm_core::{Kept, Number, StateId, Status, View};
use fsm_template::ast::Template;
use serde::Serialize;

use self::transitions::{FiredTransition, WaitingTransition, waiting};
use self::tree::{Tree, trees};
use crate::Machine;

pub use self::log::Log;

/// All that the page shows of one machine. States, transitions and nodes go by their ids.
#[derive(Debug, Serialize)]
pub struct Detail {
    title: String,
    status: String,
    /// Each with its ticks.
    active: Vec<(u32, u64)>,
    /// The states that each `push` has paused, the newest first.
    stack: Vec<Vec<u32>>,
    /// Those of the template, and then those of the active states.
    variables: Vec<Variable>,
    /// The signals that `defer` holds, oldest first.
    kept: Vec<String>,
    trees: Vec<Tree>,
    ways: Vec<WaitingTransition>,
    /// The newest comes first.
    fired: Vec<FiredTransition>,
}

#[derive(Debug, Serialize)]
struct Variable {
    state: u32,
    name: String,
    ty: &'static str,
    /// As text, since the page's numbers have 53 bits and only one type.
    value: String,
}

impl Detail {
    /// For a machine that has only ever run `template`.
    #[must_use]
    pub fn new(machine: &Machine<'_>, template: &Template, log: &Log) -> Self {
        Self::with_versions(machine, template, log, |_| Some(template))
    }

    /// `version` gives the template with an id, for the transitions that fired before a reload.
    pub(crate) fn with_versions<'a>(
        machine: &Machine<'_>,
        template: &Template,
        log: &Log,
        version: impl Fn(u64) -> Option<&'a Template>,
    ) -> Self {
        let view = machine.view;
        let layer = |cells| {
            View { shape: view.shape, cells: &cells, now: 0 }.active().map(|it| it.0).collect()
        };
        let fired = log.fired.iter().filter_map(|fired| {
            let version = version(fired.version)?;
            Some(FiredTransition::new(fired, version, std::ptr::eq(version, template)))
        });
        Self {
            title: machine.title(),
            status: status(machine),
            active: view.active().map(|state| (state.0, view.elapsed(state))).collect(),
            stack: view.stack().map(layer).collect(),
            variables: variables(machine),
            kept: view.shape.kept.all(view.cells).map(|it| kept(machine, &it)).collect(),
            trees: trees(machine, template, log),
            ways: waiting(machine, template, log),
            fired: fired.collect(),
        }
    }
}

fn status(machine: &Machine<'_>) -> String {
    match machine.status {
        Status::Running if machine.is_suspended => "suspended".into(),
        Status::Running => "running".into(),
        Status::Ended => "ended".into(),
        other => {
            other.fault().map_or_else(|| "cancelled".into(), |fault| format!("faulted: {fault}"))
        }
    }
}

fn variables(&Machine { view, labels, .. }: &Machine<'_>) -> Vec<Variable> {
    let owners = std::iter::once(StateId::ROOT).chain(view.active());
    let variables = owners.flat_map(|state| view.shape.variables_of(state));
    variables
        .map(|(index, it)| Variable {
            state: it.owner.0,
            name: labels.variable_name(index).to_owned(),
            ty: it.ty().name(),
            value: it.get(view.cells).to_string(),
        })
        .collect()
}

/// Such as `hit, damage = 3, 4 ticks left`.
fn kept(&Machine { view, labels, .. }: &Machine<'_>, kept: &Kept) -> String {
    let fields = kept.fields.iter().enumerate().map_while(|(place, &bits)| {
        let (name, ty) = labels.field(kept.signal, place)?;
        Some(format!("{name} = {}", Number::from_bits(ty, bits)))
    });
    let left = u64::from(kept.expiry).saturating_sub(kept.since.elapsed(view.now));
    let expiry = (kept.expiry > 0).then(|| format!("{} left", line::ticks(left)));
    let name = labels.signal_name(kept.signal).to_owned();
    std::iter::once(name).chain(fields).chain(expiry).collect::<Vec<_>>().join(", ")
}
