//! Where one machine stands, and what each way out is waiting for.

use fsm_core::{Cause, CellKind, Role, StateId, Status, TransitionId};
use serde::Serialize;

use super::recorder::Fired;
use super::{Log, Machine};

/// All that the page shows of one machine. States, transitions and nodes go by their ids.
#[derive(Debug, Serialize)]
pub struct Detail {
    title: String,
    status: String,
    /// Each with its ticks.
    active: Vec<(u32, u64)>,
    running: Vec<usize>,
    /// Those of the template, and then those of the active states.
    variables: Vec<Variable>,
    /// The signals that `defer` holds, oldest first. They go by name, since `fsm!` may number them otherwise.
    kept: Vec<String>,
    ways: Vec<Way>,
    /// The newest comes first.
    fired: Vec<Fired>,
}

#[derive(Debug, Serialize)]
struct Variable {
    state: u32,
    name: String,
    /// As text, since the page's numbers have 53 bits and only one type.
    value: String,
}

/// A transition of an active state.
#[derive(Debug, Default, Serialize)]
struct Way {
    transition: usize,
    /// The ticks that its delay has counted.
    elapsed: Option<u64>,
    /// Those that it waits, if Rust has given them.
    wait: Option<u64>,
    is_spent: bool,
    /// That of its `becomes`.
    sample: Option<bool>,
    /// The last result of its guard, and the tick of that.
    guard: Option<(bool, u64)>,
}

impl Detail {
    /// Reads a machine's cells, and runs nothing.
    #[must_use]
    pub fn new(machine: &Machine<'_>, log: &Log) -> Self {
        let (view, shape) = (machine.view, machine.view.shape);
        let edges =
            (0..shape.edges.len()).map(TransitionId::new).filter(|_| machine.status.is_running());
        let status = match machine.status {
            Status::Running if machine.is_suspended => "suspended".into(),
            Status::Running => "running".into(),
            Status::Ended => "ended".into(),
            other => other
                .fault()
                .map_or_else(|| "cancelled".into(), |fault| format!("faulted: {fault}")),
        };
        Self {
            title: machine.title(),
            status,
            active: view.active().map(|state| (state.0, view.elapsed(state))).collect(),
            running: view.running_nodes().map(fsm_core::NodeId::index).collect(),
            variables: variables(machine),
            kept: (0..)
                .map_while(|place| shape.kept.get(view.cells, place))
                .map(|it| machine.labels.signal_name(it.signal).to_owned())
                .collect(),
            ways: edges
                .filter(|&id| view.is_active(shape.edge(id).source))
                .map(|id| way(machine, log, id))
                .collect(),
            fired: log.fired.iter().copied().collect(),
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
            value: it.get(view.cells).to_string(),
        })
        .collect()
}

fn way(&Machine { view, labels, .. }: &Machine<'_>, log: &Log, id: TransitionId) -> Way {
    let constants = labels.constants();
    let (source, cause): (StateId, _) = (view.shape.edge(id).source, view.shape.edge(id).cause);
    let mut way = Way {
        transition: id.index(),
        elapsed: (cause == Cause::Delay).then(|| view.elapsed(source)),
        wait: constants.iter().find(|&&(transition, _)| transition == id).map(|&(_, ticks)| ticks),
        guard: log.guards.get(&id).copied(),
        ..Way::default()
    };
    for extra in view.shape.extras_of(source) {
        let get = |kind| view.cells.get(kind, extra.cell);
        match extra.role {
            Role::Spent { transition, .. } if transition == id => {
                way.is_spent = get(CellKind::Flag) != 0;
            }
            Role::Repeat { transition, .. } if transition == id => {
                way.elapsed = Some(view.cells.clock(extra.cell).elapsed(view.now));
            }
            Role::Computed(transition) if transition == id => way.wait = Some(get(CellKind::Word)),
            Role::Sample(transition) if transition == id => {
                way.sample = Some(get(CellKind::Flag) != 0);
            }
            _ => {}
        }
    }
    way
}
