//! Turns a board into *layers*, which are the pictures that the renderer draws. `presenter` makes
//! the layer for the current view, and `layers` has the functions that build one.
//!
//! Two views show when each cell of barrier death dies. `death_times` finds the turn, `passes` finds
//! the GPU's pass, `timed_flood` holds both, and `flood_colours` colours them. `ping_pong` shows the
//! GPU's two textures under any other rule.
//!
//! `caption`, `legend`, `cell_labels` and `sealed_region` explain a picture. `body`, `busiest`,
//! `motion` and `track` find places for the camera, such as the regions of most change.

pub(super) mod body;
pub(super) mod busiest;
pub(super) mod caption;
pub(super) mod cell_labels;
pub(super) mod death_times;
mod flood_colours;
pub(super) mod layers;
pub(super) mod legend;
pub(super) mod motion;
pub(super) mod passes;
pub(super) mod ping_pong;
pub(super) mod presenter;
pub(super) mod sealed_region;
mod timed_flood;
pub(super) mod track;
