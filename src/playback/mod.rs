//! Runs, edits, checks and saves a board, with no code for the window itself. The window (`ui` and
//! `window`) uses it through a [`Worker`], and `soupglass render` uses a [`Session`] directly. Each
//! part below owns the parts that are drawn under it.
//!
//! ```text
//! Worker                  worker/      the thread that serves the window's requests
//!   Player                worker/      carries out the requests, and runs the board between them
//!     Document            document/    the board's file, its backup, and the boards before it
//!       Session           session.rs   one board, with the four parts below
//!         Timeline        timeline/    the engine, and the history for rewinding and undo
//!         Analysis        analysis.rs  the population, its plot, and whether the board repeats
//!         Presenter       view/        the pictures of the board
//!         Comparer        compare/     checks against a second engine or a file
//! ```
//!
//! `panes` gathers the pictures of a session. `export` saves them as PNG and GIF files, and `output`
//! saves reports and tables. `surprise` finds random rules that are worth watching, and `search` runs
//! a soup search beside the board.

mod analysis;
mod compare;
mod document;
mod export;
mod output;
mod panes;
mod search;
mod session;
mod surprise;
#[cfg(test)]
mod tests;
mod timeline;
mod view;
mod worker;

pub(crate) use analysis::Ending;
pub(crate) use compare::comparer::{CompareKind, CompareMode};
pub(crate) use compare::expected::ExpectedFile;
pub(crate) use compare::lockstep::{LiveMismatch, LockstepReport};
pub(crate) use compare::race::{Lead, RaceReport, RaceSpec};
pub(crate) use compare::solve_timings::SolveTimings;
pub(crate) use document::backup::Backup;
pub(crate) use document::clipboard::as_text;
pub(crate) use document::floating::{PieceChange, step_alone};
pub(crate) use document::reshape::Reshape;
pub(crate) use document::saving::BoardFile;
pub(crate) use document::{BoardId, Consent, Save};
pub(crate) use export::{
    ImageExport, ImageLayout, ImageSpec, Recording, area_of_all_frames, save_image,
};
pub(crate) use output::Output;
#[cfg(test)]
pub(crate) use panes::PanePicture;
pub(crate) use search::{PREVIEW_SIDE, Preview, SearchReport};
pub(crate) use session::Session;
pub(crate) use timeline::Origin;
pub(crate) use timeline::edit::{AreaFill, Edit, MAX_CLIPBOARD_CELLS, missing_state_error};
pub(crate) use timeline::setup::Setup;
pub(crate) use view::busiest::Region;
pub(crate) use view::caption::Caption;
pub(crate) use view::cell_labels::{CellLabel, LEAST_LABELLED_CELL, symbol};
pub(crate) use view::death_times::CellOutcome;
pub(crate) use view::legend::{Meaning, legend};
#[cfg(test)]
pub(crate) use view::passes::PassReport;
pub(crate) use view::track::Track;
pub(crate) use worker::mailbox::WorkerUpdate;
pub(crate) use worker::pacing::Speed;
pub(crate) use worker::player::{Check, CloseMode, StartupOptions, Summary};
pub(crate) use worker::protocol::{
    AtEnd, Class, Command, Event, Frame, FrameRequest, GalleryPreset, Outcome, PresetBoard, Reply,
    Request, RequestId, SoupGoal, Status, Task,
};
pub(crate) use worker::thread::Worker;
#[cfg(test)]
pub(crate) use {timeline::clock::Clock, worker::mailbox::Mailbox, worker::player::Player};
