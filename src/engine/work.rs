//! How much of a board an engine has really computed.

/// Counted in generations of the whole board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Work {
    generations: f64,
    computed: f64,
    /// The share of the board that slept through the last pass.
    asleep: f64,
}

impl Work {
    /// Notes generations in which `share` of the board was computed.
    pub fn add(&mut self, share: f64, generations: u128) {
        self.generations += generations as f64;
        self.computed += generations as f64 * share;
        self.asleep = 1.0 - share;
    }

    /// Of all the cell updates so far; 1 if there have been none.
    pub fn computed_share(self) -> f64 {
        if self.generations > 0.0 { self.computed / self.generations } else { 1.0 }
    }

    pub fn awake_share(self) -> f64 {
        1.0 - self.asleep
    }
}
