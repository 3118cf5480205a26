//! What the interpreter keeps for a chart.

use fsm_core::SignalId;

use super::code::Code;
use super::quiet::QuietTicks;
use crate::chart::Chart;

/// A chart, assembled for running.
#[derive(Debug)]
pub struct Interpreter {
    pub(super) chart: Chart,
    pub(super) code: Code,
    pub(super) quiet_ticks: QuietTicks,
    /// Every signal, in the order of its name.
    pub(super) signals_by_name: Vec<SignalId>,
    pub(super) node_labels: Vec<String>,
    pub(super) invariants: Vec<String>,
}
