//! A part of a board as text for the clipboard.

use crate::board::Rect;
use crate::engine::Store;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::timeline::edit::MAX_CLIPBOARD_CELLS;
use crate::rule::Dynamics;
use crate::{Board, Edges, Result, Rule, Size, World, format, memory};

/// `area` as text that other programs paste: RLE as Golly writes it, or rows of barrier death.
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
        let [size, limit] = [text.len(), max_bytes].map(|bytes| memory::describe(bytes as u128));
        refuse!(
            "the selection is {size} of text, and this desktop's clipboard takes {limit}; select less, or save the board"
        );
    }
    Ok(text)
}

pub(crate) fn as_text(board: Board, rule: Rule) -> Result<String> {
    let format = match rule.dynamics() {
        Dynamics::Stepping => Format::Rle,
        Dynamics::Flooding => Format::Rows,
    };
    let (Size { width, height }, mut text) = (board.size(), Vec::new());
    format::write(&World::new(board, rule, Edges::Dead)?, format, &mut text)?;
    // Without its position and its grid, it pastes anywhere.
    let text = String::from_utf8_lossy(&text).replacen(&format!(":P{width},{height}"), "", 1);
    Ok(text
        .split_inclusive('\n')
        .filter(|line| !line.starts_with('#'))
        .collect())
}
