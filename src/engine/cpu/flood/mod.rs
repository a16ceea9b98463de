//! The fixed point of barrier death, on all cores.
//!
//! The board is cut into bands of rows, which are flooded independently. The cells that die in the first turn are
//! the seeds. Of what they do not reach, each region that touches another band is labelled and presumed to die.
//! Joining the labels across the seams then shows the few that are spared. So the time does not depend on how
//! often death's path crosses a seam.

mod field;
mod seams;

use super::turn::Planes;
use crate::progress::Progress;
use crate::{BarrierRule, Board, Result};
use field::{Field, Side};
use rayon::prelude::*;
use seams::{DOOMED, Rim};

/// Few enough that a band of a large board stays in cache.
const BAND_ROWS: u32 = 128;

struct Band {
    rows: Vec<u32>,
    /// Row after row.
    dying: Vec<u64>,
    rim: Rim,
}

pub(super) fn solve(board: &mut Board, rule: BarrierRule, progress: &Progress) -> Result<()> {
    let (planes, size) = (Planes::new(board, rule), board.size());
    let flood = |field: &mut Field, band: u32| {
        let rows = (band * BAND_ROWS..size.height).take(BAND_ROWS as usize).collect();
        Band::flood(planes, rows, field, progress)
    };
    let numbers = (0..size.height.div_ceil(BAND_ROWS)).into_par_iter();
    let mut bands: Vec<Band> = numbers.map_init(Field::default, flood).collect::<Result<_>>()?;

    let spared = seams::find_spared(&bands.iter().map(|band| &band.rim).collect::<Vec<_>>());
    let spare =
        |field: &mut Field, (band, spared): (&mut Band, Vec<bool>)| band.spare(planes, &spared, field, progress);
    bands.par_iter_mut().zip(spared).try_for_each_init(Field::default, spare)?;

    board.kill_in_bands(BAND_ROWS as usize, |band| &bands[band].dying);
    Ok(())
}

impl Band {
    fn flood(planes: Planes<'_>, rows: Vec<u32>, field: &mut Field, progress: &Progress) -> Result<Self> {
        progress.check()?;
        let (size, stride) = (planes.size(), planes.stride());
        let (mut dying, mut mortal) = (planes.dying_in(&rows)?, vec![0; stride]);
        field.reset(rows.len(), stride)?;
        for (row, dying) in dying.chunks_mut(stride).enumerate() {
            planes.mortal(rows[row], &mut mortal);
            field.load_row(row, &mortal, dying);
            // All that is at risk, for now. A cell that is walled in dies without being mortal.
            for (dying, mortal) in dying.iter_mut().zip(&mortal) {
                *dying |= mortal;
            }
        }

        let has_seam = [(Side::Top, rows[0] > 0), (Side::Bottom, rows[rows.len() - 1] + 1 < size.height)];
        let seams: Vec<Side> = has_seam.into_iter().filter_map(|(side, has_seam)| has_seam.then_some(side)).collect();
        let mut rim = Rim::new(size.width, &seams)?;

        field.flood_from_seeds(progress)?;
        rim.label(field.take_touches(), DOOMED);
        for &side in &seams {
            let mut from = 0;
            while let Some(x) = field.next_open(side, from) {
                field.flood_from(side, x, progress)?;
                let label = rim.new_label();
                rim.label(field.take_touches(), label);
                from = x;
            }
        }
        for (row, dying) in dying.chunks_mut(stride).enumerate() {
            for (dying, open) in dying.iter_mut().zip(field.open_row(row)) {
                *dying &= !open;
            }
        }
        Ok(Self { rows, dying, rim })
    }

    /// Takes back the regions whose labels are `spared`.
    fn spare(&mut self, planes: Planes<'_>, spared: &[bool], field: &mut Field, progress: &Progress) -> Result<()> {
        if !spared.contains(&true) {
            return Ok(());
        }
        let stride = planes.stride();
        let (mut mortal, no_seeds) = (vec![0; stride], vec![0; stride]);
        field.reset(self.rows.len(), stride)?;
        for (row, &y) in self.rows.iter().enumerate() {
            planes.mortal(y, &mut mortal);
            field.load_row(row, &mortal, &no_seeds);
        }
        for (side, x, label) in self.rim.labelled_cells() {
            if spared[label] {
                field.flood_from(side, x, progress)?;
            }
        }
        for (row, dying) in self.dying.chunks_mut(stride).enumerate() {
            planes.mortal(self.rows[row], &mut mortal);
            for ((dying, mortal), open) in dying.iter_mut().zip(&mortal).zip(field.open_row(row)) {
                *dying &= open | !mortal;
            }
        }
        Ok(())
    }
}
