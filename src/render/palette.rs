//! Defines the colour schemes that the renderer and the window use. A ramp is a series of colours
//! for increasing amounts, and each palette has one for density and one for activity. Every ramp
//! runs one way in lightness, and the two ramps of a palette differ along the blue-yellow axis, so
//! each palette stays readable with any colour blindness.

use crate::named::impl_names;
use strum::{Display, IntoStaticStr, VariantArray};

/// A colour scheme.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Palette {
    /// Blue live cells and orange activity on black.
    #[default]
    Ember,
    /// Amber live cells and light blue activity on black.
    Glacier,
    /// Dark cells on white, for print.
    Paper,
}
impl_names!(Palette, "palette");

/// An sRGB colour, as 0xRRGGBB.
pub(crate) type Colour = u32;

/// The colour of a cell in which two boards differ. No palette and no view uses it.
pub(crate) const DIFFERENT: Colour = 0xff00d4;
/// The tint, in every palette, of the tiles that a GPU pass has computed.
pub(crate) const ACTIVE_TILE: Colour = 0x6c93b8;

pub(crate) fn rgb(colour: Colour) -> [u8; 3] {
    let [_, channels @ ..] = colour.to_be_bytes();
    channels
}

/// Returns the colour that lies `share` of the way from one colour to another.
pub(crate) fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    let (from, to) = (rgb(from).map(f32::from), rgb(to).map(f32::from));
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| (from[channel] + (to[channel] - from[channel]) * share).round() as u8);
    Colour::from_be_bytes([0, red, green, blue])
}

/// Returns black or white, whichever is easier to read on `background`.
pub(crate) fn ink_on(background: Colour) -> Colour {
    let [red, green, blue] = rgb(background).map(f32::from);
    if 0.3 * red + 0.59 * green + 0.11 * blue > 135.0 {
        0x000000
    } else {
        0xffffff
    }
}

/// The colours of one palette.
pub(crate) struct Colours {
    /// The colour of the area around a finite board.
    pub outside: Colour,
    pub dead: Colour,
    pub barrier: Colour,
    /// The colour of live cells that have not changed, in the activity view.
    pub still: Colour,
    /// The ramp for density, from sparse to full.
    pub life: [Colour; 3],
    /// The ramp for activity, from few changes to many.
    pub heat: [Colour; 3],
}

impl Palette {
    pub fn colours(self) -> Colours {
        let dark = |still, life, heat| Colours {
            outside: 0x14161c,
            dead: 0x05070d,
            barrier: 0x4a5160,
            still,
            life,
            heat,
        };
        match self {
            Self::Ember => dark(
                0x4a86cc,
                [0x1c4f94, 0x3fb4e8, 0xe6faff],
                [0x80293c, 0xf2682a, 0xfff0a8],
            ),
            Self::Glacier => dark(
                0x8f6d35,
                [0x7a4a12, 0xf0a630, 0xfff6dc],
                [0x2b4cc4, 0x3cc4f5, 0xf0fdff],
            ),
            Self::Paper => Colours {
                outside: 0xd9dbe0,
                dead: 0xffffff,
                barrier: 0x30343c,
                still: 0x9db4d0,
                life: [0xa5c4e6, 0x4c8fd6, 0x0b1a33],
                heat: [0xf5b83d, 0xd1500f, 0x4d0c12],
            },
        }
    }
}
