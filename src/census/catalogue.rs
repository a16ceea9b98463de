//! Remembers which objects each shape is made of. Ash has few different ones, so nearly every answer is looked up.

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
/// Shapes that one thread keeps at hand, and that all share.
const KEPT: usize = 1 << 14;
/// A shape of more words is not remembered.
const MAX_KEPT_WORDS: usize = 256;

#[derive(Clone)]
pub(super) struct Object {
    /// This is `None` for cells that repeat, but that were too many to be split into objects.
    pub kind: Option<Arc<Kind>>,
    pub shape: Shape,
    /// How far it moves in a period.
    pub heading: [i64; 2],
}

impl Object {
    fn unidentified(shape: Shape) -> Self {
        Self { kind: None, shape, heading: [0, 0] }
    }
}

/// The objects of a shape whose top left is at 0, 0.
type Parts = Arc<[Object]>;

pub(super) struct Catalogue {
    stepper: Stepper,
    /// Once this is cancelled, answers are incomplete.
    progress: Progress,
    parts: Mutex<FxHashMap<Shape, Parts>>,
}

/// One thread's way to the catalogue.
pub(super) struct Reader<'a> {
    catalogue: &'a Catalogue,
    pub stepper: &'a Stepper,
    parts: FxHashMap<Shape, Parts>,
}

fn remember(known: &mut FxHashMap<Shape, Parts>, shape: Shape, parts: Parts) {
    if known.len() >= KEPT {
        known.clear();
    }
    if shape.area().words() <= MAX_KEPT_WORDS {
        known.insert(shape, parts);
    }
}

impl Catalogue {
    pub fn new(rule: TwoStateRule, progress: Progress) -> Self {
        Self { stepper: Stepper::new(rule), progress, parts: Mutex::default() }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { catalogue: self, stepper: &self.stepper, parts: FxHashMap::default() }
    }

    fn find_parts(&self, shape: &Shape) -> Option<Parts> {
        let whole = Cycle::of(shape, MAX_PERIOD, &self.stepper)?;
        let split::Split { objects, unsplit } = split::split(&whole, self.stepper.rule, &self.progress)?;
        // A field of thousands of blocks needs only one of them to be named.
        let mut known = FxHashMap::default();
        let mut parts = Vec::new();
        for shape in objects {
            let (kind, heading) =
                known.entry(shape.clone().at(0, 0)).or_insert_with(|| self.identify(&shape)).clone()?;
            parts.push(Object { kind: Some(kind), shape, heading });
        }
        parts.extend(unsplit.into_iter().map(Object::unidentified));
        Some(parts.into())
    }

    fn identify(&self, shape: &Shape) -> Option<(Arc<Kind>, [i64; 2])> {
        self.progress.check().ok()?;
        let cycle = Cycle::of(shape, MAX_PERIOD, &self.stepper)?;
        Some((Arc::new(Kind::of(&cycle, &self.stepper.symmetries)), cycle.heading))
    }
}

impl Reader<'_> {
    /// The objects of a shape that repeats, in the shape's own coordinates.
    pub fn placed_parts(&mut self, shape: &Shape) -> Vec<Object> {
        let place = |part: &Object| {
            let [whole, own] = [shape.area(), part.shape.area()];
            Object { shape: part.shape.clone().at(whole.x + own.x, whole.y + own.y), ..part.clone() }
        };
        self.parts(shape.clone()).iter().map(place).collect()
    }

    /// The objects of a shape that repeats, placed as if its top left were at 0, 0.
    pub fn parts(&mut self, shape: Shape) -> Parts {
        let shape = shape.at(0, 0);
        if let Some(parts) = self.parts.get(&shape) {
            return parts.clone();
        }
        let shared = || self.catalogue.parts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().get(&shape).cloned();
        let parts = known.unwrap_or_else(|| {
            let parts =
                self.catalogue.find_parts(&shape).unwrap_or_else(|| [Object::unidentified(shape.clone())].into());
            remember(&mut shared(), shape.clone(), parts.clone());
            parts
        });
        // A copy of its own, so that threads do not queue for one reference count.
        let parts: Parts = parts.to_vec().into();
        remember(&mut self.parts, shape, parts.clone());
        parts
    }
}
