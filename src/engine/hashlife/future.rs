//! HashLife's recursion, which the engine in the parent module calls once per step.
//!
//! A square of level `n` is 2^`n` cells on a side. Nothing travels faster than a cell a generation,
//! so the square decides its own middle half for the next 2^(`n` - 2) generations. That result is
//! the square's *future*. It is made from the futures of nine overlapping squares of half the size,
//! which get halfway, and then of four more. Each future is memoised in its node, so whatever
//! recurs in space or in time is computed once.

use super::leaf::LeafRule;
use crate::plane::forest::{Forest, Id, LEAF_LEVEL, Quad};
use crate::progress::Progress;

/// The context that the recursion shares during one step.
pub(super) struct Stepper<'a> {
    pub forest: &'a mut Forest,
    pub rule: &'a LeafRule,
    /// Each square advances 2^`step` generations, or as far as its size allows.
    pub step: u32,
    /// The number of squares in the forest above which the step is given up.
    pub max_squares: usize,
    pub progress: &'a Progress,
}

impl Stepper<'_> {
    /// Returns the future of a square, or `None` if memory runs out or the work is cancelled.
    #[inline]
    pub fn future(&mut self, id: Id, level: u32) -> Option<Id> {
        let (node, step) = (*self.forest.node(id), self.step.min(level - 2));
        if u32::from(node.future_step) == step || id == Id::EMPTY {
            return Some(node.future);
        }
        let future = self.compute(node.children, level, step)?;
        self.forest.set_future(id, step as u8, future);
        Some(future)
    }

    /// Computes a future that is not memoised. If the step is shorter than the level allows, the
    /// nine squares are only cropped to their middles, and the last four do all the advancing.
    fn compute(&mut self, children: Quad, level: u32, step: u32) -> Option<Id> {
        if level == LEAF_LEVEL + 1 {
            let middle = self
                .rule
                .future(children.map(|id| self.forest.leaf(id)), 1 << step);
            return Some(self.forest.add_leaf(middle));
        }
        if self.forest.len() > self.max_squares || self.progress.is_cancelled() {
            return None;
        }
        let [nw, ne, sw, se] = children.map(|child| self.forest.children(child));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let [a, b, c, d, e, f, g, h, i] = if step == level - 2 {
            let [north, west, centre, east, south] = self.forest.join_all(between);
            self.futures(
                [
                    children[0],
                    north,
                    children[1],
                    west,
                    centre,
                    east,
                    children[2],
                    south,
                    children[3],
                ],
                level - 1,
            )?
        } else {
            let [north, west, centre, east, south] = between;
            [nw, north, ne, west, centre, east, sw, south, se]
                .map(|quad| self.forest.middle(quad, level - 2))
        };
        let halfway =
            self.forest
                .join_all([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        let quarters = self.futures(halfway, level - 1)?;
        Some(self.forest.join(quarters))
    }

    #[inline]
    fn futures<const N: usize>(&mut self, mut ids: [Id; N], level: u32) -> Option<[Id; N]> {
        for id in &mut ids {
            *id = self.future(*id, level)?;
        }
        Some(ids)
    }
}
