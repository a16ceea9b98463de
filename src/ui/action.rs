//! Everything that the user can ask for, and everything that the model asks of the world.

use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::engine::EngineSpec;
use crate::playback::{Backup, Command, FrameRequest, ImageSpec, Recording, Request};
use crate::render::Palette;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Goes to the worker as it is.
    Do(Command),
    Faster,
    Slower,
    NextView,
    ToggleCompare,
    ToggleRace,
    ToggleUnionFind,
    /// Asks for the file of an expected board, or puts that away.
    ToggleExpected,
    SetRaceEngines([EngineSpec; 2]),
    ShowChart,
    ShowTab(Tab),
    ToggleCensus,
    Toggle(Switch),
    Census(CensusAction),

    /// Pixels are measured from the middle of the board's pane. `None` zooms at that middle.
    Zoom(f64, Option<[f64; 2]>),
    /// By a share of the pane.
    Pan([f64; 2]),
    Point(Option<[f64; 2]>),
    Press(Button),
    Release,
    Centre([i128; 2]),

    /// Centres a cell, and comes close enough to see it.
    GoTo([i128; 2]),
    FlyTo(Rect),

    Edit(EditAction),
    Open(Dialog),
    /// By its place in the gallery.
    OpenPreset(usize),
    AskForClipboard(ClipboardUse),
    SetExport(ExportOptions),
    PreviewExport(ImageSpec),
    SetPalette(Palette),
    /// By so many steps, or back to 100% for none.
    ScaleInterface(isize),
    /// Backs out of whatever is open.
    Escape,

    Reseed,
    CopyCommand,
    Browse(Purpose),
    /// There is no native file dialog here, so the path has to be typed.
    AskForPath(Purpose),
    /// From a native dialog, which has asked before replacing a file.
    Chose(Purpose, PathBuf),
    Typed(Purpose, PathBuf),
    Save,
    Quit,
    /// Answers to a question about work that is at stake: save it first, save it elsewhere, or go on.
    SaveFirst,
    SaveElsewhere,
    Confirm,
    /// The question or the file dialog was closed without a choice.
    Abandon,
    /// Answers to the offer of edits from a window that was ended.
    RecoverBackup,
    DiscardBackup,
    PostponeBackup,
    Fullscreen,
    ShowError(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditAction {
    Use(Tool),
    Paint(State),
    /// Sets the brush's width, in points.
    SetBrush(f32),
    FillRectangles(bool),
    SelectAll,
    Copy,
    Cut,
    Clear,
    Fill,
    Invert,
    Randomise,
    Crop,
    /// The text floats until it is placed.
    Paste(String),
    /// By cells.
    Nudge([i128; 2]),
    Place,
    /// What is being pasted, or else the selection.
    Turn(Turn),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Move,
    Draw,
    Line,
    Rectangle,
    Select,
}

impl Tool {
    pub fn paints(self) -> bool {
        matches!(self, Self::Draw | Self::Line | Self::Rectangle)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// The left one, which uses the current tool.
    Tool,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CensusAction {
    Count,
    Cancel,
    /// Flies to the first of an entry, or to the next if that entry is chosen already.
    Choose(usize),
    Next,
    Previous,
    /// Follows the spaceship under the pointer or else the chosen one, or stops following.
    Follow,
    CopyPattern,
    CopyApgcode,
}

/// The part of the board that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    View,
    Selection,
    Board,
}

/// What the export dialog has been set to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ExportOptions {
    pub scope: Scope,
    pub is_animated: bool,
    /// The picture's width in pixels. Its height follows from the shape of what is shown.
    pub width: u32,
    pub recording: Recording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    Panel,
    Help,
    Plot,
    Magnifier,
    SideBySide,
    ReducedFlicker,
    AutoFit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialog {
    NewBoard,
    Gallery,
    Resize,
    GoTo,
    Export,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClipboardUse {
    Paste,
    Open,
}

impl ClipboardUse {
    pub fn action(self, text: String) -> Action {
        match self {
            Self::Paste => Action::Edit(EditAction::Paste(text)),
            Self::Open => Action::Do(Command::OpenText(text)),
        }
    }
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Board,
    Census,
    Compare,
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    Save,
    Picture,
    Recording,
    /// A picture or a recording, as the export dialog describes it.
    Export,
    Mismatch,
    Expected,
    Chart,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Save => "Save the board",
            Self::Picture | Self::Export => "Save a picture",
            Self::Recording => "Record a GIF",
            Self::Mismatch => "Save a board that shows the mismatch",
            Self::Expected => "Open the expected board",
            Self::Chart => "Save the chart (.svg) or its figures (.csv)",
        }
    }

    pub fn is_to_read(self) -> bool {
        matches!(self, Self::Open | Self::Expected)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    Request(Request),
    AskForFrame(Box<FrameRequest>),
    RemoveBackup(Backup),
    /// A file dialog that starts at this path.
    Browse(Purpose, PathBuf),
    SetClipboard(String),
    ReadClipboard(ClipboardUse),
    Fullscreen,
    Quit,
}
