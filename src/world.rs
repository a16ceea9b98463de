//! Cells together with the rule that moves them: what files hold and engines run.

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
    /// The board, unless this is the unbounded plane.
    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::Finite(board) => Some(board),
            Self::Unbounded(_) => None,
        }
    }

    /// How many cells are alive or dying. Fails if that does not fit in 128 bits.
    pub fn population(&self) -> Result<u128> {
        match self {
            Self::Finite(board) => Ok(board.population().into()),
            Self::Unbounded(pattern) => pattern.population(),
        }
    }

    /// A hash of the cells alone, the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        match self {
            Self::Finite(board) => board.hash(),
            Self::Unbounded(pattern) => pattern.hash(),
        }
    }

    /// Compares cell for cell. Fails if the two are not of one size.
    pub fn difference(&self, other: &Self) -> Result<Option<Difference>> {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) if a.size() == b.size() => Ok(a.difference(b)),
            (Self::Unbounded(a), Self::Unbounded(b)) => a.difference(b),
            _ => refuse!("cannot compare {} with {}", describe(self.size()), describe(other.size())),
        }
    }

    pub(crate) fn size(&self) -> Option<Size> {
        self.board().map(Board::size)
    }

    /// The whole board, or the box around a pattern, which is one dead cell if the pattern is empty.
    pub(crate) fn extent(&self) -> Rect {
        match self {
            Self::Finite(board) => board.size().rect(),
            Self::Unbounded(pattern) => pattern.bounds().unwrap_or(Rect::cell(0, 0)),
        }
    }

    pub(crate) fn bytes(&self) -> u128 {
        match self {
            Self::Finite(board) => board.bytes(),
            Self::Unbounded(pattern) => pattern.bytes(),
        }
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(match self {
            Self::Finite(board) => Self::Finite(board.try_clone()?),
            Self::Unbounded(pattern) => Self::Unbounded(pattern.compacted()),
        })
    }

    /// The box around all that is not dead.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Finite(board) => board.bounds(),
            Self::Unbounded(pattern) => pattern.bounds(),
        }
    }

    /// Whether any cell is in a dying state that `rule` does not have.
    pub(crate) fn has_states_beyond(&self, rule: Rule) -> Result<bool> {
        match self {
            Self::Finite(board) => Ok(board.has_cells_older_than(rule.last_age())),
            Self::Unbounded(pattern) => pattern.has_cells_older_than(rule.last_age()),
        }
    }

    /// Makes those cells dead.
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

pub(crate) fn describe(size: Option<Size>) -> String {
    size.map_or("the unbounded plane".into(), |size| format!("a {size} board"))
}

/// What a file says about its cells in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Comments, a line each.
    pub comments: Vec<String>,
}

/// Cells, their rule and their edges, checked to go together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    pub(crate) cells: Cells,
    pub(crate) rule: Rule,
    pub(crate) edges: Edges,
    /// How many generations or turns have passed.
    pub generation: u128,
    /// Name and comments.
    pub notes: Notes,
}

impl World {
    /// A world at generation 0. With [`Edges::Unbounded`] the board is centred on the plane.
    pub fn new(board: Board, rule: Rule, edges: Edges) -> Result<Self> {
        Self::from_cells(Cells::Finite(board), rule, edges)
    }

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
            refuse!("a pattern on the unbounded plane needs a size before it can have {edges} edges");
        }
        Ok(Self { cells, rule, edges, generation: 0, notes: Notes::default() })
    }

    /// The cells.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// What lies beyond the board.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(Self { cells: self.cells.try_clone()?, notes: self.notes.clone(), ..*self })
    }
}

pub(crate) fn check_edges(rule: Rule, edges: Edges) -> Result<()> {
    if rule.requirements().fixed_edges.is_some_and(|fixed| fixed != edges) {
        let family = rule.family_name();
        refuse!("{family} runs on a finite board with nothing outside it, so its edges cannot be {edges}");
    }
    if rule.has_b0() && edges == Edges::Unbounded {
        refuse!(RuleNeedsFiniteBoard: "{rule} is a B0 rule, which would fill the unbounded plane at once");
    }
    Ok(())
}

/// Everything that a generated world depends on. Equal recipes give equal worlds, in every release.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The board's size, or on the unbounded plane that of the filled patch.
    pub size: Size,
    /// The rule.
    pub rule: Rule,
    /// The seed of the random and maze fills.
    pub seed: u64,
    /// How the board is filled.
    pub fill: Fill,
    /// By default wrapped for Life and dead for barrier death.
    pub edges: Option<Edges>,
    /// The chance that a cell which is no barrier is alive. By default 0.5 for Life; for barrier
    /// death, what leaves about two dozen cells dead.
    pub density: Option<f64>,
    /// The chance that a cell is a barrier. By default 0.58, just short of sealing the flood in.
    pub barriers: Option<f64>,
}

impl Recipe {
    pub(crate) const LIFE_DENSITY: f64 = 0.5;
    pub(crate) const BARRIER_SHARE: f64 = 0.58;

    /// A random fill with the defaults for its rule.
    pub fn new(size: Size, rule: Rule, seed: u64) -> Self {
        Self { size, rule, seed, fill: Fill::Random, edges: None, density: None, barriers: None }
    }

    /// The same kind of board under another rule. Chances and edges mean nothing to another family.
    pub(crate) fn under(self, rule: Rule) -> Self {
        if rule.family() == self.rule.family() {
            Self { rule, ..self }
        } else {
            Self { fill: self.fill, ..Self::new(self.size, rule, self.seed) }
        }
    }

    /// A seed that is short enough to read out and type.
    pub(crate) fn fresh_seed() -> u64 {
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000_000
    }

    pub(crate) fn uses_seed(&self) -> bool {
        matches!(self.fill, Fill::Random | Fill::Maze)
    }

    pub(crate) fn edges_or_default(&self) -> Edges {
        self.edges.or(self.rule.requirements().fixed_edges).unwrap_or(Edges::Wrap)
    }

    pub(crate) fn barriers_or_default(&self) -> Option<f64> {
        self.rule.has_barriers().then(|| self.barriers.unwrap_or(Self::BARRIER_SHARE))
    }

    pub(crate) fn density_or_default(&self) -> f64 {
        let leaving_few_dead = |barriers: f64| 1.0 - (24.0 / (self.size.area() as f64 * (1.0 - barriers))).min(0.02);
        self.density.unwrap_or_else(|| self.barriers_or_default().map_or(Self::LIFE_DENSITY, leaving_few_dead))
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (name, chance) in [("density", self.density), ("barrier share", self.barriers)] {
            if let Some(chance) = chance.filter(|chance| !(0.0..=1.0).contains(chance)) {
                refuse!("the {name} must be from 0 to 1, not {chance}");
            }
        }
        if !self.rule.has_barriers() && self.barriers.is_some_and(|share| share > 0.0) {
            refuse!(RuleHasNoBarriers: "{} has no barriers", self.rule);
        }
        check_edges(self.rule, self.edges_or_default())
    }

    /// Generates the world.
    pub fn generate(&self) -> Result<World> {
        self.generate_with_progress(&Progress::default())
    }

    pub(crate) fn generate_with_progress(&self, progress: &Progress) -> Result<World> {
        self.check()?;
        let board = fill::generate(
            self.size,
            self.fill,
            self.seed,
            self.density_or_default(),
            self.barriers_or_default(),
            progress,
        )?;
        World::new(board, self.rule, self.edges_or_default())
    }
}
