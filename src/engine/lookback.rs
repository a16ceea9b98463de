//! The *lookback*: the cells of two generations ago, against which the activity view measures
//! change. `HostBoard` and the GPU's store keep one. It is valid only after two *single*
//! generations in a row, which are passes that compute one generation each.

use crate::Result;

/// A third buffer, for an engine that ping-pongs two buffers.
///
/// Before a single generation, the back buffer holds just what the lookback needs afterwards, so
/// the two are swapped and nothing is copied.
pub(crate) struct Lookback<T> {
    /// The third buffer, or `None` while no lookback is kept.
    buffer: Option<T>,
    /// The number of single generations in a row so far, counted up to 2.
    singles: u8,
}

impl<T> Lookback<T> {
    /// A lookback that is not kept.
    pub const OFF: Self = Self {
        buffer: None,
        singles: 0,
    };

    pub fn is_kept(&self) -> bool {
        self.buffer.is_some()
    }

    /// Sets whether the lookback is kept. The `create` callback makes its buffer if it has none.
    pub fn keep(&mut self, keep: bool, create: impl FnOnce() -> Result<T>) -> Result<()> {
        if !keep {
            *self = Self::OFF;
        } else if !self.is_kept() {
            self.buffer = Some(create()?);
        }
        Ok(())
    }

    /// Takes over the back buffer, just before a single generation would overwrite it.
    pub fn before_single_step(&mut self, back: &mut T) {
        if let Some(buffer) = self.before_copying_single_step() {
            std::mem::swap(buffer, back);
        }
    }

    /// Counts a single generation, and returns the buffer if the lookback is kept. The engine must
    /// copy into it what it needs of the back buffer.
    pub fn before_copying_single_step(&mut self) -> Option<&mut T> {
        let buffer = self.buffer.as_mut()?;
        self.singles = (self.singles + 1).min(2);
        Some(buffer)
    }

    /// Marks the lookback as invalid until two more single generations have run.
    pub fn mark_invalid(&mut self) {
        self.singles = 0;
    }

    /// Returns the cells of two generations ago, if the lookback is valid.
    pub fn earlier(&self) -> Option<&T> {
        self.buffer.as_ref().filter(|_| self.singles == 2)
    }
}
