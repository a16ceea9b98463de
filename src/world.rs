//! Defines `World`, which joins cells with their rule and their edges, and `Recipe`, which
//! generates a world from a seed. A world is what a file holds and what an engine starts from. Its
//! cells are either a finite `Board` or a `Pattern` on the unbounded plane.

use crate::board::Symmetry;
use crate::board::{Board, Difference, Edges, Fill, Rect, Size, fill};
use crate::error::refuse;
use crate::plane::Pattern;
use crate::progress::Progress;
use crate::{Result, Rule};

/// The cells of a finite board or of the unbounded plane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cells {
    /// A board with wrapped or dead edges.
    Finite(Board),
    /// A pattern on the unbounded plane.
    Unbounded(Pattern),
}

impl Cells {
    /// Returns the board, or `None` on the unbounded plane.
    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::Finite(board) => Some(board),
            Self::Unbounded(_) => None,
        }
    }

    /// Counts the cells that are alive or dying. Fails if the count does not fit in 128 bits.
    pub fn population(&self) -> Result<u128> {
        match self {
            Self::Finite(board) => Ok(board.population().into()),
            Self::Unbounded(pattern) => pattern.population(),
        }
    }

    /// Returns a hash of the cells alone, which is the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        match self {
            Self::Finite(board) => board.hash(),
            Self::Unbounded(pattern) => pattern.hash(),
        }
    }

    /// Compares two sets of cells, and returns `None` if they are equal. Fails if they are not of
    /// the same size.
    pub fn difference(&self, other: &Self) -> Result<Option<Difference>> {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) if a.size() == b.size() => Ok(a.difference(b)),
            (Self::Unbounded(a), Self::Unbounded(b)) => a.difference(b),
            _ => refuse!(
                "cannot compare {} with {}",
                describe(self.size()),
                describe(other.size())
            ),
        }
    }

    pub(crate) fn size(&self) -> Option<Size> {
        self.board().map(Board::size)
    }

    /// Returns the whole board, or the pattern's bounding box. For an empty pattern it returns the
    /// one cell at the origin.
    pub(crate) fn extent(&self) -> Rect {
        match self {
            Self::Finite(board) => board.size().rect(),
            Self::Unbounded(pattern) => pattern.bounds().unwrap_or(Rect::cell(0, 0)),
        }
    }

    /// Returns roughly how many bytes of memory the cells take.
    pub(crate) fn bytes(&self) -> u128 {
        match self {
            Self::Finite(board) => board.bytes(),
            Self::Unbounded(pattern) => pattern.bytes(),
        }
    }

    /// Copies the cells. Fails instead of aborting if a board does not fit in memory.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(match self {
            Self::Finite(board) => Self::Finite(board.try_clone()?),
            Self::Unbounded(pattern) => Self::Unbounded(pattern.compacted()),
        })
    }

    /// Returns the bounding box of the cells that are not dead, if there are any.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Finite(board) => board.bounds(),
            Self::Unbounded(pattern) => pattern.bounds(),
        }
    }

    /// Returns whether any cell is in a dying state that `rule` does not have.
    pub(crate) fn has_states_beyond(&self, rule: Rule) -> Result<bool> {
        match self {
            Self::Finite(board) => Ok(board.has_cells_older_than(rule.last_age())),
            Self::Unbounded(pattern) => pattern.has_cells_older_than(rule.last_age()),
        }
    }

    /// Kills the cells that are in a dying state that `rule` does not have.
    pub(crate) fn limit_states_to(&mut self, rule: Rule) -> Result<()> {
        match self {
            Self::Finite(board) => board.limit_ages(rule.last_age()),
            Self::Unbounded(pattern) => pattern.limit_ages(rule.last_age()),
        }
    }

    pub(crate) fn crop(&self, area: Rect) -> Result<Board> {
        match self {
            Self::Finite(board) => board.crop(area),
            Self::Unbounded(pattern) => pattern.crop(area),
        }
    }
}

/// Names a board of this size, or the plane for `None`, for use in a message.
pub(crate) fn describe(size: Option<Size>) -> String {
    size.map_or("the unbounded plane".into(), |size| {
        format!("a {size} board")
    })
}

