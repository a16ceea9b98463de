//! From downsampled cells to pixels: one renderer for the window, PNG and GIF.

mod camera;
pub(crate) mod image;
mod palette;
mod renderer;

pub(crate) use camera::{Camera, Position, VisibleArea};
pub(crate) use palette::{Colour, EXTRA, MISSING, Palette, rgb};
pub(crate) use renderer::{Layer, Pane, Renderer, Shading};

use crate::named::impl_names;
use crate::rule::Family;
use crate::{Rule, Size};
use strum::{Display, IntoStaticStr, VariantArray};

/// What colour means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum View {
    /// How many cells are alive; under a rule with dying states, the state of each.
    Density,
    /// How many differ from two generations earlier. For Life.
    Activity,
    /// The turn in which each cell died. For barrier death.
    DeathTime,
    /// The pass in which the GPU killed each cell. For barrier death.
    Pass,
}
impl_names!(View, "view");

impl View {
    pub fn suits(self, rule: Rule) -> bool {
        match rule.family() {
            Family::Life => matches!(self, Self::Density | Self::Activity),
            Family::Generations | Family::LargerThanLife => {
                self == Self::Density || self == Self::Activity && rule.last_age() == 0
            }
            Family::Barrier => matches!(self, Self::Density | Self::DeathTime | Self::Pass),
        }
    }

    /// What a board opens in. `size` is `None` on the unbounded plane.
    pub fn usual(rule: Rule, size: Option<Size>, is_soup: bool) -> Self {
        /// The search that times a larger flood would hold up its opening for seconds.
        const MAX_TIMED_CELLS: u64 = 1 << 24;
        match rule.family() {
            Family::Life if is_soup => Self::Activity,
            Family::Barrier if size.is_some_and(|size| size.area() <= MAX_TIMED_CELLS) => Self::DeathTime,
            Family::Life | Family::Generations | Family::LargerThanLife | Family::Barrier => Self::Density,
        }
    }

    /// Whether it needs the board that the flood started from.
    pub fn times_a_flood(self) -> bool {
        matches!(self, Self::DeathTime | Self::Pass)
    }
}

#[cfg(test)]
pub(crate) fn every_shader() -> impl Iterator<Item = String> {
    Shading::MODES.flat_map(|mode| [false, true].map(|leans| renderer::shader(mode, leans)))
}
