//! Runs a soup search for the window on a thread of its own, and reports on it as it goes.
//!
//! The search finishes a soup in far less than a frame. So the window is shown *previews* instead, which
//! are some of the search's soups, run again at a speed that can be watched.

use crate::board::Rect;
use crate::progress::Progress;
use crate::search::{Record, Run, Search};
use crate::{Board, Cell, EngineOptions, Result, Simulation};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The number of previews.
const PREVIEWS: usize = 24;
/// The width and the height of a preview, in cells.
pub(crate) const PREVIEW_SIDE: usize = 64;
const FRAME: Duration = Duration::from_millis(40);
/// This is even, so that blinkers do not flicker.
const GENERATIONS_PER_FRAME: u128 = 2;
/// A preview gives way to another soup once it has been calm for this many frames, or has run for
/// [`MAX_PREVIEW_GENERATIONS`].
const CALM_FRAMES: u32 = 12;
const MAX_PREVIEW_GENERATIONS: u128 = 600;
/// The heat that a cell of a preview loses in a frame, out of 255.
const COOLING: u8 = 14;
/// The time between two updates of the table, which is slow enough to read and to click.
const RECORD_INTERVAL: Duration = Duration::from_millis(500);

/// A frame of one preview.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Preview {
    pub soup: String,
    pub cells: Board,
    /// For each cell in reading order, 255 if it has just been born, falling to 0 as time passes.
    pub heat: Vec<u8>,
}

/// The state of a search at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SearchReport {
    pub record: Arc<Record>,
    pub previews: Vec<Preview>,
}

/// A preview that is running.
struct RunningPreview {
    simulation: Simulation,
    frame: Preview,
    calm_frames: u32,
}

fn middle_of(simulation: &mut Simulation) -> Result<Board> {
    let side = PREVIEW_SIDE as i128;
    simulation
        .store()
        .read(Rect::square(-side / 2, -side / 2, side))
}

impl RunningPreview {
    fn new(search: &Search, number: u64) -> Result<Self> {
        let mut simulation = Simulation::new(search.world(number)?, &EngineOptions::default())?;
        let frame = Preview {
            soup: search.soup_name(number),
            cells: middle_of(&mut simulation)?,
            heat: vec![0; PREVIEW_SIDE * PREVIEW_SIDE],
        };
        Ok(Self {
            simulation,
            frame,
            calm_frames: 0,
        })
    }

    fn is_over(&self) -> bool {
        self.calm_frames >= CALM_FRAMES || self.simulation.generation() >= MAX_PREVIEW_GENERATIONS
    }

    fn advance(&mut self) -> Result<()> {
        self.simulation.advance(GENERATIONS_PER_FRAME)?;
        let before = std::mem::replace(&mut self.frame.cells, middle_of(&mut self.simulation)?);
        let Preview { cells, heat, .. } = &mut self.frame;
        for (index, heat) in (0..).zip(heat) {
            let (x, y) = (index % PREVIEW_SIDE as u32, index / PREVIEW_SIDE as u32);
            let is_born = cells.get(x, y) == Cell::Alive && before.get(x, y) == Cell::Dead;
            *heat = if is_born {
                u8::MAX
            } else {
                heat.saturating_sub(COOLING)
            };
        }
        self.calm_frames = if *cells == before {
            self.calm_frames + 1
        } else {
            0
        };
        Ok(())
    }
}

/// Goes on with the search in `record` until `progress` is cancelled or the search fails. It calls
/// `report` for every frame of the previews, and once more at the end.
pub(super) fn run(
    record: &Record,
    options: &EngineOptions,
    progress: &Progress,
    report: impl Fn(SearchReport),
) -> Result<()> {
    let search = &record.search;
    search.check_soups_settle(progress)?;
    let mut run = Run::start(record, u64::MAX, options)?;
    let (mut record, mut recorded_at) = (Arc::new(run.record()?.clone()), Instant::now());
    let mut unseen = run.soups() + PREVIEWS as u64;
    let mut previews: Vec<RunningPreview> = (run.soups()..unseen)
        .map(|number| RunningPreview::new(search, number))
        .collect::<Result<_>>()?;
    loop {
        let ran = run.wait(FRAME).and(progress.check());
        if ran.is_err() {
            run.stop();
        }
        if ran.is_err() || recorded_at.elapsed() >= RECORD_INTERVAL {
            (record, recorded_at) = (Arc::new(run.record()?.clone()), Instant::now());
        }
        for preview in &mut previews {
            if preview.is_over() {
                unseen = unseen.max(run.soups()) + 1;
                *preview = RunningPreview::new(search, unseen - 1)?;
            }
            preview.advance()?;
        }
        report(SearchReport {
            record: record.clone(),
            previews: (previews.iter().map(|preview| preview.frame.clone())).collect(),
        });
        ran?;
    }
}
