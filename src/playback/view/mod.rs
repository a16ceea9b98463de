//! Turns a board into *layers*, which are the pictures that the renderer draws. `presenter` makes
//! the layer for the current view, and `layers` has the functions that build one. Two views show
//! when each cell of barrier death dies: `death_times` finds the turn, `passes` finds the GPU's
//! pass, and `flood_colours` colours both. `busiest` and `track` find places for the camera, which
//! are the regions of most change and the position of a moving object.

pub(super) mod busiest;
pub(super) mod caption;
pub(super) mod death_times;
pub(super) mod flood_colours;
pub(super) mod layers;
pub(super) mod passes;
pub(super) mod presenter;
pub(super) mod track;
