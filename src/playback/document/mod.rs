//! The board as a document: its file, its backup, and the boards that it has replaced.

pub(super) mod backup;
pub(super) mod clipboard;
pub(super) mod replaced;
pub(super) mod reshape;
pub(super) mod saving;
