//! What leaves a session other than a saved board: pictures, recordings and the clipboard's text.

use super::Session;
use super::edit::MAX_CLIPBOARD_CELLS;
use crate::board::Rect;
use crate::engine::Store;
use crate::error::refuse;
use crate::format::{self, Format};
use crate::progress::Progress;
use crate::render::{Camera, Palette, Pane, Renderer, image};
use crate::{Board, Edges, Result, Rule, Size, World, memory};
use std::path::PathBuf;

/// A picture or a recording to save.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageExport {
    pub path: PathBuf,
    pub camera: Camera,
    pub size: Size,
    pub palette: Palette,
    /// How many frames, and the generations from one to the next.
    pub frames: u32,
    pub every: u128,
}

/// Saves a picture. A recording runs the board on as it goes, and counts its frames in `progress`.
pub(crate) fn save_image(session: &mut Session, export: &ImageExport, progress: &Progress) -> Result<()> {
    let options = &session.timeline().setup().options;
    let gpu = options.device().map_err(|error| error.within("pictures are drawn with wgpu"))?;
    let mut renderer = Renderer::new(&gpu);
    let Size { width, height } = export.size;
    progress.begin(export.frames.into());
    let frame = |index: u32| {
        progress.check()?;
        if index > 0 {
            session.advance(export.every, &progress.uncounted())?;
        }
        session.find_death_times(&progress.uncounted())?;
        let layer = session.layer(export.camera.visible([width.into(), height.into()]), Some(&gpu))?;
        progress.add(1);
        renderer.pixels(Pane { layer, camera: export.camera, viewport: [0, 0, width, height] }, export.palette)
    };
    image::save(&export.path, export.size, (0..export.frames).map(frame))
}

/// `area` as text that other programs paste: RLE as Golly writes it, or rows of barrier death.
pub(super) fn clipboard_text(store: &mut dyn Store, rule: Rule, area: Rect, max_bytes: usize) -> Result<String> {
    let Some(area) = area.intersection(store.extent()) else { refuse!("the selection is empty") };
    let Rect { width, height, .. } = area;
    if width.saturating_mul(height) > MAX_CLIPBOARD_CELLS {
        refuse!("a selection of {width} x {height} is too large for the clipboard; save the board instead");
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
    let format = match rule {
        Rule::Life(_) => Format::Rle,
        Rule::Barrier(_) => Format::Rows,
    };
    let (Size { width, height }, mut text) = (board.size(), Vec::new());
    format::write(&World::new(board, rule, Edges::Dead)?, format, &mut text)?;
    // Without its position and its grid, it pastes anywhere.
    let text = String::from_utf8_lossy(&text).replacen(&format!(":P{width},{height}"), "", 1);
    Ok(text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect())
}
