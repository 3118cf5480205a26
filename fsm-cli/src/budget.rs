//! The `--budget` option.

use clap::Args;
use fsm_prove::Budget;

#[derive(Args, Clone, Copy)]
pub(crate) struct BudgetOption {
    /// The most steps of the machine to explore, for each template
    #[arg(long, value_name = "STEPS", default_value_t = Budget::default().steps())]
    budget: u64,
}

impl From<BudgetOption> for Budget {
    fn from(option: BudgetOption) -> Self {
        Self::new(option.budget)
    }
}
