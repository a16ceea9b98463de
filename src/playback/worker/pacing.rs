//! Decides how many generations the worker thread runs next, so that the board keeps its [`Speed`]
//! by the clock, whatever the display's frame rate. Generations become *owed* as time passes, and
//! are run in *slices*, which are batches short enough for requests and frames to be served between
//! them. For HashLife, `in_powers` is set, because it is fastest in steps of a power of two.

use crate::error::refuse;
use crate::{Error, Result, count};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The time that a slice should take.
const SLICE: Duration = Duration::from_millis(10);
/// The most seconds of owed generations that are kept. An engine that falls further behind does not
/// make up the rest later.
const MAX_BACKLOG: f64 = 0.25;
/// The least time between two doublings of HashLife's slice at full speed. Its steps can double at
/// no cost, so they are held to a pace that the eye can follow.
const DOUBLING: Duration = Duration::from_millis(200);
/// The most generations in a slice.
const MAX_SLICE: u128 = 1 << 64;
/// The generations a second that `max` stands for on a finite board. A board with no active tiles
/// costs nothing to run, so it would otherwise have no limit, and would keep a core busy counting.
const FINITE_MAX: f64 = 1e7;

/// A speed in generations a second. Infinity means as fast as possible.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Speed(pub f64);

impl Speed {
    pub const MAX: Self = Self(f64::INFINITY);

    /// Returns the speeds that the + and - keys step through. The highest are powers of ten, which
    /// go much further on the unbounded plane.
    pub fn presets(is_unbounded: bool) -> Vec<Self> {
        let modest = [
            0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2e3, 5e3,
            1e4,
        ];
        let exponential = (5..=if is_unbounded { 18 } else { 6 }).map(|power| 10f64.powi(power));
        modest
            .into_iter()
            .chain(exponential)
            .map(Self)
            .chain([Self::MAX])
            .collect()
    }
}

impl std::fmt::Display for Speed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("max"),
            rate if rate >= 1e5 => write!(f, "{rate:e}"),
            rate => write!(f, "{rate}"),
        }
    }
}

impl std::str::FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .parse()
            .ok()
            .or_else(|| count::parse(text).ok().map(|count| count as f64))
        {
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::MAX),
            Some(rate) if rate > 0.0 => Ok(Self(rate)),
            _ => refuse!("expected generations a second, above 0, or max"),
        }
    }
}

/// The account of the generations that are owed at one speed, and of how many fit in a slice.
pub(crate) struct Pacer {
    pub speed: Speed,
    /// The number of generations that were owed at the time `since`.
    owed: f64,
    since: Instant,
    /// The most generations that fit in a slice, which is a power of two.
    slice: u128,
    /// The time at which `slice` was last doubled.
    doubled: Instant,
    /// The time at which each recent slice ended, with the total number of generations run by then.
    marks: VecDeque<(Instant, f64)>,
}

impl Pacer {
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self {
            speed,
            owed: 1.0,
            since: now,
            slice: 1,
            doubled: now,
            marks: [(now, 0.0)].into(),
        }
    }

    /// Returns the number of generations to run now or, as the `Err` value, how long to wait until
    /// some are due. If `in_powers` is set, the number is rounded down to a power of two.
    pub fn due(&mut self, now: Instant, in_powers: bool) -> std::result::Result<u128, Duration> {
        let elapsed = now
            .duration_since(std::mem::replace(&mut self.since, now))
            .as_secs_f64();
        let speed = if self.speed == Speed::MAX && !in_powers {
            FINITE_MAX
        } else {
            self.speed.0
        };
        self.owed = (self.owed + speed * elapsed.max(1e-9)).min(speed * MAX_BACKLOG + 1.0);
        // At high speeds, several generations are gathered first, because the overhead of many tiny
        // slices would keep a core busy.
        let least = (speed * SLICE.as_secs_f64() / 2.0)
            .clamp(1.0, self.slice as f64)
            .floor();
        match (self.owed as u128).min(self.slice) {
            due if (due as f64) < least => Err(Duration::from_secs_f64(
                ((least - self.owed) / speed).min(1.0),
            )),
            due if in_powers => Ok(1 << due.ilog2()),
            due => Ok(due),
        }
    }

    /// Records that `generations` ran between `started` and `now`, and adjusts the size of a slice.
    pub fn ran(&mut self, generations: u128, started: Instant, now: Instant, in_powers: bool) {
        self.owed -= generations as f64;
        let time = now - started;
        // A HashLife step that is twice as long often costs less than twice as much.
        let allowed = if in_powers { 10 * SLICE } else { SLICE };
        let may_double = !in_powers || self.speed != Speed::MAX || now - self.doubled >= DOUBLING;
        if time > 2 * allowed {
            self.slice = (self.slice / 2).max(1);
        } else if time < allowed && generations >= self.slice && may_double {
            (self.slice, self.doubled) = (MAX_SLICE.min(2 * self.slice), now);
        }
        let total = self.marks.back().map_or(0.0, |mark| mark.1) + generations as f64;
        self.marks.push_back((now, total));
        while self.marks.len() > 3 && now - self.marks[1].0 > Duration::from_secs(1) {
            self.marks.pop_front();
        }
    }

    /// Returns whether another whole slice will be due at once when `generations` have run.
    pub fn is_behind_after(&self, generations: u128) -> bool {
        self.owed - generations as f64 >= self.slice as f64
    }

    /// Returns whether any slice has run since the pacer was created.
    pub fn has_run(&self) -> bool {
        self.marks.len() > 1
    }

    /// Returns the generations a second that were achieved over about the last second.
    pub fn achieved(&self) -> f64 {
        // The first slice comes with no wait before it, so it is left out.
        let (Some(first), Some(last)) = (self.marks.get(1), self.marks.back()) else {
            return 0.0;
        };
        (last.1 - first.1) / (last.0 - first.0).as_secs_f64().max(1e-3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the number of generations that run in ten seconds of simulated time, if each takes
    /// `cost`.
    fn run(speed: Speed, cost: Duration) -> u128 {
        let start = Instant::now();
        let (mut pacer, mut now, mut total) = (Pacer::new(speed, start), start, 0);
        while now - start < Duration::from_secs(10) {
            match pacer.due(now, false) {
                Err(wait) => now += wait + Duration::from_micros(50),
                Ok(generations) => {
                    let time = cost * generations as u32;
                    assert!(
                        generations == 1 || time <= 2 * SLICE,
                        "a slice took {time:?}"
                    );
                    pacer.ran(generations, now, now + time, false);
                    (now, total) = (now + time, total + generations);
                }
            }
        }
        total
    }

    #[test]
    fn the_speed_is_kept_from_below_one_to_unlimited() {
        let cost = Duration::from_micros(10);
        assert_eq!(run(Speed(0.25), cost), 3);
        assert!(run(Speed(60.0), cost).abs_diff(600) <= 1);
        assert!(run(Speed(5000.0), cost).abs_diff(50_000) <= 50);
        assert!(run(Speed::MAX, cost) >= 1_000_000);
    }

    #[test]
    fn a_board_that_costs_nothing_has_a_top_speed() {
        assert!(run(Speed::MAX, Duration::ZERO).abs_diff(100_000_000) < 1_000_000);
    }

    #[test]
    fn a_slow_engine_runs_one_generation_at_a_time() {
        assert_eq!(run(Speed(60.0), Duration::from_millis(500)), 20);
    }
}
