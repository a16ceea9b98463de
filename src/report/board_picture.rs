//! Draws a whole board on the CPU, as the PNG picture of an HTML report. A large board is
//! downsampled, so that each pixel stands for a square *block* of cells.

use crate::board::downsample::{ALIVE, BARRIERS, Blocks, DYING};
use crate::render::{Colour, Palette, blend, image, rgb};
use crate::{Cells, Error, Result, Rule, Size, World};

/// The most blocks along the longer side of the picture.
const MAX_SIDE: u128 = 640;

/// Returns the bytes of a PNG file that shows the whole board or pattern, and its size in pixels.
pub(super) fn png(world: &World) -> Result<(Vec<u8>, Size)> {
    let area = match &world.cells {
        Cells::Finite(board) => board.size().rect(),
        Cells::Unbounded(_) => world.cells.extent().grown(2),
    };
    let cells_per_pixel = (area.width.max(area.height) as u128).div_ceil(MAX_SIDE);
    let blocks = Blocks::covering(area, cells_per_pixel.next_power_of_two().ilog2());
    let shares = match &world.cells {
        Cells::Finite(board) => board.downsample(blocks, None),
        Cells::Unbounded(pattern) => pattern.compacted().downsample(blocks, None)?,
    };
    // The blocks start on a whole texel, which may lie left of the area.
    let skipped = ((area.x - blocks.x) >> blocks.level) as usize;
    let size = Size::new(blocks.columns - skipped as u32, blocks.rows)?;
    // A pattern on the plane is mostly empty space, in which a lone glider must still show.
    let faintest = if world.cells.size().is_some() {
        0.0
    } else {
        0.55
    };
    let pixels = shares
        .chunks(blocks.columns as usize)
        .flat_map(|row| &row[skipped..])
        .map(|&shares| {
            let [red, green, blue] = rgb(colour(shares, world.rule, faintest));
            [red, green, blue, 255]
        });
    let mut bytes = Vec::new();
    image::write_png(&mut bytes, size, [Ok(pixels.collect())].into_iter())
        .map_err(Error::from_write)?;
    Ok((bytes, size))
}

/// Returns the colour of a block. `faintest` is the least brightness of a block with a live cell.
fn colour(shares: [u8; 4], rule: Rule, faintest: f32) -> Colour {
    let (colours, share) = (Palette::default().colours(), |channel: usize| {
        f32::from(shares[channel]) / 255.0
    });
    if rule.has_barriers() {
        let open = blend(
            colours.dead,
            colours.life[1],
            (share(ALIVE) / (1.0 - share(BARRIERS)).max(0.001)).min(1.0),
        );
        return blend(open, colours.barrier, share(BARRIERS));
    }
    let background = blend(colours.dead, colours.heat[0], share(DYING));
    let brightness = if shares[ALIVE] == 0 {
        0.0
    } else {
        share(ALIVE).sqrt().max(faintest)
    };
    let steps = (0..).zip(colours.life);
    steps.fold(background, |below, (step, colour)| {
        blend(
            below,
            colour,
            (3.0 * brightness - step as f32).clamp(0.0, 1.0),
        )
    })
}
