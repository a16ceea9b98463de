//! Turns a board into the layers that the window draws, in each of the views.

pub(super) mod busiest;
pub(super) mod death_times;
pub(super) mod flood_colours;
pub(super) mod layers;
pub(super) mod passes;
pub(super) mod presenter;
pub(super) mod track;
