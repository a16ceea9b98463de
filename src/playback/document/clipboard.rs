//! Turns a rectangle of cells into text for the clipboard, for the window's copy and cut commands.
//! The text is RLE as Golly writes it, so that other Life programs can paste it. Under the barrier
//! death rule, it is plain rows of characters.

use crate::board::Rect;
use crate::engine::Store;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::timeline::edit::MAX_CLIPBOARD_CELLS;
use crate::rule::Dynamics;
use crate::{Board, Edges, Result, Rule, Size, World, format, memory};

/// Returns the cells of `area` as text. Refuses an area that is off the board or has too many
/// cells, and text that is longer than `max_bytes`.
pub(crate) fn text_of(
    store: &mut dyn Store,
    rule: Rule,
    area: Rect,
    max_bytes: usize,
) -> Result<String> {
    let Some(area) = area.intersection(store.extent()) else {
        refuse!("the selection is empty")
    };
    let Rect { width, height, .. } = area;
    if width.saturating_mul(height) > MAX_CLIPBOARD_CELLS {
        refuse!(
            "a selection of {width} x {height} is too large for the clipboard; save the board instead"
        );
    }
    let text = as_text(store.read(area)?, rule)?;
    if text.len() > max_bytes {
        let [size, limit] =
            [text.len(), max_bytes].map(|bytes| memory::format_bytes(bytes as u128));
        refuse!(
            "the selection is {size} of text, and this desktop's clipboard takes {limit}; select less, or save the board"
        );
    }
    Ok(text)
}

/// Returns all of `board` as text, without comments.
pub(crate) fn as_text(board: Board, rule: Rule) -> Result<String> {
    let format = match rule.dynamics() {
        Dynamics::Stepping => Format::Rle,
        Dynamics::Flooding => Format::Rows,
    };
    let (Size { width, height }, mut text) = (board.size(), Vec::new());
    format::write(&World::new(board, rule, Edges::Dead)?, format, &mut text)?;
    // The `#` lines, which give the position, and the rule's `:P` suffix, which gives the board's
    // size, are removed so that the text can be pasted anywhere.
    let text = String::from_utf8_lossy(&text).replacen(&format!(":P{width},{height}"), "", 1);
    Ok(text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with('#'))
        .collect())
}
