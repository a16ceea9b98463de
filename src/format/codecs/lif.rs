//! Reads and writes Life 1.05, which places blocks of drawn rows with `#P x y` lines, and Life
//! 1.06, which lists the coordinates of live cells. The two share a reader because their `#` lines
//! are alike. Xlife's commands that include or define patterns or rules are recorded as a loss.

use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::format::content::metadata::{Content, Metadata, NoteKind, labelled_notes};
use crate::format::content::{listing, rows};
use crate::format::io::text::{self, Text, has_only, trim, trim_start};
use crate::format::kind::Format;
use crate::format::notice::Loss;
use crate::format::syntax::line::Line;
use crate::plane::Tiles;
use crate::{LifeRule, Result, Rule, World};
use std::collections::BTreeMap;
use std::io::{self, Write};

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut tiles = Tiles::default();
    let (mut x, mut y) = (0, 0);
    let (mut blank_lines, mut in_block) = (0, false);
    let (mut signatures, mut has_cells) = (0u64, false);
    metadata.origin = Some((0, 0));
    while let Some((line, number)) = text.next_numbered_line()? {
        match trim_start(line) {
            [] => blank_lines += i128::from(in_block),
            line @ [b'#', ..] if matches!(Line::of(line), Line::Signature(_)) => {
                signatures += 1;
                if signatures > 1 && has_cells {
                    metadata.lose(Loss::OtherPattern { line: number });
                    break;
                }
            }
            line if is_xlife_command(line) => metadata.lose(Loss::XlifeCommand {
                line: number,
                command: text::decode(&line[..2]),
            }),
            [b'#', b'P' | b'p', rest @ ..]
                if !rest.first().is_some_and(u8::is_ascii_alphabetic) =>
            {
                (x, y) = if trim(rest).is_empty() {
                    (0, 0)
                } else {
                    text::position(rest)?
                };
                (blank_lines, in_block) = (0, false);
            }
            line if let Some(rule) = text::rule_comment(line) => metadata.set_rule(rule, number)?,
            // A bare #N stands for the normal rule.
            [b'#', b'N' | b'n', name @ ..] if !trim(name).is_empty() => {
                metadata.add_note(NoteKind::Name, name)?
            }
            [b'#', b'N' | b'n', ..] => {}
            [b'#', b'D' | b'd' | b'C' | b'c', comment @ ..] | [b'#', comment @ ..] => {
                metadata.add_labelled_note(comment)?
            }
            title if signatures == 0 && !has_cells && Line::of(title).is_text() => {
                metadata.skip_title(title)?
            }
            pair if metadata.format == Some(Format::Life106) => {
                let (x, y) = text::position(pair)?;
                tiles.or_word(x, y, 1)?;
                has_cells = true;
            }
            cells => {
                let is_alive = |byte: u8| matches!(byte, b'*' | b'O' | b'o');
                if let Some(&byte) = trim(cells)
                    .iter()
                    .find(|&&byte| !is_alive(byte) && byte != b'.')
                {
                    return Err(text::unexpected(byte, "* (alive) or . (dead)"));
                }
                y += std::mem::take(&mut blank_lines);
                cells
                    .chunks(64)
                    .zip((x..).step_by(64))
                    .try_for_each(|(chunk, x)| tiles.or_word(x, y, rows::pack(chunk, is_alive)))?;
                (y, in_block, has_cells) = (y + 1, true, true);
            }
        }
    }
    Ok(Content::Sparse(tiles.into()))
}

/// Recognises `#I name x y`, which includes a pattern, `#B name`, which defines one, and `#U rule`.
pub(in crate::format) fn is_xlife_command(line: &[u8]) -> bool {
    let mut words = line
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    matches!(words.next(), Some(b"#I" | b"#B" | b"#U"))
        && words.next().is_some_and(|name| name != b"life")
        && words.all(|word| has_only(word, b"-0123456789"))
}

/// Writes Life 1.05. Blocks are at most 64 x 64 cells, which keeps lines within the format's 80
/// characters. They are gathered and written one band of 64 rows at a time.
pub(in crate::format) fn write_105(world: &World, out: &mut impl Write) -> io::Result<()> {
    listing::check_listable(&world.cells)?;
    write!(out, "#Life 1.05\n{}", labelled_notes(&world.notes, "#D "))?;
    match (world.rule, listing::grid_suffix(world)) {
        (Rule::CONWAY, grid) if grid.is_empty() => writeln!(out, "#N")?,
        (Rule::Life(rule), grid) => writeln!(
            out,
            "#R {}/{}{grid}",
            LifeRule::digits(rule.survival),
            LifeRule::digits(rule.birth)
        )?,
        (rule, grid) => writeln!(out, "#R {rule}{grid}")?,
    }
    let place = listing::place_on_plane(&world.cells);
    let (mut blocks, mut band) = (BTreeMap::<i128, [u64; 64]>::new(), 0);
    let mut write_band = |blocks: &mut BTreeMap<i128, [u64; 64]>, band: i128| {
        std::mem::take(blocks)
            .into_iter()
            .try_for_each(|(column, block)| {
                write_block(place.x + column * 64, place.y + band * 64, &block, out)
            })
    };
    listing::for_each_word(&world.cells, |x, y, word| {
        let (x, y) = (x - place.x, y - place.y);
        if y >> 6 != band {
            write_band(&mut blocks, std::mem::replace(&mut band, y >> 6))?;
        }
        for x in set_bits(word).map(|bit| x + i128::from(bit)) {
            blocks.entry(x >> 6).or_insert([0; 64])[(y & 63) as usize] |= 1 << (x & 63);
        }
        Ok(())
    })?;
    write_band(&mut blocks, band)
}

/// Writes a block whose top-left cell is at `x`, `y`, trimmed to its live cells.
fn write_block(x: i128, y: i128, block: &[u64; 64], out: &mut impl Write) -> io::Result<()> {
    let Some(bounds) = Rect::around_bits(0, 0, block) else {
        return Ok(());
    };
    writeln!(out, "#P {} {}", x + bounds.x, y + bounds.y)?;
    for row in block[bounds.y as usize..bounds.bottom() as usize]
        .iter()
        .map(|row| row >> bounds.x)
    {
        let cells: Vec<u8> = (0..=row.max(1).ilog2())
            .map(|bit| if row >> bit & 1 == 1 { b'*' } else { b'.' })
            .chain([b'\n'])
            .collect();
        out.write_all(&cells)?;
    }
    Ok(())
}

/// Writes Life 1.06, with a `#R` line only if `states_rule` asks for it.
pub(in crate::format) fn write_106(
    world: &World,
    states_rule: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    listing::check_listable(&world.cells)?;
    writeln!(out, "#Life 1.06")?;
    if states_rule {
        writeln!(out, "#R {}", listing::rule_with_grid(world))?;
    }
    listing::for_each_word(&world.cells, |x, y, word| {
        set_bits(word).try_for_each(|bit| writeln!(out, "{} {y}", x + i128::from(bit)))
    })
}
