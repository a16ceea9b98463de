//! Puts a file's cells on the finite board or the unbounded plane that the file and the options ask
//! for. This is the last step of `reading`: it turns a reader's `Content` (the cells) and
//! `Metadata` (everything else) into a `World`. It is also the one place that refuses a file
//! because of a `Loss`, which is something that reading would leave out and that changes the
//! result.

use crate::board::{Board, Edges, Rect, Size};
use crate::error::refuse;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::kind::Format;
use crate::format::notice::{Loss, Notice};
use crate::format::writing::{Encoding, FileContent};
use crate::plane::Pattern;
use crate::{Cells, Result, Rule, World};

/// A file that has been read, with all that the window and the command line need to know of it.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub world: World,
    /// What the file holds, which decides whether it may be saved over.
    pub file: FileContent,
    pub notices: Vec<Notice>,
    /// Whether the file says where on the plane its cells lie.
    pub is_positioned: bool,
    /// Whether the rule comes from the file or the options, and is not merely the default.
    pub has_rule: bool,
}

/// Refuses the first loss, unless the options accept losses.
fn check_losses(metadata: &Metadata) -> Result<()> {
    match metadata.losses.first() {
        Some(loss) if !metadata.options.lossy => refuse!(WouldLeaveOut: "{loss}"),
        _ => Ok(()),
    }
}

/// Settles the rule and the edges, places the cells, and builds the `Reading`. The options take
/// precedence over the file, and the file over the defaults.
pub(super) fn finish(mut metadata: Metadata, content: Content) -> Result<Reading> {
    // Losses are checked first, because a loss tells the user more than a failure to place what is
    // left of the pattern.
    check_losses(&metadata)?;
    let rule = metadata.rule.unwrap_or(Rule::CONWAY);
    let is_dense = matches!(content, Content::Dense(_));
    let has_fixed_edges = rule.requirements().fixed_edges.is_some();
    let is_finite = is_dense || has_fixed_edges || metadata.options.size.is_some();
    let from_file = metadata.edges.filter(|&edges| {
        !has_fixed_edges && (edges != Edges::Unbounded || metadata.options.size.is_none())
    });
    let edges = metadata
        .options
        .edges
        .or(from_file)
        .unwrap_or(if is_finite {
            Edges::Dead
        } else {
            Edges::Unbounded
        });

    let cells = if edges == Edges::Unbounded {
        on_plane(&mut metadata, content, rule)
    } else {
        on_board(&mut metadata, content).map(Cells::Finite)
    };
    let world = cells.and_then(|mut cells| {
        if metadata.states.last_age > rule.last_age() && cells.has_states_beyond(rule)? {
            cells.limit_states_to(rule)?;
            metadata.lose(Loss::DyingStates(rule));
        }
        World::from_cells(cells, rule, edges)
    });
    let world =
        world.map_err(|error| error.within(format_args!("line {}", metadata.header_line)))?;

    check_losses(&metadata)?;

    if rule.has_b0() && !rule.runs_on_growing_board() {
        metadata.remark(format!(
            "{rule} is a B0 rule and runs literally here; Golly stores and shows such boards complemented"
        ));
    }
    let format = metadata.format.unwrap_or(Format::usual_for(rule));
    let file = FileContent {
        encoding: Encoding {
            format,
            states_rule: metadata.states_rule,
        },
        is_imported: metadata.format.is_none(),
        extra: metadata.extra,
        has_notes: metadata.notes != Default::default(),
    };
    Ok(Reading {
        world: World {
            generation: metadata.generation,
            notes: metadata.notes,
            ..world
        },
        file,
        notices: metadata
            .notices
            .into_iter()
            .chain(metadata.losses.into_iter().map(Notice::Accepted))
            .collect(),
        is_positioned: metadata.origin.is_some(),
        has_rule: metadata.rule.is_some(),
    })
}

