//! A cell with the eight around it, as nine bits.

/// In reading order from the highest bit: north-west is bit 8, the cell itself bit 4, and south-east bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square(pub u16);

/// One of the eight ways to turn or reflect the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub const TRANSPOSITION: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    pub fn apply(self, [x, y]: [i64; 2]) -> [i64; 2] {
        let [x, y] = if self.0 & 1 == 0 { [x, y] } else { [y, x] };
        [if self.0 & 2 == 0 { x } else { -x }, if self.0 & 4 == 0 { y } else { -y }]
    }
}

impl Square {
    pub const CENTRE: u16 = 0b000_010_000;
    pub const NEIGHBOURS: u16 = 0b111_101_111;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..512).map(Self)
    }

    /// The bit of the cell that lies `x` east and `y` south of the centre.
    pub fn bit([x, y]: [i64; 2]) -> u16 {
        1 << (4 - 3 * y - x)
    }

    pub fn is_alive(self) -> bool {
        self.0 & Self::CENTRE != 0
    }

    pub fn neighbours(self) -> u8 {
        (self.0 & Self::NEIGHBOURS).count_ones() as u8
    }

    pub fn turned(self, symmetry: Symmetry) -> Self {
        let places = (0..9).map(|index| [index % 3 - 1, index / 3 - 1]);
        Self(places.filter(|&place| self.0 & Self::bit(place) != 0).map(|place| Self::bit(symmetry.apply(place))).sum())
    }
}
