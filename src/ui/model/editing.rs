//! Turns the use of the tools, the selection and the clipboard into requests to the *worker*, which
//! is the thread that owns the board and edits it. `Model::apply` calls it.
//!
//! A pasted pattern *floats* over the board until the user places it. A *gesture* is one drag,
//! click or command. Each edit carries the number of its gesture, and edits with the same number
//! are undone together.

use super::dialogs::{Dialogs, LossyRead, Question};
use super::messages::Messages;
use super::requests::Requests;
use super::tools::{CLICKABLE_SCALE, Floating, GestureKind, Tools};
use super::viewport::Viewport;
use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::error::{Cause, refuse};
use crate::format::{Notice, ReadOptions, Reading};
use crate::playback::{
    AreaFill, Command, Edit, MAX_CLIPBOARD_CELLS, PieceChange, Reshape, Status,
    missing_state_error, step_alone,
};
use crate::ui::action::{Button, EditAction, Tool};
use crate::{Edges, Recipe, Result, Rule};
use std::sync::Arc;

/// The reason for refusing an edit while two engines race on copies of the board.
const RACING: &str = "the board cannot be changed during a race; T leaves it";

/// Returns whether `area` has too many cells to be pasted, moved or turned.
fn exceeds_clipboard(area: Rect) -> bool {
    area.width.saturating_mul(area.height) > MAX_CLIPBOARD_CELLS
}

/// Reads a pattern in any text format, and returns it centred on `at`, with the reader's notices.
/// If the reader would guess that it is barrier death, it is read under `board_rule` instead.
/// `lossy` allows part of it to be left out.
fn read_pasted(
    text: &str,
    at: [i128; 2],
    board_rule: Rule,
    lossy: bool,
) -> Result<(Floating, Vec<Notice>)> {
    let read = |rule: Option<Rule>, edges: Option<Edges>| {
        let options = ReadOptions {
            rule,
            edges,
            lossy,
            max_live_cells: Some(MAX_CLIPBOARD_CELLS),
            ..Default::default()
        };
        Reading::of_bytes(text.as_bytes(), &options)
    };
    let loaded = match read(None, None) {
        // Only the cells matter here, so a rule that the unbounded plane refuses, such as a B0
        // rule, is read again with dead edges.
        Err(error) if error.typed_cause() == Cause::RuleNeedsFiniteBoard => {
            read(None, Some(Edges::Dead))
        }
        Ok(loaded)
            if loaded
                .notices
                .iter()
                .any(|notice| matches!(notice, Notice::GuessedBarrierDeath { .. })) =>
        {
            read(Some(board_rule), Some(Edges::Dead))
        }
        other => other,
    }?;
    let extent = loaded.world.cells.extent();
    if exceeds_clipboard(extent) {
        refuse!(
            "a pattern of {} x {} is too large to paste; open it as a file",
            extent.width,
            extent.height
        );
    }
    let rule = loaded.has_rule.then_some(loaded.world.rule);
    Ok((
        Floating {
            board: Arc::new(loaded.world.cells.crop(extent)?),
            rule,
            at,
            is_stamp: false,
        },
        loaded.notices,
    ))
}

/// The parts of the model that the tools and the Edit menu work on.
pub(super) struct Editor<'a> {
    pub tools: &'a mut Tools,
    pub viewport: &'a mut Viewport,
    pub requests: &'a mut Requests,
    pub messages: &'a mut Messages,
    pub dialogs: &'a mut Dialogs,
    pub status: &'a Status,
    /// The most bytes of text that other programs can take from the clipboard.
    pub clipboard_bytes: usize,
}

