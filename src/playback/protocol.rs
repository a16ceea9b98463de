//! What the window and the worker say to each other.

use super::{Edit, Ending, Fate, ImageExport, Speed, Verification};
use crate::board::Rect;
use crate::format::Format;
use crate::gpu::Gpu;
use crate::named::named_enum;
use crate::progress::Progress;
use crate::render::{Layer, View, VisibleArea};
use crate::{Cell, Edges, EngineKind, Fuse, Recipe, Rule, Size};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

named_enum! {
    /// What to do when a Life board goes quiet or repeats, or a flood settles.
    #[derive(Default)]
    pub(crate) enum AtEnd as "ending" {
        /// Keep running. A settled flood still stops.
        #[default]
        Continue = "keep running",
        /// Pause.
        Stop = "stop",
        /// Start again with a new seed, unless that would lose edits.
        Reseed = "reseed",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePlay,
    Step,
    StepBack,
    Seek(u128),
    Reset,
    Solve,
    Speed(Speed),
    AtEnd(AtEnd),
    Generate(Recipe),
    Open(PathBuf),
    Save(PathBuf, Format),
    SaveMismatch(PathBuf),
    ExportImage(Box<ImageExport>),
    Rule(Rule),
    Engine {
        kind: EngineKind,
        adapter: Option<String>,
        fuse: Fuse,
    },
    /// The window has a new device.
    Display(Gpu),
    View(View),
    Compare(bool),
    /// Edits with the same number are undone together.
    Edit(Edit, u64),
    /// With an edit number, it also clears the area once the copy is safe.
    Copy(Rect, Option<u64>),
    Undo,
    Redo,
    /// Asks for an [`Event::Fit`] or an [`Event::FlyTo`].
    FindExtent,
    FindBusiest,
    /// Asks for the next frame.
    FrameRequest(Box<FrameRequest>),
}

/// What the window wants to see.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameRequest {
    pub main: Option<VisibleArea>,
    pub minimap: Option<VisibleArea>,
    pub magnifier: Option<VisibleArea>,
    pub shows_checker: bool,
    pub probe: Option<[i128; 2]>,
}

/// The answer to a [`FrameRequest`].
#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub main: Option<Arc<Layer>>,
    pub minimap: Option<Arc<Layer>>,
    pub magnifier: Option<Arc<Layer>>,
    pub checker: Option<Arc<Layer>>,
    pub differences: Option<Arc<Layer>>,
    pub probe: Option<([i128; 2], Cell, Option<Fate>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Status {
    pub rule: Rule,
    pub edges: Edges,
    pub size: Option<Size>,
    /// The whole board, or the box around a pattern as of the last count.
    pub extent: Rect,
    pub name: Option<String>,
    pub recipe: Option<Recipe>,
    pub follows_recipe: bool,
    pub generation: u128,
    pub was_solved: bool,
    /// The generations that rewinding can reach.
    pub span: [u128; 2],
    pub population: u128,
    pub barriers: u64,
    pub plot: Vec<[f64; 2]>,
    pub ending: Option<Ending>,
    pub is_running: bool,
    /// Generations a second.
    pub rate: f64,
    /// The engine that runs, and what was asked for.
    pub engine: EngineKind,
    pub adapter: Option<String>,
    pub asked_engine: EngineKind,
    pub asked_adapter: Option<String>,
    pub fuse: Fuse,
    pub view: View,
    pub verification: Option<Verification>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_edits: bool,
    /// How many edits and cuts the rest of this reflects.
    pub edits_seen: u64,
}

/// Work that may take long enough to want a progress bar and a way out.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub name: &'static str,
    pub progress: Progress,
    pub total: Option<f64>,
    pub started: Instant,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Notice(String),
    Failed(String),
    /// A new board is showing, from this file or from a recipe.
    Loaded(Option<(PathBuf, Format)>),
    Saved(PathBuf, Format),
    Copied(String),
    Fit(Rect),
    FlyTo(Rect),
}
