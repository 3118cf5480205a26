//! What the interpreter keeps for a chart.

use std::sync::OnceLock;

use fsm_core::SignalId;
use fsm_template::Chart;

use crate::code::Code;
use crate::quiet::QuietTicks;

/// A chart, assembled for running.
#[derive(Debug)]
pub struct Interpreter {
    pub(crate) chart: Chart,
    pub(crate) code: Code,
    pub(crate) quiet_ticks: QuietTicks,
    /// Every signal, in the order of its name.
    pub(crate) signals_by_name: Vec<SignalId>,
    pub(crate) node_labels: Vec<String>,
    pub(crate) invariants: Vec<String>,
    /// If observers get notes, the same chart with those. It is made for the first call that has an observer.
    pub(crate) with_notes: Option<OnceLock<Box<Self>>>,
}
