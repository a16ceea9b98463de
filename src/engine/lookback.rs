//! The cells of two generations ago, which the activity view measures change against.

/// A third buffer, for an engine that ping-pongs two buffers.
///
/// Before a single generation, the back buffer holds just what the lookback needs afterwards, so the
/// two are swapped and nothing is copied.
pub(crate) struct Lookback<T> {
    buffer: T,
    /// Single generations in a row, up to 2.
    singles: u8,
}

impl<T> Lookback<T> {
    pub fn new(buffer: T) -> Self {
        Self { buffer, singles: 0 }
    }

    /// How many of `generations` must run one at a time, at the end.
    pub fn singles_in(lookback: Option<&Self>, generations: u128) -> u128 {
        lookback.map_or(0, |_| generations.min(2))
    }

    pub fn before_single(&mut self, back: &mut T) {
        std::mem::swap(&mut self.buffer, back);
        self.singles = (self.singles + 1).min(2);
    }

    /// For an engine that copies to the buffer what it needs of the back one.
    pub fn before_copying_single(&mut self) -> &T {
        self.singles = (self.singles + 1).min(2);
        &self.buffer
    }

    pub fn break_off(&mut self) {
        self.singles = 0;
    }

    pub fn earlier(&self) -> Option<&T> {
        (self.singles == 2).then_some(&self.buffer)
    }
}
