//! The *lookback*: the cells of two generations ago, against which the activity view measures
//! change. `HostBoard` and the GPU's store keep one. It is valid only after two *single*
//! generations in a row, which are passes that compute one generation each.

/// A third buffer, for an engine that ping-pongs two buffers.
///
/// Before a single generation, the back buffer holds just what the lookback needs afterwards, so
/// the two are swapped and nothing is copied.
pub(crate) struct Lookback<T> {
    buffer: T,
    /// The number of single generations in a row so far, counted up to 2.
    singles: u8,
}

impl<T> Lookback<T> {
    pub fn new(buffer: T) -> Self {
        Self { buffer, singles: 0 }
    }

    /// Returns how many of `generations` must run one at a time, at the end, for the lookback to be
    /// valid afterwards.
    pub fn singles_in(lookback: Option<&Self>, generations: u128) -> u128 {
        lookback.map_or(0, |_| generations.min(2))
    }

    /// Takes over the back buffer, just before a single generation would overwrite it.
    pub fn before_single(&mut self, back: &mut T) {
        std::mem::swap(&mut self.buffer, back);
        self.singles = (self.singles + 1).min(2);
    }

    /// Counts a single generation, and returns the lookback's buffer. The engine must copy into it
    /// what it needs of the back buffer.
    pub fn before_copying_single(&mut self) -> &T {
        self.singles = (self.singles + 1).min(2);
        &self.buffer
    }

    /// Marks the lookback as invalid until two more single generations have run.
    pub fn mark_invalid(&mut self) {
        self.singles = 0;
    }

    /// Returns the cells of two generations ago, if the lookback is valid.
    pub fn earlier(&self) -> Option<&T> {
        (self.singles == 2).then_some(&self.buffer)
    }
}
