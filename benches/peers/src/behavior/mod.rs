//! Trees and plans, over those of other libraries.

mod bonsai;
mod dogoap;
#[path = "../../../behaviors/mod.rs"]
mod ours;

use crate::Figure;
use crate::measure::ratios;

pub(crate) const FIGURES: &[Figure] = &[
    ("tree", 0.33, || ratios(100, &mut [&mut bonsai::tree(), &mut ours::tree::compiled()])),
    ("plan", 0.33, || ratios(1, &mut [&mut dogoap::plan(), &mut ours::plan::compiled()])),
];
