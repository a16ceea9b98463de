//! Tests the window's `Model` together with the worker's `Player`, with no window, no worker thread
//! and no real clock.
//!
//! `rig` joins the two. `model_based` takes random steps and checks them against `oracle`. The
//! other files test one subject each.

mod ambient;
mod camera;
mod census;
mod comparing;
mod editing;
mod explaining;
mod model_based;
mod oracle;
mod rig;
mod scenarios;
mod search;
mod widgets;
