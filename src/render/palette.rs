//! Defines the colour schemes that the renderer and the window use. A ramp is a series of colours
//! for increasing amounts. Each palette has one for density, one for activity, and one for age and
//! trails. Every ramp runs one way in lightness, so none depends on telling hues apart.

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
    /// Violet live cells and green activity on black.
    Aurora,
    /// Only blues and yellows, which look alike with and without red-green colour blindness.
    Sunrise,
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
    /// The ramp for age and trails, from long ago to just now.
    pub glow: [Colour; 4],
}

impl Palette {
    pub fn colours(self) -> Colours {
        let dark = |still, life, heat, glow| Colours {
            outside: 0x14161c,
            dead: 0x05070d,
            barrier: 0x4a5160,
            still,
            life,
            heat,
            glow,
        };
        match self {
            Self::Ember => dark(
                0x4a86cc,
                [0x1c4f94, 0x3fb4e8, 0xe6faff],
                [0x80293c, 0xf2682a, 0xfff0a8],
                [0x38307e, 0xb5366b, 0xfa8231, 0xfff4c2],
            ),
            Self::Glacier => dark(
                0x8f6d35,
                [0x7a4a12, 0xf0a630, 0xfff6dc],
                [0x2b4cc4, 0x3cc4f5, 0xf0fdff],
                [0x242f86, 0x2370dd, 0x45d3f5, 0xf2feff],
            ),
            Self::Aurora => dark(
                0x8468c4,
                [0x45308c, 0x9f86f0, 0xf3ecff],
                [0x0f5a5e, 0x2fd68a, 0xe8ffcf],
                [0x3b2a80, 0x14829b, 0x3fe08f, 0xf0ffd2],
            ),
            Self::Sunrise => dark(
                0x858c99,
                [0x1b3f85, 0x62a0ea, 0xeef5ff],
                [0x5c5220, 0xe0b92c, 0xfff8cc],
                [0x173a80, 0x4f83c9, 0xe6c43c, 0xfffad6],
            ),
            Self::Paper => Colours {
                outside: 0xd9dbe0,
                dead: 0xffffff,
                barrier: 0x30343c,
                still: 0x9db4d0,
                life: [0xa5c4e6, 0x4c8fd6, 0x0b1a33],
                heat: [0xf5b83d, 0xd1500f, 0x4d0c12],
                glow: [0xb7c7e6, 0xe8944a, 0xb8282e, 0x2b0616],
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weights of red, green and blue in the lightness that is seen with normal vision, and
    /// roughly with protanopia, deuteranopia and tritanopia.
    const EYES: [[f32; 3]; 4] = [
        [0.21, 0.72, 0.07],
        [0.11, 0.78, 0.11],
        [0.28, 0.66, 0.06],
        [0.21, 0.69, 0.1],
    ];

    #[test]
    fn every_ramp_moves_away_from_the_background_in_lightness_for_any_eyes() {
        for (&palette, weights) in Palette::ALL
            .iter()
            .flat_map(|palette| EYES.map(|eyes| (palette, eyes)))
        {
            let lightness = |colour: Colour| {
                let linear = rgb(colour).map(|channel| (f32::from(channel) / 255.0).powf(2.2));
                (0..3)
                    .map(|index| weights[index] * linear[index])
                    .sum::<f32>()
                    .cbrt()
            };
            let Colours {
                dead,
                life,
                heat,
                glow,
                ..
            } = palette.colours();
            for ramp in [&life[..], &heat, &glow] {
                let mut steps = vec![0.0];
                steps.extend(
                    ramp.iter()
                        .map(|&colour| (lightness(colour) - lightness(dead)).abs()),
                );
                assert!(
                    steps.is_sorted_by(|low, high| low + 0.06 < *high),
                    "{palette}: {steps:?}"
                );
            }
        }
    }
}
