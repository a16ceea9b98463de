//! What the readers gather from a file: its cells, and what it says about them.

pub(super) mod drawing;
pub(super) mod metadata;
pub(super) mod omissions;
pub(super) mod picture;
pub(super) mod rows;
