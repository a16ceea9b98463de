//! The window's mind and the worker's together, with no thread, no window and no real clock.

mod camera;
mod comparing;
mod editing;
mod model_based;
mod oracle;
mod rig;
mod scenarios;
mod survey;
mod widgets;
