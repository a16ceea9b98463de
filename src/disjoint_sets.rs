//! Provides a union-find structure, with which the census joins cells into connected sets.

/// A partition of the numbers from 0 into sets. A set's root is always its lowest member.
pub(crate) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    /// Puts each number below `members` in a set of its own.
    pub fn new(members: usize) -> Self {
        Self {
            parents: (0..members).collect(),
        }
    }

    /// Returns the lowest member of the set that holds `member`, and shortens the path to it.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other);
    }
}
