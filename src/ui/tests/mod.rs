//! The window's mind and the worker's together, with no thread, no window and no real clock.

mod camera;
mod census;
mod comparing;
mod editing;
mod model_based;
mod oracle;
mod rig;
mod scenarios;
mod widgets;
