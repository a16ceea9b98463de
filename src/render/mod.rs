//! Turns downsampled cells into pixels, with one renderer for the window and for PNG and GIF files.
//! Downsampling, which the engines do, reduces each square block of cells to the shares of them
//! that are alive, changed and so on. `renderer` colours those blocks with a `Palette` as a
//! `Camera` sees them, and `recency` remembers when each block last changed. `text` writes on
//! exported pictures, and `image` saves the result.

mod camera;
pub(crate) mod image;
mod palette;
mod recency;
mod renderer;
pub(crate) mod text;

pub(crate) use camera::{Camera, Position, VisibleArea};
pub(crate) use palette::{ACTIVE_TILE, Colour, Colours, DIFFERENT, Palette, blend, ink_on, rgb};
pub(crate) use recency::{REMEMBERED_GENERATIONS, Recency};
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
    /// Shows how long each cell has been alive. It is for every rule but barrier death.
    Age,
    /// Shows live cells, and lets those that have died fade out. It is for the same rules.
    Trails,
    /// Shows the turn in which each cell died. It is for barrier death.
    DeathTime,
    /// Shows the GPU at work. Under barrier death, a cell's colour is the pass that killed it. Under
    /// other rules, it shows the texture that the next pass reads beside the one that it writes.
    Pass,
}
impl_names!(View, "view");

impl View {
    /// Returns whether this view can show a board under `rule`.
    pub fn suits(self, rule: Rule) -> bool {
        match self {
            Self::Density | Self::Pass => true,
            Self::Activity => match rule.family() {
                Family::Life => true,
                Family::Generations | Family::LargerThanLife => rule.last_age() == 0,
                Family::Barrier => false,
            },
            Self::Age | Self::Trails => rule.family() != Family::Barrier,
            Self::DeathTime => rule.family() == Family::Barrier,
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
    pub fn shows_flood_times(self, rule: Rule) -> bool {
        matches!(self, Self::DeathTime | Self::Pass) && rule.family() == Family::Barrier
    }

    /// Returns whether this view shows how long ago each cell changed, for which it must see the
    /// generations before the present one.
    pub fn shows_recency(self, rule: Rule) -> bool {
        matches!(self, Self::Age | Self::Trails) && self.suits(rule)
    }

    /// Returns whether this view shows the GPU's two textures, in a pane each.
    pub fn shows_textures(self, rule: Rule) -> bool {
        self == Self::Pass && rule.family() != Family::Barrier
    }
}

/// Returns the source of every shader that draws, for the translation tests.
#[cfg(test)]
pub(crate) fn every_shader() -> impl Iterator<Item = String> {
    Shading::MODES
        .flat_map(|mode| [false, true].map(|is_sheared| renderer::shader(mode, is_sheared)))
        .chain([false, true].map(recency::shader))
}
