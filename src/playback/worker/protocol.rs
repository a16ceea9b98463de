//! What the window and the worker say to each other. docs/architecture.md gives the rules.

use super::pacing::Speed;
use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::census::{Census, Find, Kind};
use crate::engine::EngineSpec;
use crate::format::Format;
use crate::gpu::Gpu;
use crate::named::impl_names;
use crate::playback::analysis::Ending;
use crate::playback::compare::comparer::CompareMode;
use crate::playback::compare::expected::ExpectedFile;
use crate::playback::compare::lockstep::LiveMismatch;
use crate::playback::compare::solve_timings::SolveTimings;
use crate::playback::document::backup::Backup;
use crate::playback::document::reshape::Reshape;
use crate::playback::document::{BoardId, Consent, Save};
use crate::playback::export::{ImageExport, ImageSpec};
use crate::playback::timeline::edit::Edit;
use crate::playback::view::death_times::CellOutcome;
use crate::playback::view::passes::PassReport;
use crate::playback::view::track::Track;
use crate::progress::Progress;
use crate::render::image::Pixels;
use crate::render::{Camera, Layer, View, VisibleArea};
use crate::timing::sweep::Scaling;
use crate::{Difference, Edges, EngineKind, Error, Recipe, Rule, Size};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use strum::{Display, IntoStaticStr, VariantArray};

/// What to do when a Life board goes quiet or repeats, or a flood settles.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum AtEnd {
    /// Keep running. A settled flood still stops.
    #[default]
    #[strum(serialize = "keep running")]
    Continue,
    /// Pause.
    #[strum(serialize = "pause")]
    Stop,
    /// Start again with a new seed, unless that would lose edits.
    #[strum(serialize = "start a new one")]
    Reseed,
}
impl_names!(AtEnd, "ending");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RequestId(pub u64);

/// Requests are begun in order, and each ends in exactly one [`Event::Finished`]. Only a
/// [`Command::Census`] may end after a later request.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub id: RequestId,
    /// The board that the user was looking at.
    pub board: BoardId,
    pub command: Command,
    /// This holds for `board` only.
    pub consent: Consent,
    /// Cancels the request, whether it is waiting or under way.
    pub progress: Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePlay,
    /// Pauses, and gives up whatever else the worker is doing unasked.
    Halt,
    Speed(Speed),
    AtEnd(AtEnd),
    View(View),
    /// The window has a new device, or has none, and the worker must let go of the old one.
    Display(Option<Gpu>),
    Engine {
        spec: EngineSpec,
        adapter: Option<String>,
    },
    Compare(bool),
    /// Starts a race between these engines from the board as it is, or leaves the race.
    Race(Option<[EngineSpec; 2]>),
    /// Shows how the board differs from that in a file, or stops showing it.
    Expect(Option<PathBuf>),
    /// Measures the engines on a few sizes, under the board's rule.
    Sweep,
    SaveSweep(Arc<Scaling>, PathBuf),

    Step,
    StepBack,
    Seek(u128),
    Reset,
    Solve,
    Undo,
    Redo,
    FindExtent,
    FindBusiest,

    Generate(Recipe),
    Open(PathBuf),
    /// Opens the text of a pattern, which has no file.
    OpenText(String),
    OpenPreset(Box<GalleryPreset>),
    Reshape(Reshape),
    Recover(Backup),

    Rule(Rule),
    /// Edits of one gesture are undone together.
    Edit {
        edit: Edit,
        gesture: u64,
    },
    /// Lifts the cells of an area, which the clipboard could hold, and puts them down with their top left at `to`.
    Rearrange {
        area: Rect,
        turn: Option<Turn>,
        to: [i128; 2],
        gesture: u64,
    },
    Copy {
        area: Rect,
        max_bytes: usize,
        /// With a gesture, it also clears the area once the copy is safe.
        cut: Option<u64>,
    },
    Save(Save),
    Preview(ImageSpec),
    SaveMismatch(PathBuf),
    ExportImage(Box<ImageExport>),
    /// Counts the objects on a copy of the board. Later requests do not wait for it.
    Census,
}

