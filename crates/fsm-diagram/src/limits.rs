//! How large a template can be laid out.

/// The most boxes and arrows together that are laid out for an SVG.
pub const MAX_SVG_SHAPES: usize = 10_000;

/// The most rows and borders that all of an SVG's arrows together may pass.
pub const MAX_SVG_BENDS: usize = 200_000;
