//! What a cluster that does not just blink belongs to: a longer oscillator, a spaceship, or nothing known.
//!
//! Guesses are made by running cells alone. None is believed until the board itself, run for a whole period with
//! all that can reach it, does the same.

use super::catalogue::{MAX_PERIOD, Object, Reader};
use super::cycle::{Cycle, has_burnt_out};
use super::field::Surroundings;
use super::shape::{Area, Shape};

/// Cells that are at most this far apart have a neighbour in common.
const NEIGHBOURLY: i64 = 2;
/// What a run comes this close to is taken in. The extra cell allows for a blinker's other phase.
const CONTACT: i64 = 3;
/// How far around a run to look for cells that would have come to meet it.
const SPARK_REACH: i64 = 8;
/// The longest period of the first, cheap try. It covers what soups commonly make.
const COMMON_PERIOD: usize = 16;
const MAX_SIDE: i64 = 1024;

/// How a group ends that is run alone.
enum Run {
    Repeats(Cycle),
    /// It comes near these other cells of the board.
    Touches(Shape),
    /// It goes through these phases and does not come back, perhaps for want of a partner that moves too.
    Strays(Vec<Shape>),
}

/// Every method gives `None` if it fails, or once the budget is spent.
pub(super) struct Inquiry<'a, 'b> {
    pub around: Surroundings<'a>,
    pub reader: &'a mut Reader<'b>,
    /// In words of cells that are gone over. It is what keeps chaos from taking for ever.
    pub budget: usize,
}

impl Inquiry<'_, '_> {
    /// The objects that `cells` belong to, and any others that were found on the way.
    pub fn explain(mut self, cells: &Shape) -> Option<Vec<Object>> {
        let cluster = self.with_neighbours(cells)?;
        match self.explain_alone(&cluster) {
            Some(objects) if objects.iter().all(|object| object.heading == [0, 0]) => Some(objects),
            // A spaceship may be part of an oscillator that bounces it to and fro.
            mut ships => self.explain_with_others(cluster, &mut ships).or(ships),
        }
    }

    fn spend(&mut self, area: Area) -> Option<()> {
        self.budget = self.budget.checked_sub(area.words())?;
        (area.width.max(area.height) <= MAX_SIDE).then_some(())
    }

    fn on_board_near(&mut self, shape: &Shape, reach: i64) -> Option<Shape> {
        self.spend(shape.area().grown(reach))?;
        Some(shape.find_near(reach, |x, y| self.around.word(x, y)))
    }

    fn with_neighbours(&mut self, cells: &Shape) -> Option<Shape> {
        let mut cluster = cells.clone();
        loop {
            let grown = self.on_board_near(&cluster, NEIGHBOURLY)?;
            if grown == cluster {
                return Some(cluster);
            }
            cluster = grown;
        }
    }

    fn explain_alone(&mut self, cluster: &Shape) -> Option<Vec<Object>> {
        if let Some(objects) = self.try_common(cluster) {
            return Some(objects);
        }
        // A spaceship that is passing close to ash never repeats together with it.
        let (mut objects, mut unexplained, mut left) = (Vec::new(), Shape::default(), cluster.clone());
        while !left.is_empty() {
            let island = self.first_island(&left)?;
            left = left.without(&island);
            match (island != *cluster).then(|| self.try_common(&island)).flatten() {
                Some(found) => objects.extend(found),
                None => unexplained = unexplained.union(&island),
            }
        }
        if !unexplained.is_empty() {
            objects.extend((unexplained != *cluster).then(|| self.try_common(&unexplained))??);
        }
        Some(objects)
    }

    fn first_island(&mut self, cells: &Shape) -> Option<Shape> {
        let mut island = Shape::from_cells(&[cells.cells().next()?]);
        loop {
            self.spend(island.area())?;
            let grown = island.find_near(1, |x, y| cells.word(x, y));
            if grown == island {
                return Some(island);
            }
            island = grown;
        }
    }

    fn try_common(&mut self, shape: &Shape) -> Option<Vec<Object>> {
        self.budget = self.budget.checked_sub(COMMON_PERIOD * shape.area().words())?;
        let cycle = Cycle::of(shape, COMMON_PERIOD, self.reader.stepper)?;
        self.is_so_on_board(&cycle).then(|| self.objects_of(shape))?
    }

    /// Looks for an oscillator that holds `group`, taking in whatever that runs into.
    ///
    /// A spaceship may be several clusters, so one that is found on the way is left in `ships`.
    fn explain_with_others(&mut self, mut group: Shape, ships: &mut Option<Vec<Object>>) -> Option<Vec<Object>> {
        loop {
            let more = match self.run_until_contact(&group)? {
                Run::Touches(cells) => cells,
                Run::Repeats(cycle) if self.is_so_on_board(&cycle) => return self.objects_of(&group),
                Run::Repeats(Cycle { phases, .. }) | Run::Strays(phases) => {
                    let envelope = phases.iter().fold(Shape::default(), |all, phase| all.union(phase));
                    self.on_board_near(&envelope, SPARK_REACH)?.without(&group)
                }
            };
            if more.is_empty() {
                return None;
            }
            group = group.union(&self.with_neighbours(&more)?);
            if ships.is_none() {
                *ships = self.try_common(&group);
            }
        }
    }

    fn run_until_contact(&mut self, group: &Shape) -> Option<Run> {
        let mut phases = vec![group.clone()];
        while phases.len() <= MAX_PERIOD {
            let last = &phases[phases.len() - 1];
            let touched = self.on_board_near(last, CONTACT)?.without(group);
            if !touched.is_empty() {
                return Some(Run::Touches(touched));
            }
            let next = last.step(self.reader.stepper);
            match next.offset_from(group) {
                // A common spaceship is known already, and is followed on, to whatever it meets.
                Some(heading) if heading == [0, 0] || phases.len() > COMMON_PERIOD && !has_lapped(&phases) => {
                    return Some(Run::Repeats(Cycle { phases, heading }));
                }
                _ if next.is_empty() || has_burnt_out(&phases, &next) => break,
                _ => phases.push(next),
            }
        }
        (!has_lapped(&phases)).then_some(Run::Strays(phases))
    }

    /// Whether, all through a period, the board has the cycle's cells and no others touching them.
    fn is_so_on_board(&self, cycle: &Cycle) -> bool {
        let (period, reach) = (cycle.phases.len(), cycle.envelope().area().grown(1));
        let mut board = self.around.read(reach.grown(period as i64));
        for generation in 0..=period {
            let expected = cycle.phase(generation);
            if expected.find_near(1, |x, y| board.word(x, y)) != expected {
                return false;
            }
            // What is further off cannot arrive in time. This is not charged for: chaos seldom gets so far.
            let known = reach.grown(period as i64 - generation as i64 - 1);
            board = board.step_within(self.around.clip(known), self.reader.stepper);
        }
        true
    }

    fn objects_of(&mut self, shape: &Shape) -> Option<Vec<Object>> {
        let parts = self.reader.parts(shape.clone());
        (!parts.is_empty()).then(|| parts.iter().map(|part| part.placed(shape.area())).collect())
    }
}

/// Whether the start has come round before.
fn has_lapped(phases: &[Shape]) -> bool {
    phases[1..].iter().any(|phase| phase.offset_from(&phases[0]).is_some())
}
