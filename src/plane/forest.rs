//! Stores the nodes of quadtrees, for `Pattern` and for the HashLife engine.
//!
//! A node of *level* `n` is a square of 2^`n` cells a side. The store is hash-consed: it keeps each
//! distinct square once, so equal squares have equal ids. That makes comparing them free, and lets
//! HashLife cache each square's *future*, which is its middle some generations later.

use crate::board::hash::GOLDEN;
use rustc_hash::FxHashMap;

/// The level of a leaf, which has 16 x 16 cells.
pub(crate) const LEAF_LEVEL: u32 = 4;

/// The rows of a leaf, from the top. Bit 0 of a row is its leftmost cell.
pub(crate) type Leaf = [u16; 16];

/// The four children of a node, in the order north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// The handle of a leaf or a node. It is valid only in its own [`Forest`], and garbage collection
/// renumbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(u32);

impl Id {
    /// The empty square of any level.
    pub const EMPTY: Self = Self(0);
    /// The bit that is set in the id of a leaf. The other bits are an index.
    const LEAF: u32 = 1 << 31;

    #[inline]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// A square above the level of leaves, together with HashLife's cached result for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub children: Quad,
    /// The middle of this square, half as wide, after 2^`future_step` generations.
    pub future: Id,
    /// The base-2 logarithm of the generations that `future` lies ahead, or `NO_FUTURE`.
    pub future_step: u8,
}

impl Node {
    const NO_FUTURE: u8 = u8::MAX;

    fn new(children: Quad) -> Self {
        Self {
            children,
            future: Id::EMPTY,
            future_step: Self::NO_FUTURE,
        }
    }
}

/// A store of squares, which any number of trees can share.
#[derive(Clone, Debug)]
pub(crate) struct Forest {
    /// The leaves, by index. Entry 0 is the empty square.
    leaves: Vec<Leaf>,
    /// The nodes, by index. Entry 0 is the empty square, and a node comes after its children.
    nodes: Vec<Node>,
    /// An open-addressing hash table of both leaves and nodes, which is at most half full. Keeping
    /// the hash beside the id saves a cache miss on each collision.
    slots: Vec<(u32, Id)>,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            leaves: vec![[0; 16]],
            nodes: vec![Node::new([Id::EMPTY; 4])],
            slots: vec![(0, Id::EMPTY); 64],
        }
    }
}

#[inline]
fn hash_words<const N: usize>(words: [u64; N]) -> u32 {
    let fold = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(GOLDEN);
    (fold(words.into_iter().fold(0, fold), 0) >> 32) as u32
}

#[inline]
fn hash_quad([a, b, c, d]: Quad) -> u32 {
    hash_words([
        u64::from(a.0) | u64::from(b.0) << 32,
        u64::from(c.0) | u64::from(d.0) << 32,
    ])
}

#[inline]
fn hash_leaf(leaf: Leaf) -> u32 {
    hash_words::<4>(bytemuck::cast(leaf))
}

impl Forest {
    /// The most bytes that one square takes: a leaf, and its share of the table while that grows.
    pub const BYTES_PER_SQUARE: usize = 80;
    /// A limit on the number of squares, which keeps their indices within an [`Id`].
    pub const MAX_SQUARES: usize = 1 << 30;

    /// Returns the number of leaves and nodes that are stored.
    #[inline]
    pub fn len(&self) -> usize {
        self.leaves.len() + self.nodes.len()
    }

