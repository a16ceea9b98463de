//! Defines the messages between the window and the worker thread, which runs the board. The window
//! sends [`Request`]s and [`FrameRequest`]s, and gets back [`Event`]s, [`Frame`]s and a [`Status`].
//! docs/architecture.md gives the rules. A *flood* is a run of barrier death, which *settles* at
//! its fixed point, where no more cells can die. In a *race*, two engines run copies of the board.
//! In the *lockstep* check, a second engine (the *checker*) repeats each step. A *mismatch* is a
//! disagreement between two engines, and a *gesture* is one action of the user.

use super::pacing::Speed;
use crate::board::{DifferingCell, Rect, State};
use crate::census::{Census, Find, Kind};
use crate::engine::EngineSpec;
use crate::format::Format;
use crate::gpu::Gpu;
use crate::named::impl_names;
use crate::playback::analysis::Ending;
use crate::playback::compare::comparer::CompareMode;
use crate::playback::compare::expected::ExpectedFile;
use crate::playback::compare::lockstep::LiveMismatch;
use crate::playback::compare::race::RaceSpec;
use crate::playback::compare::solve_timings::SolveTimings;
use crate::playback::document::backup::Backup;
use crate::playback::document::floating::PieceChange;
use crate::playback::document::reshape::Reshape;
use crate::playback::document::{BoardId, Consent, Save};
use crate::playback::export::{ImageExport, ImageSpec};
use crate::playback::output::Output;
use crate::playback::panes::PanePicture;
use crate::playback::search::SearchReport;
use crate::playback::timeline::edit::Edit;
use crate::playback::view::busiest::Region;
use crate::playback::view::caption::Caption;
use crate::playback::view::death_times::CellOutcome;
use crate::playback::view::sealed_region::SealedRegion;
use crate::playback::view::track::Track;
use crate::progress::Progress;
use crate::render::image::Pixels;
use crate::render::{Camera, Layer, Palette, View, VisibleArea};
use crate::search::{Record, Search, Sighting};
use crate::timing::sweep::Scaling;
use crate::{Difference, Edges, EngineKind, Error, Recipe, Rule, Size};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use strum::{Display, IntoStaticStr, VariantArray};

/// The action to take when a run ends: the board repeats, its population only oscillates, or a
/// flood settles.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
pub(crate) enum AtEnd {
    /// Keeps running. A settled flood still stops.
    #[default]
    #[strum(serialize = "keep running")]
    Continue,
    /// Pauses the board.
    #[strum(serialize = "pause")]
    Stop,
    /// Starts again with a new seed, unless that would lose edits.
    #[strum(serialize = "start a new one")]
    Reseed,
}
impl_names!(AtEnd, "ending");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RequestId(pub u64);

/// A command from the window to the worker. Requests begin in order, and each ends in exactly one
/// [`Event::Finished`]. Only a [`Command::Census`] or a [`Command::Search`] may end after a later
/// request.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub id: RequestId,
    /// The board that the user was looking at when the request was made.
    pub board: BoardId,
    pub command: Command,
    /// What the user has agreed to lose, such as unsaved edits. It applies only if `board` is still
    /// showing.
    pub consent: Consent,
    /// The handle through which the window follows the request, and cancels it whether it is
    /// waiting or under way.
    pub progress: Progress,
}

