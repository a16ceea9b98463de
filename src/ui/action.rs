//! Defines `Action`, which is anything that the user can ask for, and `Effect`, which is anything
//! that the model asks the window to do for it.
//!
//! Keys, the pointer and widgets produce actions, and `Model::apply` carries them out. The *model*
//! is the window's state, and the *worker* is the thread that runs the board. A *pane* is a part of
//! the window that shows the board. A *census* counts the objects on a board by kind.

use crate::board::State;
use crate::board::orientation::Turn;
use crate::playback::{
    Backup, Command, FrameRequest, ImageSpec, RaceSpec, Recording, Request, SoupGoal,
};
use crate::render::Palette;
use crate::rule::editing::Condition;
use crate::{EngineKind, Rule, Symmetry};
use std::path::PathBuf;

/// Something that the user has asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Sends a command to the worker unchanged.
    Do(Command),
    Faster,
    Slower,
    /// Changes to the next view, which decides what the colours on the board show.
    NextView,
    /// Turns the lockstep check on or off. In that check, a second engine repeats each step.
    ToggleLockstep,
    /// Starts or leaves a race, in which two engines run copies of the board as fast as they can.
    ToggleRace,
    /// Turns on or off the GPU's use of union-find to finish a run of barrier death.
    ToggleUnionFind,
    /// Asks for a file to compare the board with, or ends that comparison.
    ToggleExpected,
    /// Chooses the engines and the distance of a race, and restarts any race with them.
    SetRace(RaceSpec),
    /// Moves on by this many cells in the list of those that differ from an expected board, and
    /// brings that cell into view.
    StepDifference(isize),
    /// Shows the chart of the last sweep, which timed the engines on several sizes of board.
    ShowChart,
    ShowTab(Tab),
    /// Switches the side panel to its census page, or from there back to its page about the board.
    ToggleCensus,
    Toggle(Switch),
    Census(CensusAction),
    Search(SearchAction),
    Rule(RuleAction),

    /// Zooms in by a factor, around a pixel that is measured from the middle of the pane. `None`
    /// zooms around that middle.
    Zoom(f64, Option<[f64; 2]>),
    /// Moves the board right and down by these shares of the pane's width and height.
    Pan([f64; 2]),
    /// Moves the pointer to a pixel, measured from the middle of the pane, or off the board.
    Point(Option<[f64; 2]>),
    Press(Button),
    Release,
    /// Centres a cell without zooming.
    Centre([i128; 2]),

    /// Centres a cell, and zooms in far enough to see it.
    GoTo([i128; 2]),

    Edit(EditAction),
    Open(Dialog),
    /// Opens the board at this index in the gallery.
    OpenPreset(usize),
    AskForClipboard(ClipboardUse),
    /// Reports that the clipboard has not taken the text of an [`Effect::SetClipboard`] with this gesture
    /// number.
    ClipboardRefused(Option<u64>),
    SetExport(ExportOptions),
    PreviewExport(ImageSpec),
    SetPalette(Palette),
    /// Makes the interface one step larger if the number is positive, or smaller if it is negative.
    /// Zero restores 100%.
    ScaleInterface(isize),
    /// Closes or cancels one thing, such as a dialog, a drag or slow work.
    Escape,

    /// Generates a board like the present one from a new seed.
    Reseed,
    /// Copies a command line that reproduces the board.
    CopyCommand,
    /// Opens a native file dialog.
    Browse(Purpose),
    /// Asks the user to type a path, because the desktop has no native file dialog.
    AskForPath(Purpose),
    /// Uses a path without asking before its file is replaced. A native file dialog has asked that
    /// already. Dropped and recent files are opened in this way too.
    Chose(Purpose, PathBuf),
    /// Uses a path that the user has typed, and asks before replacing a file.
    Typed(Purpose, PathBuf),
    Save,
    Quit,
    /// Answers a question about losing work by saving the board, and then going on.
    SaveFirst,
    /// Answers a question about replacing a file by choosing another path.
    SaveElsewhere,
    /// Answers a question by going on with what it asked about.
    Confirm,
    /// Closes the open question or dialog, and forgets any file dialog.
    CloseDialog,
    /// Opens the backup that is on offer. A backup holds the unsaved edits of an earlier window
    /// that crashed or was killed.
    RecoverBackup,
    /// Deletes the backup that is on offer.
    DiscardBackup,
    /// Keeps the backups, and stops offering them until the next start.
    PostponeBackup,
    ShowError(String),
}

/// An action that concerns the tools, the selection or the clipboard.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditAction {
    Use(Tool),
    /// Chooses the state that the painting tools give to cells.
    Paint(State),
    /// Sets the brush's width, in points.
    SetBrush(f32),
    /// Chooses whether the rectangle tool paints the inside as well as the outline.
    FillRectangles(bool),
    SelectAll,
    Copy,
    Cut,
    Clear,
    Fill,
    Invert,
    Randomise,
    Crop,
    /// Reads a pattern from text. The pattern floats over the board until it is placed.
    Paste(String),
    /// Makes the pattern in this text float like a paste, until it is cancelled.
    Stamp(String),
    /// Moves the floating pattern or, if there is none, the selection by this many columns and rows.
    Nudge([i128; 2]),
    /// Writes the floating pattern to the board.
    Place,
    /// Rotates or flips the floating pattern or, if there is none, the selection.
    Turn(Turn),
    /// Runs the floating pattern or, if there is none, the selection for one generation by itself.
    StepAlone,
}

/// The tool that the left mouse button uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    /// Pans the camera. It moves no cells.
    Pan,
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

/// A mouse button, named by what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// The left button, which uses the current tool.
    Tool,
    /// Any other button, which always pans.
    Pan,
}