/// The name, author and comments that a file gives for its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// The person who found the pattern.
    pub author: Option<String>,
    /// The comments, with one string for each line.
    pub comments: Vec<String>,
}

/// Cells together with their rule and their edges, which have been checked to be compatible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) edges: Edges,
    /// The number of generations, or of turns in barrier death, that have passed.
    pub generation: u128,
    /// The pattern's name, author and comments.
    pub notes: Notes,
}

impl World {
    /// Creates a world at generation 0. With [`Edges::Unbounded`] the board is centred on the
    /// plane.
    pub fn new(board: Board, rule: Rule, edges: Edges) -> Result<Self> {
        Self::from_cells(Cells::Finite(board), rule, edges)
    }

    /// Creates a world at generation 0, and gives a board exactly the bit planes that `rule` needs.
    /// Fails if the cells, the rule and the edges are not compatible.
    pub(crate) fn from_cells(mut cells: Cells, rule: Rule, edges: Edges) -> Result<Self> {
        check_edges(rule, edges)?;
        if cells.has_states_beyond(rule)? {
            refuse!("the board has dying cells in a state that {rule} does not have");
        }
        cells.limit_states_to(rule)?;
        if let Cells::Finite(board) = &mut cells {
            if rule.has_barriers() {
                board.allow_barriers()?;
            } else if board.has_barriers() {
                refuse!("the board has barriers, which {rule} cannot run; use a barrier rule");
            } else {
                board.remove_barriers();
            }
            if edges == Edges::Unbounded {
                let place = board.size().centred();
                cells = Cells::Unbounded(Pattern::from_board(board, place.x, place.y)?);
            }
        } else if edges != Edges::Unbounded {
            refuse!(
                "a pattern on the unbounded plane needs a size before it can have {edges} edges"
            );
        }
        Ok(Self {
            cells,
            rule,
            edges,
            generation: 0,
            notes: Notes::default(),
        })
    }

    /// Returns the cells.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// Returns the rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Returns what lies beyond the board.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            cells: self.cells.try_clone()?,
            notes: self.notes.clone(),
            ..*self
        })
    }
}

/// Fails if `rule` cannot run with these edges.
pub(crate) fn check_edges(rule: Rule, edges: Edges) -> Result<()> {
    if rule
        .requirements()
        .fixed_edges
        .is_some_and(|fixed| fixed != edges)
    {
        let family = rule.family_name();
        refuse!(
            "{family} runs on a finite board with nothing outside it, so its edges cannot be {edges}"
        );
    }
    if rule.has_b0() && edges == Edges::Unbounded {
        refuse!(RuleNeedsFiniteBoard: "{rule} is a B0 rule, which would fill the unbounded plane at once");
    }
    Ok(())
}

/// The parameters from which a world is generated. Equal recipes give equal worlds, in every
/// release.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The size of the board or, on the unbounded plane, of the filled patch.
    pub size: Size,
    /// The rule that the world runs under.
    pub rule: Rule,
    /// The seed of the random and maze fills.
    pub seed: u64,
    /// The way in which the board is filled.
    pub fill: Fill,
    /// The board's edges. By default they are wrapped for Life and dead for barrier death.
    pub edges: Option<Edges>,
    /// The chance that a cell which is not a barrier is alive. The default is 0.5 for Life. For
    /// barrier death it is the chance that leaves about two dozen cells dead.
    pub density: Option<f64>,
    /// The chance that a cell is a barrier. The default is 0.58, which is just short of the share
    /// at which barriers seal the flood in.
    pub barriers: Option<f64>,
    /// The symmetry of the board about its centre. If the symmetry needs an odd side and the side is
    /// even, or the other way round, the last column or row is left dead. That is refused with dead
    /// edges, where it would break the symmetry.
    pub symmetry: Symmetry,
}

impl Recipe {
    pub(crate) const LIFE_DENSITY: f64 = 0.5;
    pub(crate) const BARRIER_SHARE: f64 = 0.58;

