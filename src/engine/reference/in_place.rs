//! The classic Life step in O(1) extra space, as a public function on a plain matrix. No engine
//! uses it.

use crate::error::refuse;
use crate::{LifeRule, Result};

/// Runs one generation of Conway's Life on a matrix of 0 and 1, in place, with dead edges.
///
/// Each cell's next state is kept in its second bit until all its neighbours have read the first.
/// A matrix that is ragged or holds other values is refused and left as it was.
///
/// ```
/// let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// soupglass::step_in_place(&mut board)?;
/// assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), soupglass::Error>(())
/// ```
pub fn step_in_place<Row: AsMut<[u8]>>(board: &mut [Row]) -> Result<()> {
    let (height, width) = (
        board.len(),
        board.first_mut().map_or(0, |row| row.as_mut().len()),
    );
    if let Some(y) = board
        .iter_mut()
        .map(Row::as_mut)
        .position(|row| row.len() != width || row.iter().any(|&cell| cell > 1))
    {
        refuse!("row {y} is not {width} cells of 0 or 1");
    }
    for y in 0..height {
        for x in 0..width {
            let (rows, columns) = (
                y.saturating_sub(1)..height.min(y + 2),
                x.saturating_sub(1)..width.min(x + 2),
            );
            let total: u8 = board[rows]
                .iter_mut()
                .flat_map(|row| &row.as_mut()[columns.clone()])
                .map(|cell| cell & 1)
                .sum();
            let cell = &mut board[y].as_mut()[x];
            *cell |= u8::from(LifeRule::CONWAY.next(*cell == 1, total - *cell)) << 1;
        }
    }
    board
        .iter_mut()
        .flat_map(Row::as_mut)
        .for_each(|cell| *cell >>= 1);
    Ok(())
}
