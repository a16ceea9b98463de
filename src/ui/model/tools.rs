//! Holds the state of the pointer and its tools, and turns drags into panning, selections and
//! edits. `editing.rs` sends the edits to the worker thread.
//!
//! A *gesture* lasts from the press of a mouse button to its release. A pasted pattern *floats*
//! over the board until it is placed. Points are egui's unit of length, and pixels are the
//! screen's.

use super::viewport::Viewport;
use crate::board::{Rect, State};
use crate::playback::{AreaFill, Edit};
use crate::ui::action::{Button, Tool};
use crate::{Board, Rule};
use std::sync::Arc;

/// The least scale, in pixels per cell, at which a click toggles a single cell.
pub(crate) const CLICKABLE_SCALE: f64 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GestureKind {
    Pan,
    Paint(Tool),
    Select,
    /// Drags this selection together with its cells.
    MoveSelection(Rect),
}

/// A click or a drag whose button is still down.
#[derive(Clone, Copy)]
pub(crate) struct Gesture {
    pub kind: GestureKind,
    pub button: Button,
    /// The cell at which the button was pressed.
    pub first: [i128; 2],
    /// The cell that the pointer has reached.
    pub last: [i128; 2],
    /// Whether the pointer has left the first cell or, in a pan, has moved at all. A gesture that
    /// has not moved is a click.
    pub has_moved: bool,
}

impl Gesture {
    /// Returns the rectangle that has the first and last cells at opposite corners.
    pub fn area(self) -> Rect {
        Rect::cell(self.first[0], self.first[1]).union(Rect::cell(self.last[0], self.last[1]))
    }

    /// Returns `area` moved as far as the pointer has moved.
    pub fn carried(self, area: Rect) -> Rect {
        area.shifted(self.last[0] - self.first[0], self.last[1] - self.first[1])
    }
}

/// A pasted pattern that waits to be placed.
pub(crate) struct Floating {
    pub board: Arc<Board>,
    /// The rule that the pasted text names, if it names one.
    pub rule: Option<Rule>,
    /// The cell under the pattern's middle. The pointer and the arrow keys move it.
    pub at: [i128; 2],
    /// Whether it is a stamp, which keeps floating after it has been placed.
    pub is_stamp: bool,
}

impl Floating {
    /// Returns the area that the pattern would cover if it were placed now.
    pub fn landing(&self) -> Rect {
        self.board.size().centred().shifted(self.at[0], self.at[1])
    }
}

pub(crate) struct Tools {
    pub tool: Tool,
    /// The brush's width in points.
    pub brush: f32,
    pub pixels_per_point: f32,
    /// The state that the painting tools give to cells.
    pub paint: State,
    pub fills_rectangles: bool,
    /// The selected area. On a finite board it lies within the edges.
    pub selection: Option<Rect>,
    pub floating: Option<Floating>,
    /// The pointer's position in pixels from the middle of the board's pane, or `None` if it is
    /// elsewhere.
    pub pointer: Option<[f64; 2]>,
    pub gesture: Option<Gesture>,
    /// The number of the latest gesture. Edits with the same number are undone together.
    pub gesture_number: u64,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Pan,
            brush: 6.0,
            pixels_per_point: 1.0,
            paint: State::Alive,
            fills_rectangles: false,
            selection: None,
            floating: None,
            pointer: None,
            gesture: None,
            gesture_number: 0,
        }
    }
}

impl Tools {
    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Returns the cell under the pointer.
    pub fn cell(&self, viewport: &Viewport) -> Option<[i128; 2]> {
        self.pointer.map(|pixel| viewport.camera.cell_at(pixel))
    }

    /// Returns the selection if a drag from where the pointer is would move its cells.
    pub fn selection_to_drag(&self, viewport: &Viewport) -> Option<Rect> {
        let [x, y] = self.cell(viewport)?;
        self.selection
            .filter(|area| self.tool == Tool::Select && area.contains(Rect::cell(x, y)))
    }

    /// Starts the gesture that `button` and the current tool call for.
    pub fn press(&mut self, button: Button, viewport: &Viewport) {
        let Some(cell) = self.cell(viewport) else {
            return;
        };
        self.gesture_number += 1;
        let kind = match (button, self.tool) {
            (Button::Pan, _) | (_, Tool::Pan) => GestureKind::Pan,
            (_, Tool::Select) => self
                .selection_to_drag(viewport)
                .map_or(GestureKind::Select, GestureKind::MoveSelection),
            (_, tool) => GestureKind::Paint(tool),
        };
        self.selection.take_if(|_| kind == GestureKind::Select);
        self.gesture = Some(Gesture {
            kind,
            button,
            first: cell,
            last: cell,
            has_moved: false,
        });
    }

    /// Moves the pointer, along with any floating pattern and any drag. Returns the piece that the
    /// movement adds to a freehand stroke.
    pub fn point(&mut self, pixel: Option<[f64; 2]>, viewport: &mut Viewport) -> Option<Edit> {
        let before = std::mem::replace(&mut self.pointer, pixel);
        let (cell, now) = self.cell(viewport).zip(pixel).filter(|_| before != pixel)?;
        if let Some(floating) = &mut self.floating {
            floating.at = cell;
        }
        let gesture = self.gesture.as_mut()?;
        let last = std::mem::replace(&mut gesture.last, cell);
        gesture.has_moved |= last != cell || gesture.kind == GestureKind::Pan;
        match gesture.kind {
            GestureKind::Pan => viewport.drag([now[0] - before?[0], now[1] - before?[1]]),
            GestureKind::Select => self.selection = viewport.clipped(gesture.area()),
            GestureKind::Paint(Tool::Draw) if last != cell => {
                return Some(self.stroke(last, cell, viewport));
            }
            GestureKind::Paint(_) | GestureKind::MoveSelection(_) => {}
        }
        None
    }

    /// Ends the gesture without making the edit that releasing the button would make.
    pub fn cancel_gesture(&mut self) {
        self.gesture = None;
    }

    /// Returns the edit that a painting tool makes when its button is released. A freehand stroke
    /// needs none, because it has been painted piece by piece.
    pub fn finishing_edit(
        &self,
        tool: Tool,
        gesture: Gesture,
        viewport: &Viewport,
    ) -> Option<Edit> {
        let Gesture {
            first,
            last,
            has_moved,
            ..
        } = gesture;
        Some(match tool {
            _ if !has_moved && viewport.camera.scale >= CLICKABLE_SCALE => Edit::Toggle {
                at: first,
                paint: self.paint,
            },
            Tool::Draw if has_moved => return None,
            Tool::Rectangle if self.fills_rectangles => {
                Edit::Fill(gesture.area(), AreaFill::Solid(self.paint))
            }
            Tool::Rectangle => {
                let corners = [first, [last[0], first[1]], last, [first[0], last[1]], first];
                Edit::All(
                    corners
                        .windows(2)
                        .map(|side| self.stroke(side[0], side[1], viewport))
                        .collect(),
                )
            }
            _ => self.stroke(first, last, viewport),
        })
    }

    fn stroke(&self, from: [i128; 2], to: [i128; 2], viewport: &Viewport) -> Edit {
        let radius = f64::from(self.brush * self.pixels_per_point) / 2.0 / viewport.camera.scale;
        Edit::Stroke {
            from,
            to,
            radius,
            cell: self.paint,
        }
    }
}
