//! Reads and writes Golly's macrocell format, which is a quadtree with one node on each line,
//! children first. Nodes are numbered from 1 in file order, 0 is an empty node, and the last node
//! is the root. A node of level n is a square of 2^n cells on a side.
//!
//! In memory, the nodes of a tree live in a `Forest`, whose leaves are 16 x 16 cells. A pattern has
//! one tree, called a plane, for its live cells, and one for each bit of its dying cells' ages.

use crate::board::bits::BitGrid;
use crate::board::{Board, State};
use crate::error::refuse;
use crate::format::content::listing::rule_with_grid;
use crate::format::content::metadata::{Content, Metadata, NoteKind, lettered_notes};
use crate::format::io::text::{self, Text, after, is_space, parse_number, quote, trim, trim_start};
use crate::format::notice::Loss;
use crate::format::syntax::line::Line;
use crate::plane::forest::{Forest, Id, LEAF_LEVEL};
use crate::plane::{MAX_LEVEL, Pattern, Square};
use crate::{Cells, Result, World, memory};
use rustc_hash::FxHashMap;
use std::io::{self, Write};

/// A square of up to 8 x 8 cells, with a byte for each row. The file's leaves are 8 x 8, which is
/// half the side of the forest's.
type SmallSquare = u64;

/// A node that has been read from the file.
#[derive(Clone, Copy)]
struct Entry {
    level: u32,
    /// The node's cells, if its level is below the forest's leaf level.
    small: SmallSquare,
    /// The node's id in the forest, if its level is the forest's leaf level or above.
    id: Id,
    /// Whether a later node has this one as a child. In a complete file, only the root has no
    /// parent.
    is_used: bool,
}

/// The tree of the live cells, or of one bit of the ages, while it is being read.
#[derive(Default)]
struct Plane {
    forest: Forest,
    /// The nodes in file order, so that node n is at index n - 1.
    entries: Vec<Entry>,
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut planes = vec![Plane::default()];
    let mut has_started = false;
    metadata.origin = Some((0, 0));
    while let Some((line, number)) = text.next_numbered_line()? {
        match trim_start(line) {
            [] => {}
            line if after(line, "[M2]").is_some() && !planes[0].entries.is_empty() => {
                metadata.lose(Loss::OtherPattern { line: number });
                break;
            }
            line if after(line, "[M2]").is_some() => has_started = true,
            line if after(line, "#FRAME").is_some() => {
                refuse!("a macrocell timeline holds many generations; save one of them from Golly")
            }
            line if let Some(rule) = text::rule_comment(line) => metadata.set_rule(rule, number)?,
            [b'#', b'G' | b'g', b' ' | b'\t', generation @ ..] => {
                metadata.set_generation(generation)?
            }
            [b'#', comment @ ..] => match comment.first().copied().and_then(NoteKind::of_letter) {
                Some(kind) => metadata.add_note(kind, &comment[1..])?,
                None => metadata.add_note(NoteKind::Comment, comment)?,
            },
            title
                if !has_started
                    && metadata.options.format.is_none()
                    && Line::of(title).is_text() =>
            {
                metadata.skip_title(title)?;
            }
            line => {
                if planes[0].entries.is_empty() {
                    planes.resize_with(1 + metadata.states.age_planes(), Plane::default);
                }
                if metadata.marking.is_some() && has_state_6(line) {
                    metadata.lose(Loss::BoundaryCells);
                }
                for (index, Plane { forest, entries }) in planes.iter_mut().enumerate() {
                    let entry = match line {
                        [b'0'..=b'9', ..] => read_node(line, entries, forest, |state| {
                            bit_of(state, index, metadata)
                        })?,
                        _ => Entry {
                            level: 3,
                            small: if index == 0 {
                                read_leaf(trim(line))?
                            } else {
                                0
                            },
                            id: Id::EMPTY,
                            is_used: false,
                        },
                    };
                    entries.push(entry);
                }
            }
        }
        let squares = planes[0].entries.len();
        if squares % (1 << 20) == 1 << 19 {
            memory::require(
                (planes.len() * squares * Forest::BYTES_PER_SQUARE) as u128,
                "the pattern",
            )?;
        }
    }
    if planes[0]
        .entries
        .iter()
        .rev()
        .skip(1)
        .any(|entry| !entry.is_used)
    {
        metadata.lose(Loss::MissingNodes);
    }
    let mut patterns = planes
        .into_iter()
        .map(into_pattern)
        .collect::<Result<Vec<_>>>()?;
    Ok(Content::Tree(patterns.remove(0).with_ages(patterns)))
}

