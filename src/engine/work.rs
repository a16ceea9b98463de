//! Tracks how much of a board an engine has really computed, given that it skips settled tiles.
//! Life engines record each pass here, and `Simulation::work` reports the result.

/// A tally of the generations that were run, and of the work that they took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Work {
    generations: f64,
    /// The work that was done, in generations of the whole board.
    computed: f64,
    /// The share of the board that the last pass skipped.
    skipped_share: f64,
}

impl Work {
    /// Notes generations in which `share` of the board was computed.
    pub fn add(&mut self, share: f64, generations: u128) {
        self.generations += generations as f64;
        self.computed += generations as f64 * share;
        self.skipped_share = 1.0 - share;
    }

    /// Returns the share of all cell updates so far that were computed rather than skipped, or 1 if
    /// there have been none.
    pub fn computed_share(self) -> f64 {
        if self.generations > 0.0 {
            self.computed / self.generations
        } else {
            1.0
        }
    }

    /// Returns the share of the board that the last pass computed.
    pub fn active_share(self) -> f64 {
        1.0 - self.skipped_share
    }
}
