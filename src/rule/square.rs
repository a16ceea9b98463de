//! Defines `Square`, the state of a cell and its eight neighbours, which indexes a rule's truth
//! table. It also defines the rotations and reflections that Hensel's notation and the census use.

/// The cells of a 3 x 3 square as nine bits, in reading order from the highest bit. North-west is
/// bit 8, the middle cell is bit 4, and south-east is bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square(pub u16);

/// A rotation or reflection of the grid, as the rows of its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry([[i64; 2]; 2]);

impl Symmetry {
    const IDENTITY: Self = Self([[1, 0], [0, 1]]);
    pub const TRANSPOSITION: Self = Self([[0, 1], [1, 0]]);

    /// Lists the eight symmetries of the square grid.
    pub fn square() -> impl Iterator<Item = Self> {
        Self([[0, -1], [1, 0]]).dihedral_group(4)
    }

    /// Lists the twelve symmetries of the hexagonal grid, in which north-east and south-west are
    /// not neighbours.
    pub fn hexagonal() -> impl Iterator<Item = Self> {
        Self([[1, -1], [1, 0]]).dihedral_group(6)
    }

    /// Lists every power of this rotation, which has the given order, with and without a
    /// transposition.
    fn dihedral_group(self, order: usize) -> impl Iterator<Item = Self> {
        let rotations =
            std::iter::successors(Some(Self::IDENTITY), move |last| Some(last.after(self)));
        rotations
            .take(order)
            .flat_map(|rotation| [rotation, rotation.after(Self::TRANSPOSITION)])
    }

    /// Returns the symmetry that applies the argument first, and then this one.
    fn after(self, Self([top, bottom]): Self) -> Self {
        Self(
            self.0
                .map(|[a, b]| [a * top[0] + b * bottom[0], a * top[1] + b * bottom[1]]),
        )
    }

    pub fn apply(self, [x, y]: [i64; 2]) -> [i64; 2] {
        self.0.map(|[a, b]| a * x + b * y)
    }
}

impl Square {
    pub const CENTRE: u16 = 0b000_010_000;
    pub const NEIGHBOURS: u16 = 0b111_101_111;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..512).map(Self)
    }

    /// Returns a truth table with one bit for each square, which is set if `holds` accepts it.
    pub fn table(holds: impl Fn(Self) -> bool) -> [u64; 8] {
        let mut table = [0; 8];
        for Self(bits) in Self::all().filter(|&square| holds(square)) {
            table[usize::from(bits / 64)] |= 1 << (bits % 64);
        }
        table
    }

    /// Returns the mask of the cell that lies `x` east and `y` south of the centre.
    pub fn bit([x, y]: [i64; 2]) -> u16 {
        1 << (4 - 3 * y - x)
    }

    /// Returns whether the middle cell is alive.
    pub fn is_alive(self) -> bool {
        self.0 & Self::CENTRE != 0
    }

    /// Counts the live neighbours of the middle cell.
    pub fn neighbours(self) -> u8 {
        (self.0 & Self::NEIGHBOURS).count_ones() as u8
    }

    /// Rotates or reflects the cells. A hexagonal symmetry takes the north-east and south-west
    /// cells out of the square, and they are dropped.
    pub fn turned(self, symmetry: Symmetry) -> Self {
        let places = (0..9).map(|index| [index % 3 - 1, index / 3 - 1]);
        let moved = places
            .filter(|&place| self.0 & Self::bit(place) != 0)
            .map(|place| symmetry.apply(place));
        Self(
            moved
                .filter(|[x, y]| x.abs() <= 1 && y.abs() <= 1)
                .map(Self::bit)
                .sum(),
        )
    }
}
