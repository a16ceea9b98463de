//! Remembers which objects each shape is made of. Ash has few different ones, so nearly every answer is looked up.

use super::cycle::Cycle;
use super::shape::{Area, Shape};
use super::stepper::Stepper;
use super::{Kind, split};
use crate::rule::TwoStateRule;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// The longest period that is looked for.
pub(crate) const MAX_PERIOD: usize = 256;
/// Shapes that one thread keeps at hand, and that all share.
const KEPT: usize = 1 << 14;

#[derive(Clone)]
pub(super) struct Object {
    pub kind: Arc<Kind>,
    pub shape: Shape,
    /// How far it moves in a period.
    pub heading: [i64; 2],
}

impl Object {
    /// For a part of a shape that lies in `whole`.
    pub fn placed(&self, whole: Area) -> Self {
        let own = self.shape.area();
        Self { shape: self.shape.clone().at(whole.x + own.x, whole.y + own.y), ..self.clone() }
    }
}

/// Of a shape at 0, 0. There are none if they cannot be told apart.
type Parts = Arc<[Object]>;

pub(super) struct Catalogue {
    stepper: Stepper,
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
    known.insert(shape, parts);
}

impl Catalogue {
    pub fn new(rule: TwoStateRule) -> Self {
        Self { stepper: Stepper::new(rule), parts: Mutex::default() }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { catalogue: self, stepper: &self.stepper, parts: FxHashMap::default() }
    }

    fn find_parts(&self, shape: &Shape) -> Option<Parts> {
        let cycle_of = |shape: &Shape| Cycle::of(shape, MAX_PERIOD, &self.stepper);
        let object = |shape: Shape| {
            let cycle = cycle_of(&shape)?;
            Some(Object { kind: Arc::new(Kind::of(&cycle, &self.stepper.symmetries)), shape, heading: cycle.heading })
        };
        split::split(&cycle_of(shape)?, self.stepper.rule)?.into_iter().map(object).collect()
    }
}

impl Reader<'_> {
    /// The objects of a shape that repeats, placed as if its top left were at 0, 0.
    pub fn parts(&mut self, shape: Shape) -> Parts {
        let shape = shape.at(0, 0);
        if let Some(parts) = self.parts.get(&shape) {
            return parts.clone();
        }
        let shared = || self.catalogue.parts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shared().get(&shape).cloned();
        let parts = known.unwrap_or_else(|| {
            let parts = self.catalogue.find_parts(&shape).unwrap_or_default();
            remember(&mut shared(), shape.clone(), parts.clone());
            parts
        });
        // A copy of its own, so that threads do not queue for one reference count.
        let parts: Parts = parts.to_vec().into();
        remember(&mut self.parts, shape, parts.clone());
        parts
    }
}