/// A board of the gallery, and how it is best seen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GalleryPreset {
    pub title: &'static str,
    pub board: PresetBoard,
    pub view: View,
    pub speed: Speed,
    pub race: Option<[EngineSpec; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PresetBoard {
    Generated(Recipe),
    Pattern(&'static str),
}

/// What the window and the worker need to know of a command to schedule it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Takes effect even if it is cancelled.
    Setting,
    /// Moves or looks about, on whichever board is showing by then.
    Navigation,
    /// May change which edits are on the timeline, on whichever board is showing by then.
    UndoOrRedo,
    /// Makes a new engine or a new board.
    Replacement,
    /// Changes the board that it names, and fails if another is showing.
    Change,
    /// Reads the board that it names, and fails if another is showing.
    Output,
}

impl Command {
    pub fn class(&self) -> Class {
        match self {
            Self::TogglePlay
            | Self::Halt
            | Self::Speed(_)
            | Self::AtEnd(_)
            | Self::View(_)
            | Self::Display(_) => Class::Setting,
            Self::Step
            | Self::StepBack
            | Self::Seek(_)
            | Self::Reset
            | Self::FindExtent
            | Self::FindBusiest
            | Self::Solve
            | Self::Preview(_)
            | Self::Sweep
            | Self::SaveSweep(..) => Class::Navigation,
            Self::Undo | Self::Redo => Class::UndoOrRedo,
            Self::Engine { .. }
            | Self::Compare(_)
            | Self::Race(_)
            | Self::Expect(_)
            | Self::OpenText(_)
            | Self::OpenPreset(_)
            | Self::Generate(_)
            | Self::Open(_)
            | Self::Recover(_) => Class::Replacement,
            Self::Rule(_)
            | Self::Reshape(_)
            | Self::Rearrange { .. }
            | Self::Edit { .. }
            | Self::Copy { cut: Some(_), .. } => Class::Change,
            Self::Copy { cut: None, .. }
            | Self::Save(_)
            | Self::SaveMismatch(_)
            | Self::ExportImage(_)
            | Self::Census => Class::Output,
        }
    }

    /// Whether it needs the board itself, which waits while a race runs on copies.
    pub fn is_refused_in_race(&self) -> bool {
        let moves = matches!(
            self,
            Self::Step | Self::StepBack | Self::Seek(_) | Self::FindBusiest
        );
        let edits = matches!(
            self,
            Self::Edit { .. } | Self::Rearrange { .. } | Self::Copy { .. }
        );
        moves || edits || matches!(self, Self::Preview(_) | Self::Census | Self::ExportImage(_))
    }

    /// What a progress bar calls it.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::TogglePlay | Self::Halt | Self::Speed(_) | Self::AtEnd(_) | Self::Display(_) => {
                "Adjusting"
            }
            Self::View(_) | Self::Undo | Self::Redo => "Replaying",
            Self::Engine { .. } | Self::Compare(_) => "Switching engine",
            Self::Step | Self::StepBack | Self::Seek(_) => "Going there",
            Self::Race(_) => "Starting the race",
            Self::Sweep => "Measuring the engines",
            Self::Reset => "Resetting",
            Self::Solve => "Solving",
            Self::FindExtent | Self::FindBusiest => "Searching",
            Self::Generate(_) => "Generating",
            Self::Open(_)
            | Self::Recover(_)
            | Self::Expect(_)
            | Self::OpenText(_)
            | Self::OpenPreset(_) => "Opening",
            Self::Reshape(_) => "Resizing",
            Self::Rule(_) => "Changing the rule",
            Self::Edit { .. } | Self::Rearrange { .. } => "Editing",
            Self::Copy { .. } | Self::Census => "Copying",
            Self::Save(_) | Self::SaveMismatch(_) | Self::SaveSweep(..) => "Saving",
            Self::ExportImage(_) | Self::Preview(_) => "Drawing the picture",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Done(Reply),
    Failed(Error),
    Cancelled,
}

