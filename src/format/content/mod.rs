//! What the readers gather from a file: its cells, and what it says about them.

pub(super) mod drawing;
pub(super) mod listing;
pub(super) mod metadata;
pub(super) mod picture;
pub(super) mod rows;
pub(super) mod surroundings;
