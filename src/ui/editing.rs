//! From the tools, the selection and the clipboard to edits.

use super::files::{LossyRead, Question};
use super::model::Model;
use super::tools::{Button, CLICKABLE_SCALE, Floating, GestureKind, Tool};
use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::error::{Cause, refuse};
use crate::format::{Notice, ReadOptions, Reading};
use crate::playback::{AreaFill, Command, Edit, MAX_CLIPBOARD_CELLS, Reshape, lacking};
use crate::{Edges, Recipe, Result, Rule};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditAction {
    Use(Tool),
    Paint(State),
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

const RACING: &str = "the board cannot be changed during a race; T leaves it";

fn is_too_large_to_lift(area: Rect) -> bool {
    area.width.saturating_mul(area.height) > MAX_CLIPBOARD_CELLS
}

/// A pattern in any text format, and its notices. Where its rule would be a guess, it takes the board's.
fn read_pasted(text: &str, at: [i128; 2], board_rule: Rule, lossy: bool) -> Result<(Floating, Vec<Notice>)> {
    let read = |rule: Option<Rule>, edges: Option<Edges>| {
        let options =
            ReadOptions { rule, edges, lossy, max_live_cells: Some(MAX_CLIPBOARD_CELLS), ..Default::default() };
        Reading::of_bytes(text.as_bytes(), &options)
    };
    let loaded = match read(None, None) {
        // Only the cells matter here, so a B0 rule that a plane would refuse is no obstacle.
        Err(error) if error.typed_cause() == Cause::RuleNeedsFiniteBoard => read(None, Some(Edges::Dead)),
        Ok(loaded) if loaded.notices.iter().any(|notice| matches!(notice, Notice::GuessedBarrierDeath { .. })) => {
            read(Some(board_rule), Some(Edges::Dead))
        }
        other => other,
    }?;
    let extent = loaded.world.cells.extent();
    if is_too_large_to_lift(extent) {
        refuse!("a pattern of {} x {} is too large to paste; open it as a file", extent.width, extent.height);
    }
    let rule = loaded.has_rule.then_some(loaded.world.rule);
    Ok((Floating { board: Arc::new(loaded.world.cells.crop(extent)?), rule, at }, loaded.notices))
}

impl Model {
    pub(super) fn apply_edit_action(&mut self, action: EditAction) -> Result<()> {
        match action {
            EditAction::Use(tool) => {
                self.tools.tool = tool;
                self.tools.floating = None;
            }
            EditAction::Paint(cell) => self.choose_paint(cell)?,
            EditAction::SelectAll => self.tools.selection = Some(self.status.extent),
            EditAction::Copy => self.copy(None)?,
            EditAction::Cut => {
                let gesture = self.new_gesture();
                self.copy(Some(gesture))?;
            }
            EditAction::Clear => self.edit_at_once(Edit::Clear(self.selection()?)),
            EditAction::Fill => self.cover(AreaFill::Solid(self.tools.paint))?,
            EditAction::Invert => self.cover(AreaFill::Inverse)?,
            EditAction::Randomise => self.cover(AreaFill::Random { seed: Recipe::fresh_seed() })?,
            EditAction::Crop => self.send(Command::Reshape(Reshape::Crop(self.selection()?))),
            EditAction::Paste(text) => self.paste(text, false)?,
            EditAction::Nudge([x, y]) => {
                if let Some(Floating { at, .. }) = &mut self.tools.floating {
                    *at = [at[0] + x, at[1] + y];
                }
            }
            EditAction::Place => self.place(),
            EditAction::Turn(turn) => self.turn(turn)?,
        }
        Ok(())
    }

    /// Makes a pattern float, or first asks about what reading it would leave out.
    pub(super) fn paste(&mut self, text: String, is_lossy: bool) -> Result<()> {
        let at = self.tools.cell(&self.viewport).unwrap_or(self.viewport.camera.centre.cell);
        match read_pasted(&text, at, self.status.rule, is_lossy) {
            Ok((floating, notices)) => {
                self.tools.floating = Some(floating);
                notices.into_iter().for_each(|notice| self.notify(notice, false));
                self.viewport.hold_still();
            }
            Err(error) if error.typed_cause() == Cause::WouldLeaveOut => {
                self.ask(Question::LeaveOut(error.to_string(), LossyRead::Paste(text)));
            }
            Err(error) => return Err(error.within("cannot paste")),
        }
        Ok(())
    }

    fn choose_paint(&mut self, cell: State) -> Result<()> {
        if !self.status.rule.has_state(cell) {
            return Err(lacking(self.status.rule, cell));
        }
        self.tools.paint = cell;
        if self.tools.tool == Tool::Move {
            self.tools.tool = Tool::Draw;
        }
        Ok(())
    }

    pub(super) fn point(&mut self, pixel: Option<[f64; 2]>) {
        if let Some(edit) = self.tools.point(pixel, &mut self.viewport) {
            self.edit(edit);
        }
    }

    pub(super) fn press(&mut self, button: Button) {
        if button == Button::Tool && self.tools.floating.is_some() {
            return self.place();
        }
        self.tools.press(button, &self.viewport);
        if button == Button::Tool && self.tools.tool != Tool::Move {
            // The board must not slide from under the tool.
            self.viewport.hold_still();
        }
    }

    pub(super) fn release(&mut self) -> Result<()> {
        let Some(gesture) = self.tools.gesture.take() else { return Ok(()) };
        match gesture.kind {
            GestureKind::Paint(tool) => {
                if let Some(edit) = self.tools.finishing_edit(tool, gesture, &self.viewport) {
                    self.edit(edit);
                }
            }
            GestureKind::Carry(area) if gesture.has_moved => self.rearrange(area, None, gesture.carried(area))?,
            GestureKind::Carry(_) => self.tools.selection = None,
            GestureKind::Pan if !gesture.has_moved && self.tools.tool == Tool::Move => {
                if self.viewport.camera.scale >= 4.0 * CLICKABLE_SCALE {
                    self.notify("dragging moves the board; to change a cell with a click, choose Draw (F2)", false);
                }
            }
            GestureKind::Pan | GestureKind::Select => {}
        }
        Ok(())
    }

    fn place(&mut self) {
        // It goes on floating, rather than being lost to a refusal.
        if self.status.race.is_some() {
            return self.notify(RACING, true);
        }
        if let Some(floating) = self.tools.floating.take() {
            let Rect { x, y, .. } = floating.landing();
            self.edit_at_once(Edit::Paste { board: floating.board, x, y });
        }
    }

    fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(floating) = &mut self.tools.floating {
            floating.board = Arc::new(floating.board.turned(turn)?);
            return Ok(());
        }
        let area = self.selection()?;
        // Halving towards zero makes four quarter turns end where they began.
        let shift = (area.width - area.height) / 2;
        let turned = Rect { x: area.x + shift, y: area.y - shift, width: area.height, height: area.width };
        self.rearrange(area, Some(turn), if matches!(turn, Turn::FlipAcross | Turn::FlipDown) { area } else { turned })
    }

    fn rearrange(&mut self, area: Rect, turn: Option<Turn>, wanted: Rect) -> Result<()> {
        if self.status.race.is_some() {
            refuse!("{RACING}");
        }
        if is_too_large_to_lift(area) {
            refuse!("a selection of {} x {} is too large to move or turn", area.width, area.height);
        }
        let Some(to) = self.viewport.pushed_inside(wanted) else {
            refuse!("turned, the selection would not fit the board")
        };
        let gesture = self.new_gesture();
        self.send(Command::Rearrange { area, turn, to: [to.x, to.y], gesture });
        self.tools.selection = Some(to);
        Ok(())
    }

    fn selection(&self) -> Result<Rect> {
        self.tools.selection.ok_or_else(|| crate::Error::input("nothing is selected; press F4 and drag"))
    }

    fn copy(&mut self, cut: Option<u64>) -> Result<()> {
        self.send(Command::Copy { area: self.selection()?, max_bytes: self.machine.clipboard_bytes, cut });
        Ok(())
    }

    fn cover(&mut self, cover: AreaFill) -> Result<()> {
        self.edit_at_once(Edit::Fill(self.selection()?, cover));
        Ok(())
    }

    fn new_gesture(&mut self) -> u64 {
        self.tools.gesture_number += 1;
        self.tools.gesture_number
    }

    /// An edit that is undone by itself.
    fn edit_at_once(&mut self, edit: Edit) {
        self.new_gesture();
        self.edit(edit);
    }

    fn edit(&mut self, edit: Edit) {
        self.send(Command::Edit { edit, gesture: self.tools.gesture_number });
    }
}