/// Places the cells for a world with unbounded edges. A dense board is returned as it is if the
/// file gives it no position or if it has barriers.
fn on_plane(metadata: &mut Metadata, content: Content, rule: Rule) -> Result<Cells> {
    if metadata.options.size.is_some() {
        refuse!(SizeOnPlane: "the unbounded plane has no size");
    }
    crate::world::check_edges(rule, Edges::Unbounded)?;
    let (x, y) = match (metadata.size, metadata.anchor) {
        (Some(grid), Anchor::Box(width, height)) => box_origin(width, height, grid),
        _ => metadata.origin.unwrap_or((0, 0)),
    };
    Ok(match content {
        Content::Dense(board) if metadata.origin.is_none() || board.has_barriers() => {
            Cells::Finite(board)
        }
        Content::Dense(board) => Cells::Unbounded(Pattern::from_board(&board, x, y)?),
        Content::Sparse(tiles) => Cells::Unbounded(tiles.into_pattern(x, y)?),
        Content::Tree(pattern) => Cells::Unbounded(pattern),
    })
}

/// Returns where Golly puts the top-left corner of a header's bounding box on a finite grid, in the
/// plane's coordinates. A box that fits is centred, and any other starts at the grid's corner.
fn box_origin(width: i128, height: i128, grid: Size) -> (i128, i128) {
    let grid = grid.centred();
    let fits = (1..=grid.width).contains(&width) && (1..=grid.height).contains(&height);
    if fits {
        (-(width / 2), -(height / 2))
    } else {
        (grid.x, grid.y)
    }
}

/// Places the cells on a finite board. If no size is given anywhere, the board is just large enough
/// for the cells and the header's bounding box.
fn on_board(metadata: &mut Metadata, content: Content) -> Result<Board> {
    let size = metadata.options.size.or(metadata.size);
    let bounds = match content {
        Content::Dense(board) if size.is_none_or(|size| size == board.size()) => return Ok(board),
        Content::Dense(ref board) => {
            metadata.anchor = Anchor::Box(board.size().width.into(), board.size().height.into());
            board.bounds()
        }
        Content::Sparse(ref tiles) => tiles.bounds(),
        Content::Tree(ref pattern) => pattern.bounds(),
    };
    let view = match size.or(metadata.options.default_size) {
        Some(size) => view_of_grid(metadata, bounds, size)?,
        None => {
            let frame = match metadata.anchor {
                Anchor::Box(width, height) if width > 0 && height > 0 => Some(Rect {
                    x: 0,
                    y: 0,
                    width,
                    height,
                }),
                _ => None,
            };
            frame
                .into_iter()
                .chain(bounds)
                .reduce(Rect::union)
                .unwrap_or(Rect::cell(0, 0))
        }
    };
    match content {
        Content::Dense(board) => board.crop(view),
        Content::Sparse(tiles) => tiles.into_board(view),
        Content::Tree(pattern) => pattern.crop(view),
    }
}

/// Returns the rectangle that becomes a board of `size`, in the content's own coordinates. Refuses
/// a pattern whose `bounds` would be cut off, unless its anchor and the options allow centring it.
fn view_of_grid(metadata: &mut Metadata, bounds: Option<Rect>, size: Size) -> Result<Rect> {
    let (x, y) = match metadata.anchor {
        Anchor::Box(width, height) => box_origin(width, height, size),
        Anchor::Exact | Anchor::Preferred => metadata.origin.unwrap_or((0, 0)),
    };
    let view = size.centred().shifted(-x, -y);
    let Some(bounds) = bounds.filter(|&bounds| !view.contains(bounds)) else {
        return Ok(view);
    };
    let Rect { width, height, .. } = bounds;
    if width.max(height) > Size::MAX_SIDE.into() {
        refuse!(
            "a pattern about 2^{:.0} cells wide does not fit the board of {size}",
            (width.max(height) as f64).log2()
        );
    }
    if width > view.width || height > view.height {
        refuse!(BoardTooSmall: "pattern {width} x {height} does not fit the {size} board");
    }
    if !matches!(metadata.anchor, Anchor::Preferred) || metadata.options.size.is_none() {
        let (column, row) = (bounds.x - view.x, bounds.y - view.y);
        refuse!(
            BoardTooSmall: "pattern {width} x {height} does not fit the {size} board where the file puts it, at column {column}, row {row}"
        );
    }
    metadata.remark(format!(
        "the pattern's own position is outside the {size} board, so it is centred"
    ));
    Ok(size
        .centred()
        .shifted(bounds.x + width / 2, bounds.y + height / 2))
}
