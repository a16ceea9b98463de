//! Splits each repeating shape into objects, identifies them, and caches the result by shape. The
//! ash of a soup has few distinct shapes, so nearly every answer comes from the cache. All threads
//! share one `Catalogue`, and each has a `Reader` with a cache of its own in front of it.

use super::cycle::Cycle;
use super::shape::Shape;
use super::stepper::Stepper;
use super::{Kind, split};
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The longest period that is looked for.
pub(crate) const MAX_PERIOD: usize = 512;
/// The size, in words, of the largest shape that is cached.
const MAX_CACHED_WORDS: usize = 256;

/// One object in its present phase and place.
#[derive(Clone)]
pub(super) struct Object {
    /// The object's kind, or `None` for cells that repeat but were too many to be split into
    /// objects.
    pub kind: Option<Arc<Kind>>,
    pub shape: Shape,
    /// The cells that the object moves east and south in one period.
    pub heading: [i64; 2],
}

impl Object {
    fn unidentified(shape: Shape) -> Self {
        Self {
            kind: None,
            shape,
            heading: [0, 0],
        }
    }
}

/// The objects of a shape whose top left is at 0, 0.
type Parts = Arc<[Object]>;

/// The shared cache of the objects in each shape, under one rule.
pub(super) struct Catalogue {
    stepper: Stepper,
    /// The census's cancellation flag. Once it is set, the catalogue's answers are incomplete.
    progress: Progress,
    /// The most shapes in the shared cache, and in each thread's own. A full cache is emptied.
    max_shapes: usize,
    parts: Mutex<FxHashMap<Shape, Parts>>,
}

/// One thread's handle to the catalogue, with a cache that needs no lock.
pub(super) struct Reader<'a> {
    catalogue: &'a Catalogue,
    pub stepper: &'a Stepper,
    parts: FxHashMap<Shape, Parts>,
}

impl Catalogue {
    pub fn new(rule: TwoStateRule, max_shapes: usize, progress: Progress) -> Self {
        Self {
            stepper: Stepper::new(rule),
            progress,
            max_shapes,
            parts: Mutex::default(),
        }
    }

    fn remember(&self, known: &mut FxHashMap<Shape, Parts>, shape: Shape, parts: Parts) {
        if known.len() >= self.max_shapes {
            known.clear();
        }
        if shape.area().words() <= MAX_CACHED_WORDS {
            known.insert(shape, parts);
        }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader {
            catalogue: self,
            stepper: &self.stepper,
            parts: FxHashMap::default(),
        }
    }

    /// Runs a shape, splits it, and identifies its parts. Returns `None` if it does not repeat or
    /// is too large, or if the census is cancelled.
    fn find_parts(&self, shape: &Shape) -> Option<Parts> {
        let whole = Cycle::of(shape, MAX_PERIOD, &self.stepper)?;
        let split::Split { objects, unsplit } =
            split::split(&whole, self.stepper.rule, &self.progress)?;
        // A field of thousands of blocks needs only one of them to be named.
        let mut known = FxHashMap::default();
        let mut parts = Vec::new();
        for shape in objects {
            let (kind, heading) = known
                .entry(shape.clone().at(0, 0))
                .or_insert_with(|| self.identify(&shape))
                .clone()?;
            parts.push(Object {
                kind: Some(kind),
                shape,
                heading,
            });
        }
        parts.extend(unsplit.into_iter().map(Object::unidentified));
        Some(parts.into())
    }

    /// Returns the kind and the heading of a single object.
    fn identify(&self, shape: &Shape) -> Option<(Arc<Kind>, [i64; 2])> {
        self.progress.check().ok()?;
        let cycle = Cycle::of(shape, MAX_PERIOD, &self.stepper)?;
        Some((
            Arc::new(Kind::of(&cycle, &self.stepper.symmetries)),
            cycle.heading,
        ))
    }
}

impl Reader<'_> {
    /// Returns the objects of a shape that repeats, in the shape's own coordinates.
    pub fn placed_parts(&mut self, shape: &Shape) -> Vec<Object> {
        let place = |part: &Object| {
            let [whole, own] = [shape.area(), part.shape.area()];
            Object {
                shape: part.shape.clone().at(whole.x + own.x, whole.y + own.y),
                ..part.clone()
            }
        };
        self.parts(shape.clone()).iter().map(place).collect()
    }

    /// Returns the objects of a shape that repeats, placed as if its top left were at 0, 0.
    pub fn parts(&mut self, shape: Shape) -> Parts {
        let shape = shape.at(0, 0);
        if let Some(parts) = self.parts.get(&shape) {
            return parts.clone();
        }
        let shared = || {
            self.catalogue
                .parts
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let known = shared().get(&shape).cloned();
        let parts = known.unwrap_or_else(|| {
            let parts = self
                .catalogue
                .find_parts(&shape)
                .unwrap_or_else(|| [Object::unidentified(shape.clone())].into());
            self.catalogue
                .remember(&mut shared(), shape.clone(), parts.clone());
            parts
        });
        // The thread keeps its own copy, so that threads do not contend for one reference count.
        let parts: Parts = parts.to_vec().into();
        self.catalogue
            .remember(&mut self.parts, shape, parts.clone());
        parts
    }
}