/// An action that the window asks the worker to take.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePlay,
    /// Runs the board, whether or not it is running already.
    Play,
    /// Pauses, and gives up any background work, such as confirming that the board repeats.
    Halt,
    Speed(Speed),
    AtEnd(AtEnd),
    View(View),
    /// Tells the worker that the window has a new device, or none, so that it lets go of the old
    /// one.
    SetDevice(Option<Gpu>),
    /// Tells the worker whether the window is hidden, so that it can rest while nothing is shown.
    Hidden(bool),
    /// Moves the board to another engine or adapter.
    Engine {
        spec: EngineSpec,
        adapter: Option<String>,
    },
    /// Turns the lockstep check on or off.
    Lockstep(bool),
    /// Starts a race from the current board, or ends the race.
    Race(Option<RaceSpec>),
    /// Shows how the board differs from the one in a file, or stops showing that.
    Expect(Option<PathBuf>),
    /// Times the engines on a few board sizes, under the board's rule.
    Sweep,

    Step,
    StepBack,
    /// Moves the board to this generation.
    Seek(u128),
    /// Rewinds the board to the earliest generation in its history and keeps its rule, or runs a race
    /// again.
    Reset,
    /// Takes a flood straight to its fixed point.
    Solve,
    Undo,
    Redo,
    /// Asks for the area of the board or the pattern, so that the camera can fit it.
    FindExtent,
    /// Asks for the next region in a tour of the regions where the most cells change.
    FindBusiest,
    /// Asks for the regions in which something new is happening.
    FindMotion,

    Generate(Recipe),
    /// Replaces the board with a new soup and runs that, unless any work would be lost. The size is
    /// used if the board was not generated from a seed.
    NextSoup(Size),
    Open(PathBuf),
    /// Opens the text of a pattern, which has no file.
    OpenText(String),
    OpenPreset(Box<GalleryPreset>),
    /// Replaces the board with a resized or cropped copy.
    Reshape(Reshape),
    /// Opens the backup that an earlier window left of its unsaved edits.
    Recover(Backup),

    Rule(Rule),
    /// Changes to a random rule that is worth watching, which this seed decides.
    SurpriseRule(u64),
    /// Edits cells. Edits with the same `gesture` number are undone together.
    Edit {
        edit: Edit,
        gesture: u64,
    },
    /// Changes the cells of `area`, and moves them so that their top left is at `to`.
    /// The area must be small enough for the clipboard.
    Rearrange {
        area: Rect,
        change: PieceChange,
        to: [i128; 2],
        gesture: u64,
    },
    /// Returns the cells of `area` as text of at most `max_bytes`, for the clipboard.
    Copy {
        area: Rect,
        max_bytes: usize,
        /// The gesture number of a cut, which also clears the area once the copy has succeeded.
        cut: Option<u64>,
    },
    Save(Save),
    /// Draws a picture into memory, for the preview in the export dialog.
    Preview(ImageSpec),
    /// Saves a result, such as a report or a table, to a file.
    SaveOutput(Output, PathBuf),
    ExportImage(Box<ImageExport>),
    /// Counts the objects on a copy of the board. Later requests do not wait for it.
    Census,
    /// Goes on with a soup search on this engine, until the request is cancelled. Later requests do not
    /// wait for it.
    Search(Arc<Record>, EngineKind),
    /// Replaces the board with the soup of a search that has this name, and plays it.
    OpenSoup(Box<Search>, String, SoupGoal),
}

/// The point at which a soup that is opened from a search stops playing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoupGoal {
    /// It stops where an object with this apgcode appears.
    Object(String),
    Generation(u64),
    /// It plays on.
    Never,
}

/// An item of the window's gallery, which is a board with the settings that show it best.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GalleryPreset {
    pub title: &'static str,
    pub board: PresetBoard,
    pub view: View,
    pub speed: Speed,
    /// The race to start on the board, if the item is one.
    pub race: Option<RaceSpec>,
}

/// The source of a gallery item's board, which is a recipe or the text of a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PresetBoard {
    Generated(Recipe),
    Pattern(&'static str),
}

/// The category of a command, from which the window and the worker decide how to schedule it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// The command changes a setting, and takes effect even if it is cancelled.
    Setting,
    /// The command is not tied to one board. It moves through time, inspects whichever board is
    /// showing by then, or needs no board.
    Navigation,
    /// The command may change which edits are in the history of whichever board is showing by then.
    UndoOrRedo,
    /// The command starts a new engine, comparison or board.
    Replacement,
    /// The command changes the board that its request names, and fails if another is showing.
    Change,
    /// The command reads the board that its request names, and fails if another is showing.
    Output,
}

impl Command {
    pub fn class(&self) -> Class {
        match self {
            Self::TogglePlay
            | Self::Play
            | Self::Halt
            | Self::Speed(_)
            | Self::AtEnd(_)
            | Self::View(_)
            | Self::Hidden(_)
            | Self::SetDevice(_) => Class::Setting,
            Self::Step
            | Self::StepBack
            | Self::Seek(_)
            | Self::Reset
            | Self::FindExtent
            | Self::FindBusiest
            | Self::FindMotion
            | Self::Solve
            | Self::Preview(_)
            | Self::Sweep
            | Self::Search(..)
            | Self::SaveOutput(
                Output::SweepChart(_) | Output::SweepReport(_) | Output::Search(_),
                _,
            ) => Class::Navigation,
            Self::Undo | Self::Redo => Class::UndoOrRedo,
            Self::Engine { .. }
            | Self::Lockstep(_)
            | Self::Race(_)
            | Self::Expect(_)
            | Self::OpenText(_)
            | Self::OpenPreset(_)
            | Self::OpenSoup(..)
            | Self::Generate(_)
            | Self::NextSoup(_)
            | Self::Open(_)
            | Self::Recover(_) => Class::Replacement,
            Self::Rule(_)
            | Self::SurpriseRule(_)
            | Self::Reshape(_)
            | Self::Rearrange { .. }
            | Self::Edit { .. }
            | Self::Copy { cut: Some(_), .. } => Class::Change,
            Self::Copy { cut: None, .. }
            | Self::Save(_)
            | Self::SaveOutput(..)
            | Self::ExportImage(_)
            | Self::Census => Class::Output,
        }
    }

