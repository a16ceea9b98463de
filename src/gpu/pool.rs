//! Reuses GPU objects, so that a frame allocates none. Each `Gpu` has one pool of staging buffers
//! and one of picture textures.

use super::device::locked;
use crate::Result;
use std::sync::{Arc, Mutex};

/// The most objects that a pool keeps while nobody uses them.
const MAX_IDLE: usize = 8;

/// A pool of reusable objects. An object is in use for as long as a clone of its `Arc` lives
/// outside the pool.
#[derive(Debug)]
pub(super) struct Pool<T>(Mutex<Vec<Arc<T>>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// Returns an idle object that `fits`, or else a new one from `create`.
    pub fn lend(
        &self,
        fits: impl Fn(&T) -> bool,
        create: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let is_idle = |object: &Arc<T>| Arc::strong_count(object) == 1;
        // The objects are in the order in which they were last lent, the oldest first.
        let mut objects = locked(&self.0);
        let object = match objects
            .iter()
            .rposition(|object| is_idle(object) && fits(object))
        {
            Some(index) => objects.remove(index),
            None => Arc::new(create()?),
        };
        while objects.iter().filter(|object| is_idle(object)).count() > MAX_IDLE {
            let oldest = objects.iter().position(is_idle).expect("some are idle");
            objects.remove(oldest);
        }
        objects.push(object.clone());
        Ok(object)
    }
}
