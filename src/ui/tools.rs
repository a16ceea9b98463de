//! What the pointer does: move, draw, select and paste.

use super::viewport::Viewport;
use crate::board::Rect;
use crate::error::refuse;
use crate::format::{self, ReadOptions};
use crate::playback::{Edit, MAX_CLIPBOARD_CELLS};
use crate::{Board, Cell, Result, Rule};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Move,
    Draw,
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    /// The left one, which uses the current tool.
    Tool,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    FlipAcross,
    FlipDown,
    Anticlockwise,
    Clockwise,
}

#[derive(Clone, Copy)]
enum Gesture {
    Pan,
    /// The cell where the stroke so far ends.
    Draw([i128; 2]),
    /// The corner that stays.
    Select([i128; 2]),
}

pub(super) struct Tools {
    pub tool: Tool,
    /// The brush's width in points, and the pixels in a point.
    pub brush: f32,
    pub pixels_per_point: f32,
    pub paint: Cell,
    pub selection: Option<Rect>,
    /// What follows the pointer until a click places it.
    pub floating: Option<Arc<Board>>,
    /// In pixels from the middle of the pane.
    pub pointer: Option<[f64; 2]>,
    gesture: Option<Gesture>,
    /// Counts gestures; the edits of one are undone together.
    pub gesture_number: u64,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            brush: 6.0,
            pixels_per_point: 1.0,
            paint: Cell::Alive,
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

    pub fn is_panning(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Pan))
    }

    pub fn cell(&self, viewport: &Viewport) -> Option<[i128; 2]> {
        self.pointer.map(|pixel| viewport.camera.position_at(pixel).cell)
    }

    /// Where the floating pattern would land.
    pub fn landing(&self, viewport: &Viewport) -> Option<Rect> {
        let ([x, y], board) = self.cell(viewport).zip(self.floating.as_ref())?;
        Some(board.size().centred().shifted(x, y))
    }

    pub fn press(&mut self, button: Button, viewport: &Viewport) -> Option<Edit> {
        let cell = self.cell(viewport)?;
        self.gesture_number += 1;
        if let Some(place) = self.landing(viewport).filter(|_| button == Button::Tool) {
            return self.floating.take().map(|board| Edit::Paste { board, x: place.x, y: place.y });
        }
        self.gesture = Some(match (button, self.tool) {
            (Button::Pan, _) | (_, Tool::Move) => Gesture::Pan,
            (_, Tool::Draw) => Gesture::Draw(cell),
            (_, Tool::Select) => Gesture::Select(cell),
        });
        self.selection.take_if(|_| matches!(self.gesture, Some(Gesture::Select(_))));
        matches!(self.gesture, Some(Gesture::Draw(_))).then(|| self.stroke(cell, cell, viewport))
    }

    pub fn point(&mut self, pixel: Option<[f64; 2]>, viewport: &mut Viewport) -> Option<Edit> {
        let (before, now) =
            std::mem::replace(&mut self.pointer, pixel).zip(pixel).filter(|(before, now)| before != now)?;
        let cell @ [x, y] = self.cell(viewport)?;
        match self.gesture? {
            Gesture::Pan => viewport.drag([now[0] - before[0], now[1] - before[1]]),
            Gesture::Select([left, top]) => self.selection = Some(Rect::cell(left, top).union(Rect::cell(x, y))),
            Gesture::Draw(last) if last == cell => {}
            Gesture::Draw(last) => {
                self.gesture = Some(Gesture::Draw(cell));
                return Some(self.stroke(last, cell, viewport));
            }
        }
        None
    }

    pub fn release(&mut self) {
        self.gesture = None;
    }

    fn stroke(&self, from: [i128; 2], to: [i128; 2], viewport: &Viewport) -> Edit {
        let radius = f64::from(self.brush * self.pixels_per_point) / 2.0 / viewport.camera.scale;
        Edit::Stroke { from, to, radius, cell: self.paint }
    }

    /// Takes up a pattern in any text format, to be placed on a board under `rule`.
    pub fn pick_up(&mut self, text: &str, rule: Rule) -> Result<()> {
        // Only the cells matter here, so a B0 rule that a plane would refuse is no obstacle.
        let options = ReadOptions {
            rule: rule.has_b0().then_some(rule),
            edges: rule.has_b0().then_some(crate::Edges::Dead),
            max_live_cells: Some(MAX_CLIPBOARD_CELLS),
            ..Default::default()
        };
        let cells = format::read(text.as_bytes(), &options)?.world.cells;
        let extent = cells.extent();
        if extent.width.saturating_mul(extent.height) > MAX_CLIPBOARD_CELLS {
            refuse!("a pattern of {} x {} is too large to paste; open it as a file", extent.width, extent.height);
        }
        self.floating = Some(Arc::new(cells.crop(extent)?));
        Ok(())
    }

    pub fn turn(&mut self, turn: Turn) -> Result<()> {
        let Some(board) = &self.floating else { return Ok(()) };
        self.floating = Some(Arc::new(match turn {
            Turn::FlipAcross => board.flipped_left_to_right(),
            Turn::FlipDown => board.flipped_top_to_bottom(),
            Turn::Clockwise => board.transposed()?.flipped_left_to_right(),
            Turn::Anticlockwise => board.transposed()?.flipped_top_to_bottom(),
        }?));
        Ok(())
    }
}
