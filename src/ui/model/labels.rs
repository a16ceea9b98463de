//! Finds the objects that get a label with their name: the one under the pointer, and those in a
//! small selection. The window tells the worker thread where to look, and the worker's next `Frame`
//! lists each object there as a `Kind` (what it is) and a `Find` (where it is).

use super::tools::Tools;
use super::viewport::Viewport;
use crate::board::Rect;
use crate::census::{Find, Kind};
use crate::playback::Frame;
use std::sync::Arc;

/// The least scale, in pixels per cell, at which the object under the pointer is named.
const NAMING_SCALE: f64 = 2.0;
/// The longest side, in cells, of a selection whose objects are named.
const NAMED_SIDE: i128 = 56;

/// The places at which objects are labelled, and the objects that the worker has found there.
#[derive(Clone, Copy)]
pub(crate) struct Labels<'a> {
    /// The last frame, which holds the objects that the worker has named.
    pub frame: &'a Frame,
    /// The cell under the pointer, if cells are large enough to point at.
    pointer: Option<[i128; 2]>,
    /// The selection, if it is small enough for its objects to be named.
    selection: Option<Rect>,
}

impl<'a> Labels<'a> {
    pub fn new(frame: &'a Frame, tools: &Tools, viewport: &Viewport) -> Self {
        let pointer = tools
            .cell(viewport)
            .filter(|_| viewport.camera.scale >= NAMING_SCALE);
        Self {
            frame,
            pointer,
            selection: tools
                .selection
                .filter(|area| area.width.max(area.height) <= NAMED_SIDE),
        }
    }

    /// Returns the places around which the worker is to name objects.
    pub fn places_to_name(self) -> [Option<[i128; 2]>; 2] {
        [
            self.pointer,
            self.selection
                .map(|area| [area.x + area.width / 2, area.y + area.height / 2]),
        ]
    }

    /// Returns the object whose bounding box is under the pointer or, failing that, one cell away
    /// from it. If there are several, it returns the smallest.
    pub fn pointed_object(self) -> Option<&'a (Arc<Kind>, Find)> {
        let cell = self.pointer.map(|[x, y]| Rect::cell(x, y))?;
        let near = self
            .frame
            .objects
            .iter()
            .filter(|(_, find)| find.area.grown(1).contains(cell));
        near.min_by_key(|(_, find)| {
            (
                !find.area.contains(cell),
                find.area.width * find.area.height,
            )
        })
    }

    /// Returns the named objects that lie wholly inside the selection.
    pub fn selected_objects(self) -> impl Iterator<Item = &'a (Arc<Kind>, Find)> {
        self.frame
            .objects
            .iter()
            .filter(move |(_, find)| self.selection.is_some_and(|area| area.contains(find.area)))
    }
}
