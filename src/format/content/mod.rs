//! Holds what the readers in `codecs` gather from a file: its cells, and what it says about them.
//! Builders that several readers share are here, as are the helpers that several writers share.

pub(super) mod drawing;
pub(super) mod listing;
pub(super) mod metadata;
pub(super) mod picture;
pub(super) mod rows;
pub(super) mod surroundings;
