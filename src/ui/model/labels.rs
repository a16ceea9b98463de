//! Finds the objects that get a label: the one under the pointer, and those in a small selection.

use super::tools::Tools;
use super::viewport::Viewport;
use crate::board::Rect;
use crate::census::{Find, Kind};
use crate::playback::Frame;
use std::sync::Arc;

/// Pixels a cell from which the object under the pointer is named.
const NAMING_SCALE: f64 = 2.0;
/// The largest selection whose objects are named.
const NAMED_SIDE: i128 = 56;

#[derive(Clone, Copy)]
pub(crate) struct Labels<'a> {
    /// The last frame, which holds the objects that the worker has named.
    pub frame: &'a Frame,
    /// The cell under the pointer, if cells are large enough to point at.
    pointer: Option<[i128; 2]>,
    /// The selection, if it is small enough.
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

    /// Returns the nearest and smallest of the objects whose boxes are under the pointer or beside it.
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

    pub fn selected_objects(self) -> impl Iterator<Item = &'a (Arc<Kind>, Find)> {
        self.frame
            .objects
            .iter()
            .filter(move |(_, find)| self.selection.is_some_and(|area| area.contains(find.area)))
    }
}