    /// Returns whether the command needs the board itself, which is neither run nor shown while a
    /// race runs on copies.
    pub fn is_refused_in_race(&self) -> bool {
        let moves = matches!(
            self,
            Self::Step | Self::StepBack | Self::Seek(_) | Self::FindBusiest
        );
        let edits = matches!(
            self,
            Self::Edit { .. } | Self::Rearrange { .. } | Self::Copy { .. }
        );
        moves || edits || *self == Self::Census
    }

    /// Returns the label that a progress bar shows for the command.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::TogglePlay
            | Self::Play
            | Self::Halt
            | Self::Speed(_)
            | Self::AtEnd(_)
            | Self::Hidden(_)
            | Self::SetDevice(_) => "Adjusting",
            Self::View(_) | Self::Undo | Self::Redo => "Replaying",
            Self::Engine { .. } | Self::Lockstep(_) => "Switching engine",
            Self::Step | Self::StepBack | Self::Seek(_) => "Going there",
            Self::Race(_) => "Starting the race",
            Self::Sweep => "Measuring the engines",
            Self::Reset => "Resetting",
            Self::Solve => "Solving",
            Self::FindExtent | Self::FindBusiest | Self::FindMotion | Self::Search(..) => {
                "Searching"
            }
            Self::Generate(_) | Self::NextSoup(_) => "Generating",
            Self::Open(_)
            | Self::Recover(_)
            | Self::Expect(_)
            | Self::OpenText(_)
            | Self::OpenSoup(..)
            | Self::OpenPreset(_) => "Opening",
            Self::Reshape(_) => "Resizing",
            Self::Rule(_) => "Changing the rule",
            Self::SurpriseRule(_) => "Trying rules",
            Self::Edit { .. } | Self::Rearrange { .. } => "Editing",
            Self::Copy { .. } | Self::Census => "Copying",
            Self::Save(_) | Self::SaveOutput(..) => "Saving",
            Self::ExportImage(_) | Self::Preview(_) => "Drawing the picture",
        }
    }
}

/// The way in which a request ended.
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

/// The result of a request that has succeeded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    Nothing,
    /// The text for the clipboard.
    Copied(String),
    /// The area that the camera should fit, in answer to [`Command::FindExtent`].
    Fit(Rect),
    /// The area that the camera should move to, in answer to [`Command::FindBusiest`].
    FlyTo(Rect),
    /// The bounding box of the live cells of a selection that has been stepped alone, in answer to
    /// [`Command::Rearrange`].
    Stepped(Rect),
    /// The regions that move, with the busiest first, in answer to [`Command::FindMotion`].
    Motion(Vec<Region>),
    /// The timings from a [`Command::Sweep`].
    Swept(Arc<Scaling>),
    Census(Arc<Census>),
    /// The object that a soup is being played to, in answer to [`Command::OpenSoup`].
    Sighting(Sighting),
    Preview(Arc<(Size, Pixels)>),
}

/// A piece of news from the worker, which the window receives exactly once.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Finished(RequestId, Outcome),
    /// A message for the user.
    Notice(String),
    /// The file on the command line can be read only in part. The window must ask the user, and then
    /// send a request to open it.
    OpenAgain(PathBuf),
    /// A soup search has got further.
    Searched(Arc<SearchReport>),
    /// Background work, such as running the board, has failed.
    Failed(Error),
}

/// The pictures and the facts that the window wants to show. Only the latest request is answered,
/// with a [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameRequest {
    pub board: BoardId,
    pub main: Option<VisibleArea>,
    pub minimap: Option<VisibleArea>,
    pub magnifier: Option<VisibleArea>,
    /// Whether there is a second pane.
    pub is_split: bool,
    /// The palette, if the cells are large enough to be labelled.
    pub label_palette: Option<Palette>,
    /// The cell under the pointer, whose state is wanted.
    pub probe: Option<[i128; 2]>,
    /// The cells near which objects are to be identified: one at the pointer, and one at the
    /// selection.
    pub places_to_name: [Option<[i128; 2]>; 2],
    /// The spaceship that the camera is following.
    pub followed: Option<Track>,
    /// Whether the camera is keeping the pattern in sight, and so needs [`Frame::body`].
    pub wants_body: bool,
}

