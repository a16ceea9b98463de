//! What a line of text looks like. Detection and the readers share this, so that they cannot disagree.

pub(crate) mod apgcode;
pub(super) mod array;
pub(super) mod fields;
pub(super) mod line;
pub(super) mod style;
pub(super) mod symbol;
pub(super) mod token;
