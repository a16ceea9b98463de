//! From downsampled cells to pixels: one renderer for the window, PNG and GIF.

mod camera;
pub(crate) mod image;
mod palette;
mod renderer;

pub(crate) use camera::{Camera, Position, VisibleArea};
pub(crate) use palette::{Colour, EXTRA, MISSING, Palette, rgb};
pub(crate) use renderer::{Layer, Pane, Renderer, Shading};

use crate::named::named_enum;
use crate::rule::Family;
use crate::{Rule, Size};

named_enum! {
    /// What colour means.
    pub(crate) enum View as "view" {
        /// How many cells are alive; under a rule with dying states, the state of each.
        Density = "density",
        /// How many differ from two generations earlier. For Life.
        Activity = "activity",
        /// The turn in which each cell died. For barrier death.
        DeathTime = "death-time",
        /// The pass in which the GPU killed each cell. For barrier death.
        Pass = "pass",
    }
}

impl View {
    pub fn suits(self, rule: Rule) -> bool {
        match rule.family() {
            Family::Life(_) => matches!(self, Self::Density | Self::Activity),
            Family::Generations(_) | Family::LargerThanLife(_) => {
                self == Self::Density || self == Self::Activity && rule.last_age() == 0
            }
            Family::Barrier(_) => matches!(self, Self::Density | Self::DeathTime | Self::Pass),
        }
    }

    /// What a board opens in. `size` is `None` on the unbounded plane.
    pub fn usual(rule: Rule, size: Option<Size>, is_soup: bool) -> Self {
        /// The search that times a larger flood would hold up its opening for seconds.
        const MAX_TIMED_CELLS: u64 = 1 << 24;
        match rule.family() {
            Family::Life(_) if is_soup => Self::Activity,
            Family::Barrier(_) if size.is_some_and(|size| size.area() <= MAX_TIMED_CELLS) => Self::DeathTime,
            Family::Life(_) | Family::Generations(_) | Family::LargerThanLife(_) | Family::Barrier(_) => Self::Density,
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