/// The worker's answer to a [`FrameRequest`]. Each [`Layer`] is a picture for the renderer.
#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub board: BoardId,
    /// The pictures of the main pane, and of any second pane.
    pub panes: Vec<PanePicture>,
    pub minimap: Option<Arc<Layer>>,
    pub magnifier: Option<Arc<Layer>>,
    /// The file that the board is being compared with.
    pub expected: Option<ExpectedFile>,
    /// A summary of how the board differs from that file, or from the checker's board.
    pub difference: Option<Difference>,
    /// The first cells that differ, each with its actual and its expected state.
    pub differing_cells: Arc<[DifferingCell]>,
    /// The captions of the two panes, in the view that shows what a GPU pass reads and writes.
    pub pass_captions: Option<[Caption; 2]>,
    /// The cells that walls seal off together with the probed cell, if it survives a flood.
    pub sealed_region: Option<Arc<SealedRegion>>,
    /// The position and the state of the probed cell, and its fate in a flood if the view knows it.
    pub probe: Option<([i128; 2], State, Option<CellOutcome>)>,
    /// The objects that were found near the cells in [`FrameRequest::places_to_name`].
    pub objects: Vec<(Arc<Kind>, Find)>,
    /// The followed spaceship, if it is no longer where it should be.
    pub lost: Option<Track>,
    /// The bounding box of the pattern without its escaping spaceships, as it was a moment ago.
    pub body: Option<Rect>,
}

/// The state of the board and the worker, as the window shows it. It reflects every request whose
/// end has been reported with it or before it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Status {
    pub board: BoardId,
    /// The file that the Save command writes to, if the board has one.
    pub file: Option<(PathBuf, Format)>,
    pub rule: Rule,
    pub edges: Edges,
    /// The size of the board, or `None` on the unbounded plane.
    pub size: Option<Size>,
    /// The whole of a finite board, or the bounding box of an unbounded pattern as of the last
    /// count.
    pub extent: Rect,
    /// The pattern's name. Like `author` and `comments`, it is cut short if it is very long.
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: String,
    pub seed: Option<u64>,
    /// The camera that the board's file records.
    pub saved_camera: Option<Camera>,
    pub recipe: Option<Recipe>,
    /// Whether the board was generated from `recipe`, and has only been run or solved since.
    pub follows_recipe: bool,
    pub generation: u128,
    /// The generation at which a flood was taken straight to its fixed point. The turns from there
    /// to the fixed point are not counted.
    pub solved_at: Option<u128>,
    /// The first generation that rewinding can reach, and the last that has been reached.
    pub span: [u128; 2],
    pub population: u128,
    /// The population plot, as lines of `[generation, population]` points. A line ends wherever the
    /// board jumped ahead.
    pub plot: Vec<Vec<[f64; 2]>>,
    pub ending: Option<Ending>,
    /// Whether barrier death can do nothing, because the board has no dead cell to spread from.
    pub lacks_dead_cell: bool,
    pub is_running: bool,
    /// The number of generations a second that is aimed for.
    pub speed: Speed,
    /// The number of generations a second that is achieved.
    pub rate: f64,
    pub at_end: AtEnd,
    /// The share of the board that the last pass computed, if the engine skips inactive tiles.
    pub active_share: Option<f64>,
    /// The engine that is running the board.
    pub engine: EngineKind,
    pub adapter: Option<String>,
    /// The engine that the user asked for, which may be `auto`.
    pub asked: EngineSpec,
    pub asked_adapter: Option<String>,
    pub view: View,
    pub compare: CompareMode,
    /// The times that two engines took to solve the flood, if they have been measured.
    pub solve_timings: Option<SolveTimings>,
    /// The first mismatch that was found on this board.
    pub mismatch: Option<LiveMismatch>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_edits: bool,
}

/// The work that the worker is doing now, for the window's progress bar.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub activity: &'static str,
    pub progress: Progress,
    pub started: Instant,
    /// Whether this is background work, which no request asked for. Such work starts again after it
    /// is cancelled, so only [`Command::Halt`] ends it for good.
    pub is_background: bool,
}