    /// Creates the recipe of a random fill, with the defaults for its rule.
    pub fn new(size: Size, rule: Rule, seed: u64) -> Self {
        Self {
            size,
            rule,
            seed,
            fill: Fill::Random,
            edges: None,
            density: None,
            barriers: None,
            symmetry: Symmetry::C1,
        }
    }

    /// Returns this recipe with another rule. If the rule is of another family, the chances, the
    /// edges and the symmetry go back to their defaults, because they do not carry over.
    pub(crate) fn under(self, rule: Rule) -> Self {
        if rule.family() == self.rule.family() {
            Self { rule, ..self }
        } else {
            Self {
                fill: self.fill,
                ..Self::new(self.size, rule, self.seed)
            }
        }
    }

    /// Returns a random seed that is short enough to read out and type.
    pub(crate) fn fresh_seed() -> u64 {
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000_000
    }

    /// Returns the command-line options that generate this recipe's board.
    pub(crate) fn options(&self) -> String {
        let Self {
            size: Size { width, height },
            rule,
            fill,
            seed,
            ..
        } = self;
        let edges = self.edges_or_default();
        let mut options = format!(
            "--size {width}x{height} --rule {rule} --edges {edges} --fill {fill} --seed {seed}"
        );
        if let Some(density) = self.density {
            options += &format!(" --density {density}");
        }
        if let Some(share) = self.barriers {
            options += &format!(" --barriers {share}");
        }
        if self.symmetry != Symmetry::C1 {
            options += &format!(" --symmetry {}", self.symmetry);
        }
        options
    }

    pub(crate) fn uses_seed(&self) -> bool {
        matches!(self.fill, Fill::Random | Fill::Maze)
    }

    pub(crate) fn edges_or_default(&self) -> Edges {
        self.edges
            .or(self.rule.requirements().fixed_edges)
            .unwrap_or(Edges::Wrap)
    }

    pub(crate) fn barriers_or_default(&self) -> Option<f64> {
        self.rule
            .has_barriers()
            .then(|| self.barriers.unwrap_or(Self::BARRIER_SHARE))
    }

    pub(crate) fn density_or_default(&self) -> f64 {
        let leaving_few_dead =
            |barriers: f64| 1.0 - (24.0 / (self.size.area() as f64 * (1.0 - barriers))).min(0.02);
        self.density.unwrap_or_else(|| {
            self.barriers_or_default()
                .map_or(Self::LIFE_DENSITY, leaving_few_dead)
        })
    }

    /// Fails if a chance is out of range, if the barriers or the edges do not suit the rule, or if
    /// the size does not suit the symmetry.
    pub(crate) fn check(&self) -> Result<()> {
        for (name, chance) in [("density", self.density), ("barrier share", self.barriers)] {
            if let Some(chance) = chance.filter(|chance| !(0.0..=1.0).contains(chance)) {
                refuse!("the {name} must be from 0 to 1, not {chance}");
            }
        }
        if !self.rule.has_barriers() && self.barriers.is_some_and(|share| share > 0.0) {
            refuse!(RuleHasNoBarriers: "{} has no barriers", self.rule);
        }
        let (size, symmetry) = (self.size, self.symmetry);
        let symmetric = symmetry.size_within(size)?;
        if symmetric != size && self.edges_or_default() == Edges::Dead {
            refuse!(
                "a {size} board with dead edges cannot have the symmetry {symmetry}; a {symmetric} board can"
            );
        }
        check_edges(self.rule, self.edges_or_default())
    }

    /// Generates the world.
    pub fn generate(&self) -> Result<World> {
        self.generate_with_progress(&Progress::default())
    }

    pub(crate) fn generate_with_progress(&self, progress: &Progress) -> Result<World> {
        self.check()?;
        let mut board = fill::generate(
            self.symmetry.size_within(self.size)?,
            self.fill,
            self.seed,
            self.density_or_default(),
            self.barriers_or_default(),
            progress,
        )?;
        self.symmetry.impose_on(&mut board)?;
        if board.size() != self.size {
            board = board.crop(self.size.rect())?;
        }
        World::new(board, self.rule, self.edges_or_default())
    }
}