/// Returns whether a line is a node of level 1, whose children are states, with a cell in state 6.
fn has_state_6(line: &[u8]) -> bool {
    let mut fields = line.split(|&byte| is_space(byte));
    fields.next() == Some(b"1") && fields.any(|field| field == b"6")
}

/// Returns the bit that a cell in `state` has in the plane with this index. Plane 0 holds the live
/// cells, and the others hold the bits of the age, lowest first.
fn bit_of(state: u32, plane: usize, metadata: &Metadata) -> Result<bool> {
    if metadata.marking.is_some() {
        return Ok(plane == 0 && state % 2 == 1);
    }
    match (metadata.states.count(), plane) {
        (2, _) if state > 1 => refuse!("state {state} in a two-state pattern"),
        (count, _) if state >= count => {
            refuse!(
                "a cell is in state {state}, and the rule's last state is {}",
                count - 1
            )
        }
        (_, 0) => Ok(state == 1),
        _ => Ok(State::numbered(state as u8).age() >> (plane - 1) & 1 == 1),
    }
}

/// Returns the pattern whose root is the plane's last node. A root that is smaller than the
/// smallest tree is converted by way of a board.
fn into_pattern(
    Plane {
        mut forest,
        entries,
    }: Plane,
) -> Result<Pattern> {
    let Some(&Entry {
        level, small, id, ..
    }) = entries.last()
    else {
        return Ok(Pattern::default());
    };
    let root = Square::root(id, level);
    if level >= Square::EMPTY_ROOT.level {
        let root = root.trimmed(&mut forest);
        return Ok(Pattern::of_tree(forest, root));
    }
    let board = if level < LEAF_LEVEL {
        let mut alive = BitGrid::new(root.rect().size()?)?;
        for (y, row) in (0..).zip(small.to_le_bytes()) {
            alive.or_word(0, y, row.into());
        }
        Board::from_planes(alive, None)
    } else {
        Pattern::of_tree(forest, root).crop(root.rect())?
    };
    Pattern::from_board(&board, root.x, root.y)
}

/// Parses a leaf of 8 x 8 cells, such as `.*$..*$***$`.
fn read_leaf(line: &[u8]) -> Result<SmallSquare> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for &byte in line {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x >= 8 || y >= 8 => refuse!("a macrocell leaf is larger than 8 x 8"),
            b'.' | b'*' => (cells, x) = (cells | u64::from(byte == b'*') << (y * 8 + x), x + 1),
            _ => return Err(text::unexpected(byte, "., * or $ in a macrocell leaf")),
        }
    }
    Ok(cells)
}