    #[inline]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[id.index()]
    }

    #[inline]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline]
    pub fn children(&self, id: Id) -> Quad {
        self.node(id).children
    }

    #[inline]
    pub fn set_future(&mut self, id: Id, step: u8, future: Id) {
        let node = &mut self.nodes[id.0 as usize];
        (node.future, node.future_step) = (future, step);
    }

    /// Returns the id of `leaf`, after storing it if it is new.
    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf) -> Id {
        if leaf == [0; 16] {
            return Id::EMPTY;
        }
        let hash = hash_leaf(leaf);
        self.find(hash, |id| id.is_leaf() && *self.leaf(id) == leaf)
            .unwrap_or_else(|slot| {
                self.leaves.push(leaf);
                self.occupy(slot, hash, Id((self.leaves.len() - 1) as u32 | Id::LEAF))
            })
    }

    /// Returns the id of the node that has these children, after storing it if it is new.
    #[inline]
    pub fn join(&mut self, children: Quad) -> Id {
        if children == [Id::EMPTY; 4] {
            return Id::EMPTY;
        }
        let hash = hash_quad(children);
        self.find(hash, |id| !id.is_leaf() && self.children(id) == children)
            .unwrap_or_else(|slot| {
                self.nodes.push(Node::new(children));
                self.occupy(slot, hash, Id((self.nodes.len() - 1) as u32))
            })
    }

    /// Joins several quads, fetching their slots together so that the cache misses overlap.
    #[inline]
    pub fn join_all<const N: usize>(&mut self, quads: [Quad; N]) -> [Id; N] {
        let mask = self.slots.len() - 1;
        std::hint::black_box(quads.iter().fold(0, |touched, &quad| {
            touched ^ self.slots[hash_quad(quad) as usize & mask].0
        }));
        quads.map(|quad| self.join(quad))
    }

    /// Looks `hash` up in the table. Returns the id that `matches` accepts, or else the free slot
    /// in which a new id belongs.
    #[inline]
    fn find(&self, hash: u32, matches: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut slot = hash as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                (_, Id::EMPTY) => return Err(slot),
                (stored, id) if stored == hash && matches(id) => return Ok(id),
                _ => slot += 1,
            }
        }
    }

    /// Puts a new id in the free slot that `find` returned, and grows the table if it is over half
    /// full.
    #[inline]
    fn occupy(&mut self, slot: usize, hash: u32, id: Id) -> Id {
        self.slots[slot] = (hash, id);
        if self.len() * 2 > self.slots.len() {
            self.grow_table();
        }
        id
    }

    #[cold]
    fn grow_table(&mut self) {
        let larger = vec![(0, Id::EMPTY); self.slots.len() * 2];
        for (hash, id) in std::mem::replace(&mut self.slots, larger) {
            if id != Id::EMPTY {
                self.index(hash, id);
            }
        }
    }

    /// Enters an id that is not in the table yet.
    fn index(&mut self, hash: u32, id: Id) {
        if let Err(slot) = self.find(hash, |_| false) {
            self.slots[slot] = (hash, id);
        }
    }

    /// Returns the square, half as wide, at the centre of the node whose children are `quad`.
    #[inline]
    pub fn middle(&mut self, quad: Quad, child_level: u32) -> Id {
        if child_level > LEAF_LEVEL {
            return self.join(std::array::from_fn(|corner| {
                self.children(quad[corner])[3 - corner]
            }));
        }
        let [nw, ne, sw, se] = quad.map(|id| self.leaf(id));
        let row = |y: usize| {
            if y < 8 {
                nw[y + 8] >> 8 | ne[y + 8] << 8
            } else {
                sw[y - 8] >> 8 | se[y - 8] << 8
            }
        };
        self.add_leaf(std::array::from_fn(row))
    }

    /// Computes a value for a square from the values of its children, visiting each distinct node
    /// once. An empty square of any level gets the value of an empty leaf.
    pub fn fold<T: Copy>(
        &self,
        id: Id,
        level: u32,
        memo: &mut FxHashMap<Id, T>,
        of_leaf: &impl Fn(&Leaf) -> T,
        of_node: &impl Fn([T; 4], u32) -> T,
    ) -> T {
        if id == Id::EMPTY || level == LEAF_LEVEL {
            return of_leaf(self.leaf(id));
        }
        if let Some(&value) = memo.get(&id) {
            return value;
        }
        let value = of_node(
            self.children(id)
                .map(|child| self.fold(child, level - 1, memo, of_leaf, of_node)),
            level,
        );
        memo.insert(id, value);
        value
    }

    /// Copies a square from another forest, and returns its id in this one.
    pub fn import(&mut self, other: &Self, id: Id, memo: &mut FxHashMap<Id, Id>) -> Id {
        if id == Id::EMPTY || id.is_leaf() {
            return self.add_leaf(*other.leaf(id));
        }
        if let Some(&copy) = memo.get(&id) {
            return copy;
        }
        let children = other
            .children(id)
            .map(|child| self.import(other, child, memo));
        let copy = self.join(children);
        memo.insert(id, copy);
        copy
    }

    /// Drops every square that `roots` do not reach, and updates the roots to their new ids. With
    /// `keep_futures`, the cached futures of the remaining nodes are kept too.
    pub fn collect_garbage(&mut self, roots: &mut [&mut Id], keep_futures: bool) {
        let capacity = std::mem::take(&mut self.slots).len();
        // These tables, for nodes and for leaves, hold 0 for garbage. For any other square they
        // hold first a mark and then its new index.
        let mut moved = [vec![0u32; self.nodes.len()], vec![0u32; self.leaves.len()]];
        let mut stack: Vec<Id> = roots.iter().map(|root| **root).collect();
        while let Some(id) = stack.pop() {
            let was_new = id != Id::EMPTY
                && std::mem::replace(&mut moved[usize::from(id.is_leaf())][id.index()], 1) == 0;
            if was_new && !id.is_leaf() {
                stack.extend(self.children(id));
                stack.extend(keep_futures.then_some(self.node(id).future));
            }
        }
        for marks in &mut moved {
            marks
                .iter_mut()
                .filter(|mark| **mark != 0)
                .zip(1..)
                .for_each(|(mark, index)| *mark = index);
        }
        let renumber = |id: Id| Id(moved[usize::from(id.is_leaf())][id.index()] | id.0 & Id::LEAF);
        let [mut nodes_kept, mut leaves_kept] = moved.each_ref().map(|marks| {
            marks
                .iter()
                .enumerate()
                .map(|(index, &mark)| index == 0 || mark != 0)
        });
        self.leaves.retain(|_| leaves_kept.next() == Some(true));
        self.nodes.retain(|_| nodes_kept.next() == Some(true));
        for node in &mut self.nodes {
            let children = node.children.map(renumber);
            *node = if keep_futures {
                Node {
                    children,
                    future: renumber(node.future),
                    ..*node
                }
            } else {
                Node::new(children)
            };
        }
        roots.iter_mut().for_each(|root| **root = renumber(**root));
        self.leaves.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self.slots = vec![(0, Id::EMPTY); capacity];
        (1..self.leaves.len()).for_each(|index| {
            self.index(hash_leaf(self.leaves[index]), Id(index as u32 | Id::LEAF))
        });
        (1..self.nodes.len())
            .for_each(|index| self.index(hash_quad(self.nodes[index].children), Id(index as u32)));
    }
}