impl From<crate::Result<Reply>> for Outcome {
    fn from(result: crate::Result<Reply>) -> Self {
        match result {
            Ok(reply) => Self::Done(reply),
            Err(error) if error.kind() == crate::ErrorKind::Cancelled => Self::Cancelled,
            Err(error) => Self::Failed(error),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Nothing,
    Copied(String),
    Fit(Rect),
    FlyTo(Rect),
    Swept(Arc<Scaling>),
    Census(Arc<Census>),
    Preview(Arc<(Size, Pixels)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Finished(RequestId, Outcome),
    Notice(String),
    /// The file on the command line needs the user's consent, so the window is to open it itself.
    OpenAgain(PathBuf),
    /// Something that nobody asked for has failed, such as running on.
    Failed(Error),
}

/// What the window wants to see. Only the latest one is answered, with a [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameRequest {
    pub board: BoardId,
    pub main: Option<VisibleArea>,
    pub minimap: Option<VisibleArea>,
    pub magnifier: Option<VisibleArea>,
    /// Whether there is a second pane.
    pub is_split: bool,
    pub probe: Option<[i128; 2]>,
    /// Places around which objects are to be named: the pointer, and the selection.
    pub named: [Option<[i128; 2]>; 2],
    pub followed: Option<Track>,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub board: BoardId,
    pub main: Option<Arc<Layer>>,
    pub minimap: Option<Arc<Layer>>,
    pub magnifier: Option<Arc<Layer>>,
    /// The second pane: the checker, the other side of a race, or the search beside the GPU's passes.
    pub beside: Option<Arc<Layer>>,
    /// The file that the cells have been held against.
    pub expected: Option<ExpectedFile>,
    /// How they differ from that, or from the checker's.
    pub difference: Option<Difference>,
    pub differences: Option<Arc<Layer>>,
    pub passes: Option<PassReport>,
    pub probe: Option<([i128; 2], State, Option<CellOutcome>)>,
    pub objects: Vec<(Arc<Kind>, Find)>,
    /// A spaceship that is no longer where it should be.
    pub lost: Option<Track>,
}

/// It reflects every request whose end has been reported with it or before it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Status {
    pub board: BoardId,
    pub file: Option<(PathBuf, Format)>,
    pub rule: Rule,
    pub edges: Edges,
    pub size: Option<Size>,
    /// The whole board, or the box around a pattern as of the last count.
    pub extent: Rect,
    /// The starts of the pattern's name, author and comments.
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: String,
    pub seed: Option<u64>,
    /// Where the camera was when the board was saved.
    pub saved_camera: Option<Camera>,
    pub recipe: Option<Recipe>,
    pub follows_recipe: bool,
    pub generation: u128,
    /// The generation from which the board jumped to its fixed point, which left the turns uncounted.
    pub solved_at: Option<u128>,
    /// The generations that rewinding can reach.
    pub span: [u128; 2],
    pub population: u128,
    /// The populations that have been counted. Each line ends where the board jumped ahead.
    pub plot: Vec<Vec<[f64; 2]>>,
    pub ending: Option<Ending>,
    pub is_running: bool,
    /// The generations a second that are aimed for, and those that are achieved.
    pub speed: Speed,
    pub rate: f64,
    pub at_end: AtEnd,
    /// The share of the board that the last pass computed, on an engine that skips the rest.
    pub awake_share: Option<f64>,
    /// The engine that runs, and what was asked for.
    pub engine: EngineKind,
    pub adapter: Option<String>,
    pub asked: EngineSpec,
    pub asked_adapter: Option<String>,
    pub view: View,
    pub compare: CompareMode,
    pub solve_timings: Option<SolveTimings>,
    pub mismatch: Option<LiveMismatch>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_edits: bool,
}

/// What the worker is doing now.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub activity: &'static str,
    pub progress: Progress,
    pub started: Instant,
    /// Whether no request asked for it, so that only [`Command::Halt`] ends it for good.
    pub is_background: bool,
}