/// Parses a line `level nw ne sw se`, and marks its children as used. At level 1 the children are
/// states, which `bit_of` turns into this plane's bits.
fn read_node(
    line: &[u8],
    entries: &mut [Entry],
    forest: &mut Forest,
    bit_of: impl Fn(u32) -> Result<bool>,
) -> Result<Entry> {
    let fields = line
        .split(|&byte| is_space(byte))
        .filter(|field| !field.is_empty());
    let numbers: Option<Vec<u32>> = fields.take(6).map(parse_number).collect();
    let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        refuse!(
            "a macrocell node is a level and four children, not {}",
            quote(line)
        );
    };
    if !(1..=MAX_LEVEL).contains(&level) {
        refuse!(
            "a macrocell node of level {level} is outside the coordinate range; levels run from 1 to {MAX_LEVEL}"
        );
    }
    let empty = Entry {
        level: level - 1,
        small: 0,
        id: Id::EMPTY,
        is_used: false,
    };
    let mut child = |number: u32| match entries.get_mut((number as usize).wrapping_sub(1)) {
        _ if number == 0 => Ok(empty),
        _ if level == 1 => Ok(Entry {
            small: bit_of(number)?.into(),
            ..empty
        }),
        Some(entry) if entry.level == level - 1 => {
            entry.is_used = true;
            Ok(*entry)
        }
        Some(entry) => {
            refuse!(
                "macrocell node {number} has level {}, so it cannot be a child at level {level}",
                entry.level
            )
        }
        None => refuse!("macrocell node {number} used before it is defined"),
    };
    let children = [child(nw)?, child(ne)?, child(sw)?, child(se)?];
    let mut entry = Entry { level, ..empty };
    if level < LEAF_LEVEL {
        let half = 1 << (level - 1);
        entry.small = children
            .iter()
            .zip([0, half, 8 * half, 9 * half])
            .map(|(child, shift)| child.small << shift)
            .sum();
    } else if level == LEAF_LEVEL {
        let row = |y: usize| {
            u16::from_le_bytes(
                [0, 1].map(|side| children[y / 8 * 2 + side].small.to_le_bytes()[y % 8]),
            )
        };
        entry.id = forest.add_leaf(std::array::from_fn(row));
    } else {
        entry.id = forest.join(children.map(|child| child.id));
    }
    Ok(entry)
}

pub(in crate::format) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let converted;
    let pattern = match &world.cells {
        Cells::Unbounded(pattern) => pattern,
        Cells::Finite(board) => {
            let place = board.size().centred();
            converted = Pattern::from_board(board, place.x, place.y)?;
            &converted
        }
    };
    writeln!(out, "[M2] (soupglass)\n#R {}", rule_with_grid(world))?;
    if world.generation > 0 {
        writeln!(out, "#G {}", world.generation)?;
    }
    write!(out, "{}", lettered_notes(&world.notes))?;
    if world.rule.last_age() > 0 {
        return StateWriter::write(pattern, out);
    }
    let mut writer = Writer {
        out,
        forest: &pattern.forest,
        nodes: FxHashMap::default(),
        smalls: FxHashMap::default(),
    };
    writer.node(pattern.root.id, pattern.root.level).map(drop)
}

/// A writer of a two-state tree, which writes each distinct square once and remembers its node
/// number.
struct Writer<'a, W> {
    out: &'a mut W,
    forest: &'a Forest,
    nodes: FxHashMap<Id, usize>,
    smalls: FxHashMap<SmallSquare, usize>,
}

impl<W: Write> Writer<'_, W> {
    fn next_number(&self) -> usize {
        self.nodes.len() + self.smalls.len() + 1
    }

    /// Writes a square after its children, unless it is empty or has been written, and returns its
    /// number.
    fn node(&mut self, id: Id, level: u32) -> io::Result<usize> {
        if id == Id::EMPTY || self.nodes.contains_key(&id) {
            return Ok(self.nodes.get(&id).copied().unwrap_or(0));
        }
        let mut children = [0; 4];
        for (corner, child) in children.iter_mut().enumerate() {
            *child = if level == LEAF_LEVEL {
                let rows = &self.forest.leaf(id)[corner / 2 * 8..];
                self.small(SmallSquare::from_le_bytes(std::array::from_fn(|y| {
                    rows[y].to_le_bytes()[corner % 2]
                })))?
            } else {
                self.node(self.forest.children(id)[corner], level - 1)?
            };
        }
        let ([nw, ne, sw, se], number) = (children, self.next_number());
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        Ok(*self.nodes.entry(id).or_insert(number))
    }

    /// Writes a leaf of 8 x 8 cells, unless it is empty or has been written, and returns its
    /// number.
    fn small(&mut self, cells: SmallSquare) -> io::Result<usize> {
        if cells == 0 || self.smalls.contains_key(&cells) {
            return Ok(self.smalls.get(&cells).copied().unwrap_or(0));
        }
        let mut line = Vec::with_capacity(73);
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            line.extend(
                (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }),
            );
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        let number = self.next_number();
        Ok(*self.smalls.entry(cells).or_insert(number))
    }
}

