//! Chooses the text that is written in each cell once cells are large enough. Under barrier death
//! that is the cell's symbol, or the turn or the GPU pass in which it died. In the pass view of
//! any other rule, it is the cell's number of live neighbours.

use crate::board::downsample::{ALIVE, BARRIERS};
use crate::board::{Rect, State};
use crate::engine::Downsampled;
use crate::render::{Colour, Layer, Palette, Shading, blend, ink_on};
use crate::rule::{Square, Stencil};
use crate::{Board, Result};

/// The least width of a cell that gets a label, in points in the window and in pixels in a picture.
pub(crate) const LEAST_LABELLED_CELL: f64 = 16.0;

/// The text in one cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellLabel {
    pub cell: [i128; 2],
    pub text: String,
    /// The colour of the text, which is easy to read on the cell's own colour.
    pub ink: Colour,
}

impl CellLabel {
    /// Returns the height of the font with which the text fits into a cell that is `cell` wide.
    pub fn font_size(&self, cell: f32) -> f32 {
        cell * (1.45 / self.text.len() as f32).min(0.56)
    }
}

/// Returns the character that stands for a state in the text of a barrier death puzzle.
pub(crate) fn symbol(state: State) -> char {
    match state {
        State::Alive => '*',
        State::Dead | State::Dying(_) => '.',
        State::Barrier => 'X',
    }
}

/// Labels the cells of `area`, which `layer` shows one by one. `text_at` gives a cell's text, if it
/// has any.
pub(super) fn label_cells(
    area: Rect,
    layer: &Layer,
    palette: Palette,
    text_at: impl Fn(i128, i128) -> Option<String>,
) -> Result<Vec<CellLabel>> {
    let (blocks, colours) = (layer.blocks, palette.colours());
    let Some(area) = area
        .intersection(blocks.rect())
        .filter(|_| blocks.level == 0)
    else {
        return Ok(Vec::new());
    };
    let shares = Downsampled::into_shares(layer.picture.clone())?;
    let colour_at = |x: i128, y: i128| {
        let share = shares[((y - blocks.y) * i128::from(blocks.columns) + x - blocks.x) as usize];
        match layer.shading {
            Shading::Colours => Colour::from_be_bytes([0, share[0], share[1], share[2]]),
            Shading::Barriers if share[BARRIERS] > 0 => colours.barrier,
            Shading::Barriers if share[ALIVE] > 0 => colours.life[1],
            _ if share[ALIVE] > 0 => colours.life[2],
            _ => colours.dead,
        }
    };
    let cells = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    let label = |(x, y)| {
        let (text, background) = (text_at(x, y)?, colour_at(x, y));
        // A wall is plain to see from its bricks, so its symbol is faint.
        let strength = if text.starts_with(symbol(State::Barrier)) {
            0.4
        } else {
            1.0
        };
        Some(CellLabel {
            cell: [x, y],
            text,
            ink: blend(background, ink_on(background), strength),
        })
    };
    Ok(cells.filter_map(label).collect())
}

/// The counter of live neighbours on a board that has a margin of the rule's range around the cells
/// that are asked about.
pub(super) struct NeighbourCounts<'a> {
    board: &'a Board,
    stencil: Stencil,
    /// For each row, the number of live cells to the left of each column.
    running: Vec<Vec<u32>>,
}

impl<'a> NeighbourCounts<'a> {
    pub fn new(board: &'a Board, stencil: Stencil) -> Self {
        let size = board.size();
        let running_count = |y: u32| {
            let counts = (0..size.width).scan(0, |count, x| {
                *count += u32::from(board.alive().get(x, y));
                Some(*count)
            });
            std::iter::once(0).chain(counts).collect()
        };
        Self {
            board,
            stencil,
            running: (0..size.height).map(running_count).collect(),
        }
    }

    /// Returns the count that the rule takes for the cell at `x`, `y`.
    pub fn at(&self, x: u32, y: u32) -> u32 {
        let alive = self.board.alive();
        match self.stencil {
            Stencil::ThreeByThree(rule) => {
                let cells = (0..9).map(|index| alive.get(x + index % 3 - 1, y + index / 3 - 1));
                let square =
                    Square(cells.fold(0, |bits, is_alive| bits << 1 | u16::from(is_alive)));
                rule.neighbourhood().count(square).into()
            }
            Stencil::LargerThanLife(rule) => {
                let in_row = |row: u32| {
                    let (running, reach) = (
                        &self.running[row as usize],
                        rule.half_width(row.abs_diff(y)),
                    );
                    running[(x + reach + 1) as usize] - running[(x - reach) as usize]
                };
                let with_middle: u32 = (y - rule.range..=y + rule.range).map(in_row).sum();
                with_middle - u32::from(alive.get(x, y) && !rule.counts_itself)
            }
        }
    }
}