/// An action of the census page. An *entry* of the census is one kind of object, and a *find* is
/// one object of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CensusAction {
    Count,
    Cancel,
    /// Flies to the first find of the entry at this index, or to the next find if that entry is
    /// chosen already.
    Choose(usize),
    Next,
    Previous,
    /// Stops following a spaceship, or starts to follow one that is under the pointer, in the
    /// selection or chosen in the census.
    Follow,
    CopyPattern,
    CopyApgcode,
}

/// An action of the search page.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SearchAction {
    /// Starts a search under the board's rule. An empty root is replaced by a random one.
    Start {
        symmetry: Symmetry,
        root: String,
    },
    UseEngine(EngineKind),
    Pause,
    Resume,
    /// Ends the search, and forgets its result.
    Discard,
    /// Opens the soup with this name, and plays it to a goal.
    Open(String, SoupGoal),
    /// Opens the next soup that holds the chosen kind of object.
    NextSoup,
    CopySoup,
    CopyApgcode,
    CopyPattern,
}

/// An action of the rule editor. Each changes the board's rule and keeps its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RuleAction {
    Set(Rule),
    /// Switches birth or survival at one count of neighbours on or off.
    Toggle(Condition),
    /// Changes one condition at random.
    Mutate,
    /// Changes to a random rule that neither dies out nor fills up.
    Surprise,
    /// Returns to the rule before the last of these changes.
    Back,
}

/// The part of the board that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The part that is in view in the window.
    View,
    Selection,
    Board,
}

/// The settings of the export dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ExportOptions {
    pub scope: Scope,
    pub is_animated: bool,
    /// The picture's width in pixels. Its height follows from the shape of what is shown.
    pub width: u32,
    pub recording: Recording,
    /// Whether the picture carries its captions and its legend.
    pub has_legend: bool,
}

/// A part of the interface, or a mode, that is either on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    /// The menus, the toolbar, the side panel and the transport controls together.
    Panel,
    Help,
    Plot,
    Magnifier,
    /// The second pane of a comparison.
    SideBySide,
    ReducedFlicker,
    /// The mode in which the camera keeps the whole pattern in sight.
    AutoFit,
    Fullscreen,
    /// The mode in which the window shows only the board, and moves the camera by itself.
    Ambient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialog {
    NewBoard,
    Gallery,
    Resize,
    GoTo,
    Export,
}

/// The use to which the clipboard's text is put once the window has read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClipboardUse {
    Paste,
    Open,
}

impl ClipboardUse {
    /// Returns the action that puts `text` to this use.
    pub fn action(self, text: String) -> Action {
        match self {
            _ if text.is_empty() => Action::ShowError("the clipboard holds no text".into()),
            Self::Paste => Action::Edit(EditAction::Paste(text)),
            Self::Open => Action::Do(Command::OpenText(text)),
        }
    }
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Board,
    Rule,
    Census,
    Search,
    Compare,
    Settings,
}

/// The purpose for which the user is asked for a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    Save,
    /// Saving the view as a PNG.
    Picture,
    /// Recording the view as a GIF.
    Recording,
    /// Saving a picture or a recording, as the export dialog describes it.
    Export,
    /// Saving a small board on which two engines disagree.
    Mismatch,
    /// Opening a file to compare the board with.
    Expected,
    /// Saving the chart of the engines' speeds, or its figures.
    Chart,
    /// Saving the web page about the race or the lockstep check that is on.
    Report,
    /// Saving the web page about the last sweep.
    SweepReport,
    /// Saving the points of the population plot.
    Population,
    /// Saving the number of cells that each GPU pass kills in barrier death.
    Kills,
    /// Saving the result of the soup search.
    Search,
}

impl Purpose {
    /// Returns the title of the dialog that asks for the path.
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Save => "Save the board",
            Self::Picture | Self::Export => "Save a picture",
            Self::Recording => "Record a GIF",
            Self::Mismatch => "Save a board that shows the mismatch",
            Self::Expected => "Open the expected board",
            Self::Chart => "Save the chart (.svg) or its figures (.csv)",
            Self::Report | Self::SweepReport => "Save a report (.html)",
            Self::Population => "Save the population plot (.csv)",
            Self::Kills => "Save the cells killed in each pass (.csv)",
            Self::Search => "Save the search (.json or .csv)",
        }
    }

    /// Returns the extensions of the formats that can be saved. Any file can be opened, so opening has
    /// none.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::Expected => &[],
            Self::Save | Self::Mismatch => &[
                "rle", "cells", "lif", "life", "mc", "json", "csv", "tsv", "txt", "pbm", "gz",
            ],
            Self::Picture | Self::Recording | Self::Export => &["png", "gif"],
            Self::Chart => &["svg", "csv"],
            Self::Report | Self::SweepReport => &["html"],
            Self::Population | Self::Kills => &["csv"],
            Self::Search => &["json", "csv"],
        }
    }

    /// Returns whether the file is to be read, rather than written.
    pub fn is_to_read(self) -> bool {
        matches!(self, Self::Open | Self::Expected)
    }
}

/// Something that the model cannot do itself, and queues for the window to carry out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Effect {
    /// Sends a request to the worker.
    Request(Request),
    /// Tells the worker which pictures of the board the window needs.
    AskForFrame(Box<FrameRequest>),
    RemoveBackup(Backup),
    /// Opens a file dialog that starts at this path.
    Browse(Purpose, PathBuf),
    /// Puts text on the clipboard. If the text was cut from the board, this has the cut's gesture number.
    SetClipboard(String, Option<u64>),
    ReadClipboard(ClipboardUse),
    Quit,
}