/// A writer of a pattern under a rule with dying states. Golly requires such a tree to go down to
/// nodes of level 1, whose children are the states of four cells.
struct StateWriter<'a, W> {
    out: &'a mut W,
    /// The forests of the live cells and of each bit of the ages.
    forests: Vec<Forest>,
    /// The number of each node that has been written, keyed by its level and children.
    lines: FxHashMap<[usize; 5], usize>,
    /// The node number of each square that has been written, keyed by its ids in the forests.
    squares: FxHashMap<Vec<Id>, usize>,
}

impl<W: Write> StateWriter<'_, W> {
    /// Expands the trees of all planes to the same level, and writes them as one tree of states.
    fn write(pattern: &Pattern, out: &mut W) -> io::Result<()> {
        let level = pattern
            .planes()
            .map(|plane| plane.root.level)
            .fold(0, u32::max);
        let (mut forests, mut roots) = (Vec::new(), Vec::new());
        for plane in pattern.planes() {
            let (mut forest, mut root) = (plane.forest.clone(), plane.root);
            while root.level < level {
                root = root.expanded(&mut forest)?;
            }
            forests.push(forest);
            roots.push(root.id);
        }
        StateWriter {
            out,
            forests,
            lines: FxHashMap::default(),
            squares: FxHashMap::default(),
        }
        .square(roots, level)
        .map(drop)
    }

    /// Writes the square that has these ids in the forests, if need be, and returns its number.
    fn square(&mut self, ids: Vec<Id>, level: u32) -> io::Result<usize> {
        if ids.iter().all(|&id| id == Id::EMPTY) || self.squares.contains_key(&ids) {
            return Ok(self.squares.get(&ids).copied().unwrap_or(0));
        }
        let number = if level == LEAF_LEVEL {
            self.part_of_leaf(&ids, level, [0, 0])?
        } else {
            self.line(level, |writer, corner| {
                let quarter = writer
                    .forests
                    .iter()
                    .zip(&ids)
                    .map(|(forest, &id)| forest.children(id)[corner]);
                writer.square(quarter.collect(), level - 1)
            })?
        };
        Ok(*self.squares.entry(ids).or_insert(number))
    }

    /// Writes the square at `x`, `y` within a leaf, if need be, and returns its number. At level 0,
    /// that number is the state of a cell.
    fn part_of_leaf(&mut self, ids: &[Id], level: u32, [x, y]: [usize; 2]) -> io::Result<usize> {
        if level > 0 {
            let at = |corner: usize| {
                [
                    x + ((corner % 2) << (level - 1)),
                    y + ((corner / 2) << (level - 1)),
                ]
            };
            return self.line(level, |writer, corner| {
                writer.part_of_leaf(ids, level - 1, at(corner))
            });
        }
        let planes = self.forests.iter().zip(ids).rev();
        let bits = planes.fold(0, |bits, (forest, &id)| {
            bits << 1 | usize::from(forest.leaf(id)[y] >> x & 1)
        });
        Ok(if bits > 1 { bits / 2 + 1 } else { bits })
    }

    /// Writes a node after its children, unless it is empty or has been written, and returns its
    /// number. `child` writes the quarter with a given index and returns that quarter's number.
    fn line(
        &mut self,
        level: u32,
        mut child: impl FnMut(&mut Self, usize) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let line @ [_, nw, ne, sw, se] = [
            level as usize,
            child(self, 0)?,
            child(self, 1)?,
            child(self, 2)?,
            child(self, 3)?,
        ];
        if line[1..] == [0; 4] || self.lines.contains_key(&line) {
            return Ok(self.lines.get(&line).copied().unwrap_or(0));
        }
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        let number = self.lines.len() + 1;
        Ok(*self.lines.entry(line).or_insert(number))
    }
}
