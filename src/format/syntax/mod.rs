//! What a line of text looks like. Detection and the readers share this, so that they cannot disagree.

pub(super) mod fields;
pub(super) mod ink;
pub(super) mod line;
