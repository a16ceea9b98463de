//! Finds the fixed point of barrier death on all cores, for the engine in `barrier`.
//!
//! At the fixed point, death has taken every region of passable cells (dead ones, and those that
//! die beside a dead one) that holds a *seed*: a cell that is dead already, or that dies because
//! barriers enclose it. That is a flood fill. To run it in parallel, the board is cut into *bands*
//! of rows. A *seam* is the boundary between two bands. Death's path may cross a seam any number of
//! times, so the bands do not pass seeds to each other. Instead there are three stages:
//!
//! 1. Each band is filled on its own from its seeds (see `field`). Each remaining region that
//!    touches a seam gets a label, and is presumed to die. A remaining region that touches no seam
//!    survives.
//! 2. Union-find joins the labels that touch across each seam (see `seams`). The regions that seeds
//!    have reached all share one label, so any label that is joined to it does die.
//! 3. The few labels that are not joined to it are *spared*. Each band that has any fills those
//!    regions again, to take them out of its dying cells.
//!
//! ```text
//!             S S # # # # # # # # # # #      #  a barrier
//!   band 0    S S # a a a a a # # b b #      S  reached from a seed of its own band
//!             S S # a a # a a # # b b #
//!   seam    -----------------------------    S-c, c-a and a-d touch, so a, c and d die.
//!             c c # c c # d d # # e e #      b-e touch only each other, so both are spared.
//!   band 1    c c c c c # d d # # e e #
//!             # # # # # # # # # # # # #
//! ```
//!
//! No band is filled more than twice, so the time does not depend on how often death's path crosses
//! a seam.

mod field;
mod seams;

use super::turn::Planes;
use crate::progress::Progress;
use crate::{BarrierRule, Board, Result, memory};
use field::{BandFill, Side};
use rayon::prelude::*;
use seams::{REACHED, SeamLabels};
use std::ops::Range;

/// The number of rows in a band. It is small enough that a band of a large board stays in cache.
const BAND_ROWS: u32 = 128;

/// The result of filling one band.
struct Band {
    rows: Range<u32>,
    /// The cells that die, row after row, including those that are dead already. Until `spare` has
    /// run, it also includes every labelled region.
    dying: Vec<u64>,
    seam_labels: SeamLabels,
}

/// Takes `board` to its fixed point. The board is changed only at the end, so a failure leaves it
/// as it was.
pub(super) fn solve(board: &mut Board, rule: BarrierRule, progress: &Progress) -> Result<()> {
    let (planes, size) = (Planes::new(board, rule), board.size());
    let flood = |field: &mut BandFill, band: u32| {
        let rows = band * BAND_ROWS
            ..size
                .height
                .min((band * BAND_ROWS).saturating_add(BAND_ROWS));
        Band::flood(planes, rows, field, progress)
    };
    let numbers = (0..size.height.div_ceil(BAND_ROWS)).into_par_iter();
    let mut bands: Vec<Band> = numbers
        .map_init(BandFill::default, flood)
        .collect::<Result<_>>()?;

    let spared = seams::find_spared(
        &bands
            .iter()
            .map(|band| &band.seam_labels)
            .collect::<Vec<_>>(),
    );
    let spare = |field: &mut BandFill, (band, spared): (&mut Band, Vec<bool>)| {
        band.spare(planes, &spared, field, progress)
    };
    bands
        .par_iter_mut()
        .zip(spared)
        .try_for_each_init(BandFill::default, spare)?;

    board.kill_in_bands(BAND_ROWS as usize, |band| &bands[band].dying);
    Ok(())
}

/// Writes the cells of row `y` through which death can pass.
fn passable(planes: Planes<'_>, y: u32, cells: &mut [u64]) {
    planes.mortal(y, cells);
    planes.add_dead(y, cells);
}

impl Band {
    /// Fills a band from its own seeds, and labels the other regions that touch a seam.
    fn flood(
        planes: Planes<'_>,
        rows: Range<u32>,
        field: &mut BandFill,
        progress: &Progress,
    ) -> Result<Self> {
        progress.check()?;
        let (size, stride) = (planes.size(), planes.stride());
        let mut dying: Vec<u64> =
            memory::zeroed(rows.len() as u128 * stride as u128, "a band of a flood")?;
        let (mut open, mut scratch, mut stored_rows) = (vec![0; stride], Vec::new(), Vec::new());
        field.reset(rows.len(), stride)?;
        for (y, dying) in rows.clone().zip(dying.chunks_mut(stride)) {
            planes.add_dead(y, dying);
            planes.add_enclosed(y, dying, &mut scratch);
            passable(planes, y, &mut open);
            stored_rows.push(field.load_row(&open, dying));
            // Every open cell counts as dying until the fill is over. An enclosed barrier is in
            // `dying` already, and dies even if it is not open.
            for (dying, open) in dying.iter_mut().zip(&open) {
                *dying |= open;
            }
        }

        let has_seam = [
            (Side::Top, rows.start > 0),
            (Side::Bottom, rows.end < size.height),
        ];
        let seams: Vec<Side> = has_seam
            .into_iter()
            .filter_map(|(side, has_seam)| has_seam.then_some(side))
            .collect();
        let mut seam_labels = SeamLabels::new(size.width, &seams)?;

        field.flood_from_seeds(progress)?;
        seam_labels.label(field.take_touches(), REACHED);
        for &side in &seams {
            let mut from = 0;
            while let Some(x) = field.next_open(side, from) {
                field.flood_from(side, x, progress)?;
                let label = seam_labels.new_label();
                seam_labels.label(field.take_touches(), label);
                from = x;
            }
        }
        for (dying, row) in dying.chunks_mut(stride).zip(stored_rows) {
            for (dying, open) in dying.iter_mut().zip(field.open_row(row)) {
                *dying &= !open;
            }
        }
        Ok(Self {
            rows,
            dying,
            seam_labels,
        })
    }

    /// Takes the regions whose labels are `spared` out of the band's dying cells.
    fn spare(
        &mut self,
        planes: Planes<'_>,
        spared: &[bool],
        field: &mut BandFill,
        progress: &Progress,
    ) -> Result<()> {
        if !spared.contains(&true) {
            return Ok(());
        }
        let stride = planes.stride();
        let (mut was_open, no_seeds, mut stored_rows) =
            (vec![0; stride], vec![0; stride], Vec::new());
        field.reset(self.rows.len(), stride)?;
        for y in self.rows.clone() {
            passable(planes, y, &mut was_open);
            stored_rows.push(field.load_row(&was_open, &no_seeds));
        }
        for (side, x, label) in self.seam_labels.labelled_cells() {
            if spared[label] {
                field.flood_from(side, x, progress)?;
            }
        }
        for ((y, dying), row) in self
            .rows
            .clone()
            .zip(self.dying.chunks_mut(stride))
            .zip(stored_rows)
        {
            passable(planes, y, &mut was_open);
            for ((dying, was_open), open) in
                dying.iter_mut().zip(&was_open).zip(field.open_row(row))
            {
                *dying &= open | !was_open;
            }
        }
        Ok(())
    }
}
