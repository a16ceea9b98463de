//! Reads and writes Netpbm bitmaps (PBM). A file's first image holds the live cells. It may be
//! followed by a second image with the barriers, or by one image for each bit of the dying cells'
//! ages. Header comments hold the rule, the edges, the generation, the position and the notes, and
//! `netpbm` reads them.

use crate::board::bits::BitGrid;
use crate::board::{Board, Size};
use crate::error::refuse;
use crate::format::codecs::netpbm::{self, Reader, truncated};
use crate::format::content::metadata::{Content, Metadata, labelled_notes};
use crate::format::content::rows::{self, Rectangle};
use crate::format::io::bytes::Bytes;
use crate::format::kind::{BARRIER_RULE, Format};
use crate::rule::States;
use crate::{Result, World, memory};
use std::io::{self, BufRead, Write};

pub(in crate::format) fn read(bytes: Bytes<'_>, metadata: &mut Metadata) -> Result<Content> {
    metadata.format = Some(Format::Pbm);
    netpbm::read_with(bytes, |reader| reader.board(metadata)).map(Content::Dense)
}

/// Reverses the bits within each byte. A file's bytes hold their leftmost cell in the top bit,
/// whereas a board's words hold it in the bottom one.
#[inline]
fn mirror_bytes(word: u64) -> u64 {
    let swap = |word: u64, mask: u64, shift: u32| (word & mask) << shift | word >> shift & mask;
    swap(
        swap(
            swap(word, 0x5555_5555_5555_5555, 1),
            0x3333_3333_3333_3333,
            2,
        ),
        0x0f0f_0f0f_0f0f_0f0f,
        4,
    )
}

impl Reader<'_> {
    /// Reads all the images of a file as one board.
    fn board(&mut self, metadata: &mut Metadata) -> Result<Board> {
        let alive = self.image(metadata)?;
        if self.skip_gap(metadata)?.is_none() {
            return Ok(Board::from_planes(alive, None));
        }
        if metadata.states != States::TWO {
            return self.with_ages(alive, metadata);
        }
        let barriers = self
            .image(metadata)
            .map_err(|error| error.within("after the first image"))?;
        if barriers.size() != alive.size() {
            refuse!(
                "the second image holds the barriers, but it is {} and the first is {}",
                barriers.size(),
                alive.size()
            );
        }
        if alive.overlaps(&barriers) {
            refuse!(
                "the second image holds the barriers, but it overlaps the live cells of the first"
            );
        }
        if self.skip_gap(metadata)?.is_some() {
            refuse!("there is more after the second image; a board has at most two");
        }
        metadata.rule.get_or_insert(BARRIER_RULE);
        Ok(Board::from_planes(alive, Some(barriers)))
    }

    /// Reads the images that hold the bits of the dying cells' ages, lowest bit first, and combines
    /// them with the live cells.
    fn with_ages(&mut self, alive: BitGrid, metadata: &mut Metadata) -> Result<Board> {
        let (mut ages, states) = (Vec::new(), metadata.states);
        let images = 1 + states.age_planes();
        while self.skip_gap(metadata)?.is_some() && ages.len() < images {
            let place = format!("image {}", ages.len() + 2);
            let plane = self.image(metadata).map_err(|error| error.within(&place))?;
            if plane.size() != alive.size() || plane.overlaps(&alive) {
                refuse!(
                    "{place} holds dying cells, so it must be of the first one's size and not overlap its live cells"
                );
            }
            ages.push(plane);
        }
        if 1 + ages.len() != images {
            refuse!(
                "a board of {} states is {images} images, or one if no cell is dying",
                states.count()
            );
        }
        let board = Board::from_planes(alive, None).with_ages(ages);
        if board.has_cells_older_than(states.last_age) {
            refuse!(
                "a cell is in a state past the rule's last, which is {}",
                states.count() - 1
            );
        }
        Ok(board)
    }

    /// Reads one image, plain (`P1`) or raw (`P4`), with its header.
    fn image(&mut self, metadata: &mut Metadata) -> Result<BitGrid> {
        let is_raw = match &self.magic(metadata)?[..] {
            b"P1" => false,
            b"P4" => true,
            _ => refuse!("expected P1 or P4, the start of a PBM image"),
        };
        let size = self.size(metadata)?;
        memory::require(size.packed_bytes(), format_args!("a {size} board"))?;
        if is_raw {
            self.raw_cells(size)
        } else {
            self.plain_cells(size, metadata)
        }
    }

    fn plain_cells(&mut self, size: Size, metadata: &mut Metadata) -> Result<BitGrid> {
        let mut cells = Rectangle::default();
        for _ in 0..size.height {
            for _ in 0..size.width {
                cells.push_field(&[self.skip_gap(metadata)?.ok_or_else(|| truncated(size))?])?;
                self.bytes.consume(1);
            }
            cells.end_row()?;
        }
        cells.finish()
    }

    fn raw_cells(&mut self, size: Size) -> Result<BitGrid> {
        self.end_header()?;
        let (stride, row_bytes) = (
            size.width.div_ceil(64) as usize,
            size.width.div_ceil(8) as usize,
        );
        let rows_at_once = ((1 << 18) / row_bytes).max(1);
        let (mut words, mut bytes) = (Vec::new(), Vec::new());
        // The board grows as its data arrives, because the header may promise more than the file
        // holds.
        for y in (0..size.height).step_by(rows_at_once) {
            let rows = rows_at_once.min((size.height - y) as usize);
            bytes.resize(rows * row_bytes, 0);
            self.raw_rows(&mut bytes, size)?;
            rows::reserve(&mut words, rows * stride)?;
            for row in bytes.chunks(row_bytes) {
                let (whole, rest) = row.as_chunks();
                words.extend(
                    whole
                        .iter()
                        .map(|&eight| mirror_bytes(u64::from_le_bytes(eight))),
                );
                words.extend((!rest.is_empty()).then(|| {
                    mirror_bytes(
                        rest.iter()
                            .rev()
                            .fold(0, |word, &byte| word << 8 | u64::from(byte)),
                    )
                }));
            }
        }
        let mut grid = BitGrid::from_words(size, words);
        if !size.width.is_multiple_of(8) {
            // This clears the bits that pad each row, which a file may fill with anything.
            grid.update_rows(|_, _| {});
        }
        Ok(grid)
    }
}

/// Writes each plane of the board as a raw image. Only the first has comments.
pub(in crate::format) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let mut board = rows::board_to_write(&world.cells)?;
    if board.ages().len() != world.rule.requirements().states.age_planes() {
        board.to_mut().limit_ages(world.rule.last_age())?;
    }
    let mut comments = format!(
        "# Rule: {}\n# Edges: {}\n# Generation: {}\n",
        world.rule, world.edges, world.generation
    );
    if world.cells.board().is_none() {
        let place = world.cells.extent();
        comments += &format!("# Position: {} {}\n", place.x, place.y);
    }
    comments += &labelled_notes(&world.notes, "# ");
    let size = board.size();
    let mut row = vec![[0; 8]; board.alive().stride()];
    for plane in board.planes() {
        writeln!(
            out,
            "P4\n{}{} {}",
            std::mem::take(&mut comments),
            size.width,
            size.height
        )?;
        for y in 0..size.height {
            row.iter_mut()
                .zip(plane.row(y))
                .for_each(|(bytes, &word)| *bytes = mirror_bytes(word).to_le_bytes());
            out.write_all(&row.as_flattened()[..size.width.div_ceil(8) as usize])?;
        }
    }
    Ok(())
}
