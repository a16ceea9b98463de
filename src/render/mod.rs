//! Turns downsampled cells into pixels, with one renderer for the window and for PNG and GIF files.
//! Downsampling, which the engines do, reduces each square block of cells to the shares of them
//! that are alive, changed and so on. `renderer` colours those blocks with a `Palette` as a
//! `Camera` sees them, and `image` saves the result.

mod camera;
pub(crate) mod image;
mod palette;
mod renderer;

pub(crate) use camera::{Camera, Position, VisibleArea};
pub(crate) use palette::{Colour, EXTRA, MISSING, Palette, blend, rgb};
pub(crate) use renderer::{Layer, Pane, Renderer, Shading};

use crate::named::impl_names;
use crate::rule::Family;
use crate::{Rule, Size};
use strum::{Display, IntoStaticStr, VariantArray};

/// What the colours on the board show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum View {
    /// Shows how many cells are alive or, under a rule with dying states, the state of each.
    Density,
    /// Shows how many cells differ from two generations earlier. It is for two-state Life rules.
    Activity,
    /// Shows the turn in which each cell died. It is for barrier death.
    DeathTime,
    /// Shows the pass in which the GPU killed each cell. It is for barrier death.
    Pass,
}
impl_names!(View, "view");

impl View {
    /// Returns whether this view can show a board under `rule`.
    pub fn suits(self, rule: Rule) -> bool {
        match rule.family() {
            Family::Life => matches!(self, Self::Density | Self::Activity),
            Family::Generations | Family::LargerThanLife => {
                self == Self::Density || self == Self::Activity && rule.last_age() == 0
            }
            Family::Barrier => matches!(self, Self::Density | Self::DeathTime | Self::Pass),
        }
    }

    /// Returns the view that a board opens in. `size` is `None` on the unbounded plane.
    pub fn usual(rule: Rule, size: Option<Size>, is_soup: bool) -> Self {
        /// The most cells of a board that opens in the death-time view. On a larger board, the
        /// search that finds the times would delay opening for seconds.
        const MAX_TIMED_CELLS: u64 = 1 << 24;
        match rule.family() {
            Family::Life if is_soup => Self::Activity,
            Family::Barrier if size.is_some_and(|size| size.area() <= MAX_TIMED_CELLS) => {
                Self::DeathTime
            }
            Family::Life | Family::Generations | Family::LargerThanLife | Family::Barrier => {
                Self::Density
            }
        }
    }

    /// Returns whether this view shows when each cell of barrier death died, for which it needs the
    /// board that the flood started from.
    pub fn needs_flood_times(self) -> bool {
        matches!(self, Self::DeathTime | Self::Pass)
    }
}

/// Returns the source of every variant of the colouring shader, for the translation tests.
#[cfg(test)]
pub(crate) fn every_shader() -> impl Iterator<Item = String> {
    Shading::MODES
        .flat_map(|mode| [false, true].map(|is_sheared| renderer::shader(mode, is_sheared)))
}
