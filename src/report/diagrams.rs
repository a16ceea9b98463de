//! Draws the inline SVG figures of an HTML report: the bar chart of the engines' times, and the
//! *excerpts*, which show two boards around the first cell in which they differ. `style.css` gives
//! the figures their colours, so that they follow the reader's light or dark theme.

use crate::board::State;
use crate::count;
use crate::engine::Excerpts;
use crate::timing::EngineRun;
use maud::{Markup, html};

/// The height of one engine's label and bar in the chart, in pixels.
const ROW: usize = 50;

/// Draws a bar for each engine, as long as the time that it took.
pub(super) fn time_bars(runs: &[EngineRun]) -> Markup {
    let slowest = runs.iter().map(EngineRun::seconds).fold(0.0, f64::max);
    html! {
        svg.bars width="100%" height=(ROW * runs.len()) role="img" aria-label="The time that each engine took" {
            @for (index, run) in runs.iter().enumerate() {
                @let top = ROW * index;
                @let percent = (100.0 * run.seconds() / slowest).max(0.4);
                text x="0" y=(top + 16) { (run.title()) }
                text.time x="100%" y=(top + 16) text-anchor="end" { (count::duration(run.timing.time)) }
                rect.track x="0" y=(top + 24) width="100%" height="14" rx="3" {}
                rect class={ "bar" (index % 4) } x="0" y=(top + 24) width=(format!("{percent:.2}%")) height="14" rx="3" {}
            }
        }
    }
}

/// Draws the excerpt at index `side`, with a frame around each cell that differs.
pub(super) fn excerpt(excerpts: &Excerpts, side: usize) -> Markup {
    let (board, area) = (&excerpts.boards[side], excerpts.area);
    let size = board.size();
    let cells = (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y)));
    // One path holds the squares of all the cells that `is_chosen` accepts.
    let squares = |is_chosen: fn(State) -> bool| -> String {
        let chosen = cells.clone().filter(|&(x, y)| is_chosen(board.state(x, y)));
        chosen
            .map(|(x, y)| format!("M{x}.05 {y}.05h.9v.9h-.9z"))
            .collect()
    };
    html! {
        svg.cells viewBox=(format!("-.2 -.2 {}.4 {}.4", size.width, size.height)) role="img"
            aria-label="The cells around the first difference" {
            path.dead d=(squares(|state| state == State::Dead)) {}
            path.alive d=(squares(|state| state == State::Alive)) {}
            path.dying d=(squares(|state| matches!(state, State::Dying(_)))) {}
            path.wall d=(squares(|state| state == State::Barrier)) {}
            @for cell in excerpts.differing_cells() {
                rect.differs x=(cell.x - area.x) y=(cell.y - area.y) width="1" height="1" {
                    title { (cell.x) ", " (cell.y) ": " (cell.states[side]) }
                }
            }
        }
    }
}
