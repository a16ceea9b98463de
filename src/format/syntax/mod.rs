//! Classifies lines, symbols and tokens of text without building any board. Detection and the
//! readers share these judgements, so that they cannot disagree.

pub(crate) mod apgcode;
pub(super) mod array;
pub(super) mod fields;
pub(super) mod line;
pub(crate) mod soup_address;
pub(super) mod style;
pub(super) mod symbol;
pub(super) mod token;