impl Editor<'_> {
    pub fn apply(&mut self, action: EditAction) -> Result<()> {
        match action {
            EditAction::Use(tool) => {
                self.tools.tool = tool;
                self.tools.floating = None;
            }
            EditAction::Paint(cell) => self.choose_paint(cell)?,
            EditAction::SetBrush(width) => self.tools.brush = width,
            EditAction::FillRectangles(is_on) => self.tools.fills_rectangles = is_on,
            EditAction::SelectAll => self.tools.selection = Some(self.status.extent),
            EditAction::Copy => self.copy(None)?,
            EditAction::Cut => {
                let gesture = self.new_gesture();
                self.copy(Some(gesture))?;
            }
            EditAction::Clear => self.edit_at_once(Edit::Clear(self.selection()?)),
            EditAction::Fill => self.fill_selection(AreaFill::Solid(self.tools.paint))?,
            EditAction::Invert => self.fill_selection(AreaFill::Inverse)?,
            EditAction::Randomise => self.fill_selection(AreaFill::Random {
                seed: Recipe::fresh_seed(),
            })?,
            EditAction::Crop => self
                .requests
                .send(Command::Reshape(Reshape::Crop(self.selection()?))),
            EditAction::Paste(text) => self.paste(text, false)?,
            EditAction::Stamp(text) => {
                self.paste(text, false)?;
                self.tools
                    .floating
                    .iter_mut()
                    .for_each(|floating| floating.is_stamp = true);
            }
            EditAction::Nudge(step) => self.nudge(step)?,
            EditAction::StepAlone => self.step_alone()?,
            EditAction::Place => self.place(),
            EditAction::Turn(turn) => self.turn(turn)?,
        }
        Ok(())
    }

    /// Makes the pattern in `text` float at the pointer, or else in the middle of the view. If
    /// reading it would leave part of it out, this asks the user instead, unless `is_lossy` is set.
    pub fn paste(&mut self, text: String, is_lossy: bool) -> Result<()> {
        let at = self
            .tools
            .cell(self.viewport)
            .unwrap_or(self.viewport.camera.centre.cell);
        match read_pasted(&text, at, self.status.rule, is_lossy) {
            Ok((floating, notices)) => {
                self.tools.floating = Some(floating);
                notices
                    .into_iter()
                    .for_each(|notice| self.messages.notify(notice));
                self.viewport.stop_auto_fit();
            }
            Err(error) if error.typed_cause() == Cause::WouldLeaveOut => {
                self.dialogs.question = Some(Question::LeaveOut(
                    error.to_string(),
                    LossyRead::Paste(text),
                ));
            }
            Err(error) => return Err(error.within("cannot paste")),
        }
        Ok(())
    }

    /// Chooses the state to paint, and changes from the Move tool to Draw. It fails if the rule
    /// lacks that state.
    fn choose_paint(&mut self, cell: State) -> Result<()> {
        if !self.status.rule.has_state(cell) {
            return Err(missing_state_error(self.status.rule, cell));
        }
        self.tools.paint = cell;
        if self.tools.tool == Tool::Pan {
            self.tools.tool = Tool::Draw;
        }
        Ok(())
    }

    /// Moves the pointer, and paints the next piece of any freehand stroke.
    pub fn point(&mut self, pixel: Option<[f64; 2]>) {
        if let Some(edit) = self.tools.point(pixel, self.viewport) {
            self.edit(edit);
        }
    }

    /// Starts a gesture, or places the floating pattern if the left button is pressed.
    pub fn press(&mut self, button: Button) {
        if button == Button::Tool && self.tools.floating.is_some() {
            return self.place();
        }
        self.tools.press(button, self.viewport);
        if button == Button::Tool && self.tools.tool != Tool::Pan {
            // The camera stops fitting the pattern, so that the board does not move under the tool.
            self.viewport.stop_auto_fit();
        }
    }

    /// Ends the gesture, and makes the edit that it has described.
    pub fn release(&mut self) -> Result<()> {
        let Some(gesture) = self.tools.gesture.take() else {
            return Ok(());
        };
        match gesture.kind {
            GestureKind::Paint(tool) => {
                if let Some(edit) = self.tools.finishing_edit(tool, gesture, self.viewport) {
                    self.edit(edit);
                }
            }
            GestureKind::MoveSelection(area) if gesture.has_moved => {
                self.rearrange(area, PieceChange::Keep, gesture.carried(area))?
            }
            GestureKind::MoveSelection(_) => self.tools.selection = None,
            GestureKind::Pan if !gesture.has_moved && self.tools.tool == Tool::Pan => {
                if self.viewport.camera.scale >= 4.0 * CLICKABLE_SCALE {
                    self.messages.notify(
                        "dragging moves the board; to change a cell with a click, choose Draw (F2)",
                    );
                }
            }
            GestureKind::Pan | GestureKind::Select => {}
        }
        Ok(())
    }

    /// Writes the floating pattern to the board.
    fn place(&mut self) {
        // The worker would refuse the edit during a race. Refusing here keeps the pattern floating.
        if self.status.compare.race().is_some() {
            return self.messages.show_error(RACING);
        }
        if let Some(floating) = self.tools.floating.take() {
            let (Rect { x, y, .. }, board) = (floating.landing(), floating.board.clone());
            self.edit_at_once(Edit::Paste { board, x, y });
            self.tools.floating = floating.is_stamp.then_some(floating);
        }
    }

    /// Moves the floating pattern or, if there is none, the selection.
    fn nudge(&mut self, [x, y]: [i128; 2]) -> Result<()> {
        if let Some(Floating { at, .. }) = &mut self.tools.floating {
            *at = [at[0] + x, at[1] + y];
            return Ok(());
        }
        let area = self.selection()?;
        self.rearrange(area, PieceChange::Keep, area.shifted(x, y))
    }

    /// Runs the floating pattern or, if there is none, the selection for one generation by itself.
    fn step_alone(&mut self) -> Result<()> {
        let range = self.status.rule.requirements().range.into();
        let Some(floating) = &mut self.tools.floating else {
            let area = self.selection()?;
            if self.viewport.pushed_inside(area.grown(range)) != Some(area.grown(range)) {
                refuse!("the selection is too near the edge of the board to run alone");
            }
            return self.rearrange(area, PieceChange::Step, area.grown(range));
        };
        let (next, grown) = (
            step_alone(&floating.board, self.status.rule)?,
            floating.landing().grown(range),
        );
        let Some(bounds) = next.bounds() else {
            refuse!("the pattern would die out in its next generation")
        };
        floating.board = Arc::new(next.crop(bounds)?);
        let corner = floating.board.size().centred();
        floating.at = [grown.x + bounds.x - corner.x, grown.y + bounds.y - corner.y];
        Ok(())
    }

    /// Rotates or flips the floating pattern or, if there is none, the selection around its middle.
    fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(floating) = &mut self.tools.floating {
            floating.board = Arc::new(floating.board.turned(turn)?);
            return Ok(());
        }
        let area = self.selection()?;
        // The division rounds towards zero, so four quarter turns end where they began.
        let shift = (area.width - area.height) / 2;
        let turned = Rect {
            x: area.x + shift,
            y: area.y - shift,
            width: area.height,
            height: area.width,
        };
        self.rearrange(
            area,
            PieceChange::Turn(turn),
            if matches!(turn, Turn::FlipAcross | Turn::FlipDown) {
                area
            } else {
                turned
            },
        )
    }

    /// Moves the cells of `area` to `wanted`, or to the nearest place that is on the board, after
    /// their `change`. The selection goes with them.
    fn rearrange(&mut self, area: Rect, change: PieceChange, wanted: Rect) -> Result<()> {
        if self.status.compare.race().is_some() {
            refuse!("{RACING}");
        }
        if exceeds_clipboard(area) {
            refuse!(
                "a selection of {} x {} is too large to move or turn",
                area.width,
                area.height
            );
        }
        let Some(to) = self.viewport.pushed_inside(wanted) else {
            refuse!("turned, the selection would not fit the board")
        };
        let gesture = self.new_gesture();
        self.requests.send(Command::Rearrange {
            area,
            change,
            to: [to.x, to.y],
            gesture,
        });
        self.tools.selection = Some(to);
        Ok(())
    }

    fn selection(&self) -> Result<Rect> {
        self.tools
            .selection
            .ok_or_else(|| crate::Error::input("nothing is selected; press F4 and drag"))
    }

    /// Copies the selection. If `cut` holds a gesture's number, the selection is cleared too.
    fn copy(&mut self, cut: Option<u64>) -> Result<()> {
        self.requests.send(Command::Copy {
            area: self.selection()?,
            max_bytes: self.clipboard_bytes,
            cut,
        });
        Ok(())
    }

    /// Fails because the clipboard has refused some text. If that text was cut from the board, the cut is
    /// undone, unless the user has already edited again.
    pub fn take_back_cut(&mut self, cut: Option<u64>) -> Result<()> {
        let refusal = "the clipboard did not take the text";
        match cut {
            None => refuse!("{refusal}"),
            Some(cut) if cut == self.tools.gesture_number && !self.requests.may_change_edits() => {
                self.requests.send(Command::Undo);
                refuse!("{refusal}, so nothing was cut")
            }
            Some(_) => refuse!("{refusal}; Undo brings back the cells that were cut"),
        }
    }

    /// Fills the selection in the way that `fill` describes.
    fn fill_selection(&mut self, fill: AreaFill) -> Result<()> {
        self.edit_at_once(Edit::Fill(self.selection()?, fill));
        Ok(())
    }

    fn new_gesture(&mut self) -> u64 {
        self.tools.gesture_number += 1;
        self.tools.gesture_number
    }

    /// Sends an edit as a gesture of its own, so that it is undone by itself.
    fn edit_at_once(&mut self, edit: Edit) {
        self.new_gesture();
        self.edit(edit);
    }

    /// Sends an edit as part of the current gesture.
    fn edit(&mut self, edit: Edit) {
        self.requests.send(Command::Edit {
            edit,
            gesture: self.tools.gesture_number,
        });
    }
}
