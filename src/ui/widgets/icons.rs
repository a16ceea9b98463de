//! Gives each [`Action`] its icon, so that a button and a menu item for one action look alike.

use super::theme::icon_family;
use super::tokens::ICON_SIZE;
use crate::board::orientation::Turn;
use crate::playback::Command;
use crate::ui::action::{
    Action, CensusAction, Dialog, EditAction, Purpose, RuleAction, SearchAction, Switch, Tab, Tool,
};
use egui::{FontId, RichText};
use lucide_icons::Icon;

pub(super) fn font() -> FontId {
    FontId::new(ICON_SIZE, icon_family())
}

/// Returns an icon as text for a button.
pub(super) fn text(icon: Icon) -> RichText {
    RichText::new(char::from(icon)).font(font())
}

/// Returns the icon of `action`, if it has one.
pub(super) fn of(action: &Action) -> Option<Icon> {
    Some(match action {
        Action::Do(Command::TogglePlay) => Icon::Play,
        Action::Do(Command::Reset) => Icon::SkipBack,
        Action::Do(Command::StepBack) => Icon::StepBack,
        Action::Do(Command::Step) => Icon::StepForward,
        Action::Do(Command::Solve) => Icon::FastForward,
        Action::Do(Command::FindExtent) => Icon::Maximize,
        Action::Do(Command::Undo) | Action::Rule(RuleAction::Back) => Icon::Undo2,
        Action::Do(Command::Redo) => Icon::Redo2,
        Action::Do(Command::Sweep) => Icon::ChartLine,
        Action::Faster | Action::ScaleInterface(1) => Icon::Plus,
        Action::Slower | Action::ScaleInterface(-1) => Icon::Minus,
        Action::Zoom(..1.0, _) => Icon::ZoomOut,
        Action::Zoom(..) => Icon::ZoomIn,
        Action::Toggle(Switch::AutoFit) => Icon::LocateFixed,
        Action::Toggle(Switch::Ambient) => Icon::MonitorPlay,
        Action::ToggleRace => Icon::Flag,
        Action::Open(Dialog::Gallery) => Icon::LayoutGrid,
        Action::Open(Dialog::NewBoard) => Icon::FilePlus,
        Action::Open(Dialog::Resize) => Icon::Scaling,
        Action::Open(Dialog::Export) => Icon::Camera,
        Action::Reseed | Action::Edit(EditAction::Randomise) => Icon::Dices,
        Action::Save => Icon::Save,
        Action::Browse(Purpose::Open) => Icon::FolderOpen,
        Action::Browse(Purpose::Report | Purpose::SweepReport) => Icon::FileText,
        Action::Browse(Purpose::Chart | Purpose::Kills | Purpose::Population | Purpose::Search) => {
            Icon::Download
        }
        Action::Rule(RuleAction::Surprise) => Icon::Sparkles,
        Action::Rule(RuleAction::Mutate) => Icon::Dna,
        Action::StepDifference(-1) | Action::Census(CensusAction::Previous) => Icon::ChevronLeft,
        Action::StepDifference(1) | Action::Census(CensusAction::Next) => Icon::ChevronRight,
        Action::ShowTab(Tab::Board) => Icon::Grid3X3,
        Action::ShowTab(Tab::Rule) => Icon::SlidersHorizontal,
        Action::ShowTab(Tab::Census) | Action::ToggleCensus => Icon::Shapes,
        Action::ShowTab(Tab::Search) => Icon::Telescope,
        Action::Search(SearchAction::Start { .. } | SearchAction::Resume) => Icon::Play,
        Action::Search(SearchAction::Pause) => Icon::Pause,
        Action::Search(SearchAction::NextSoup) => Icon::ChevronRight,
        Action::ShowTab(Tab::Compare) => Icon::Scale,
        Action::ShowTab(Tab::Settings) => Icon::Settings,
        Action::Edit(edit) => return of_edit(edit),
        _ => return None,
    })
}

fn of_edit(action: &EditAction) -> Option<Icon> {
    Some(match action {
        EditAction::Use(Tool::Pan) => Icon::Hand,
        EditAction::Use(Tool::Draw) => Icon::Pencil,
        EditAction::Use(Tool::Line) => Icon::Slash,
        EditAction::Use(Tool::Rectangle) => Icon::Square,
        EditAction::Use(Tool::Select) => Icon::SquareDashed,
        EditAction::Turn(Turn::FlipAcross) => Icon::FlipVertical2,
        EditAction::Turn(Turn::FlipDown) => Icon::FlipHorizontal2,
        EditAction::Turn(Turn::Clockwise) => Icon::RotateCw,
        EditAction::Turn(Turn::Anticlockwise) => Icon::RotateCcw,
        EditAction::StepAlone => Icon::StepForward,
        EditAction::Cut => Icon::Scissors,
        EditAction::Copy => Icon::Copy,
        EditAction::Clear => Icon::Eraser,
        EditAction::Fill => Icon::PaintBucket,
        EditAction::Invert => Icon::Contrast,
        EditAction::Crop => Icon::Crop,
        _ => return None,
    })
}
