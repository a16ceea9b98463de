//! Turns the pixels of a picture into a board, a row at a time, for the PNG and PGM readers. Greys
//! are dithered, and dark pixels are normally alive. Under a barrier rule the picture is read as a
//! maze instead, whose dark pixels are normally walls.

use crate::board::bits::BitGrid;
use crate::board::{Board, Size};
use crate::error::refuse;
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::rows::Rectangle;
use crate::format::notice::Notice;
use crate::format::options::Shade;
use crate::{Result, Rule, memory};

const MAX_SIDE: u32 = 1 << 20;
const MAX_PIXELS: u64 = 1 << 30;
/// The lightness of a white pixel. Black is 0.
const WHITE: i32 = 255;

/// A picture that is being reduced to one bit for each pixel.
pub(in crate::format) struct Picture {
    /// The rows so far, with a set bit for each dark pixel.
    dark: Rectangle,
    /// Whether the picture is read as a maze. A maze is not dithered, because that would put holes
    /// in its walls.
    is_maze: bool,
    has_greys: bool,
    /// The dithering error that is carried to each pixel of the next row, in sixteenths of a step
    /// of lightness. There is one spare entry at each end.
    carried_error: Vec<i32>,
}

impl Picture {
    /// Starts a picture of the size that a header states. The size is checked before any memory is
    /// allocated for it.
    pub fn new(size: Size, metadata: &Metadata) -> Result<Self> {
        if size.width.max(size.height) > MAX_SIDE || size.area() > MAX_PIXELS {
            refuse!("a {size} picture is too large; the limits are 2^30 pixels, and 2^20 a side");
        }
        memory::require(size.packed_bytes(), format_args!("a {size} board"))?;
        Ok(Self {
            dark: Rectangle::default(),
            is_maze: metadata.rule.is_some_and(Rule::has_barriers),
            has_greys: false,
            carried_error: vec![0; size.width as usize + 2],
        })
    }

    /// Adds a row, given each pixel's lightness, with Floyd-Steinberg dithering.
    pub fn add_row(&mut self, pixels: impl Iterator<Item = u8>) -> Result<()> {
        let (mut to_right, mut to_below_right) = (0, 0);
        for (x, lightness) in pixels.map(i32::from).enumerate() {
            let is_grey = lightness != 0 && lightness != WHITE;
            self.has_greys |= is_grey;
            // Black and white stay as they are, whatever lies beside them.
            let is_dithered = is_grey && !self.is_maze;
            let wanted = if is_dithered {
                16 * lightness + self.carried_error[x + 1] + to_right
            } else {
                16 * lightness
            };
            let is_dark = wanted < 8 * WHITE;
            self.dark.push(is_dark)?;
            let error = if is_dark { wanted } else { wanted - 16 * WHITE };
            let [three, five, one] = [3, 5, 1].map(|share| error * share / 16);
            self.carried_error[x] += three;
            self.carried_error[x + 1] = five + to_below_right;
            (to_right, to_below_right) = (error - three - five - one, one);
        }
        self.carried_error[0] = 0;
        self.dark.end_row()
    }

    /// Decides which shade is alive, and returns the board.
    pub fn finish(self, metadata: &mut Metadata) -> Result<Content> {
        let dark = self.dark.finish()?;
        // A drawing in two tones has a background, which covers most of it and stands for dead
        // cells.
        let (count, area) = (dark.count(), dark.size().area());
        let is_on_black =
            !self.has_greys && !self.is_maze && count < area && count > area / 4 * 3 + 4;
        if is_on_black && metadata.options.live_shade.is_none() {
            metadata.notices.push(Notice::LightIsAlive);
        }
        let live_shade = match metadata.options.live_shade {
            Some(shade) => shade,
            None if is_on_black || self.is_maze => Shade::Light,
            None => Shade::Dark,
        };
        let mut cells = dark;
        // The set bits must be the live cells, except for a maze, where they must be the walls.
        if (live_shade == Shade::Light) != self.is_maze {
            cells.invert();
        }
        if self.is_maze {
            return maze(cells, metadata).map(Content::Dense);
        }
        if self.has_greys {
            metadata.remark(format!(
                "the picture has greys or colours, so it is dithered, with {live_shade} as alive"
            ));
        }
        Ok(Content::Dense(Board::from_planes(cells, None)))
    }
}

/// Returns the luma of a colour, with the weights of Rec. 601.
pub(in crate::format) fn lightness([red, green, blue]: [u8; 3]) -> u8 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8
}

/// Builds a barrier-death board from its walls. As in a generated maze, all cells that are not
/// walls are alive, except the first in reading order, which is dead so that the flood starts
/// there.
pub(in crate::format) fn maze(walls: BitGrid, metadata: &mut Metadata) -> Result<Board> {
    let mut alive = walls.try_clone()?;
    alive.invert();
    if let Some(index) = alive.words().iter().position(|&word| word != 0) {
        let x = (index % alive.stride()) as u32 * 64 + alive.words()[index].trailing_zeros();
        let y = (index / alive.stride()) as u32;
        alive.set(x, y, false);
        let [wall, alive] = if metadata.options.live_shade == Some(Shade::Dark) {
            ["light", "dark"]
        } else {
            ["dark", "light"]
        };
        metadata.remark(format!(
            "{wall} is read as wall and {alive} as alive; the flood starts at column {x}, row {y}"
        ));
    }
    Ok(Board::from_planes(alive, Some(walls)))
}
