//! Run-length encoding, with Golly's `#CXRLE` line and grids.

use super::metadata::{Anchor, Content, Metadata, NoteKind, lettered_notes};
use super::text::{self, MAX_COORDINATE, Text, after, is_space, quote, trim, trim_start};
use crate::board::bits::low_bits;
use crate::error::refuse;
use crate::plane::Tiles;
use crate::{Result, World};
use std::io::{self, Write};

/// A line without the quoting that forums and mail put in front of it.
pub(super) fn unquoted(mut line: &[u8]) -> &[u8] {
    loop {
        line = trim_start(line);
        match [">", "[code]", "`", "Code: Select all"].iter().find_map(|quoting| after(line, quoting)) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

/// What follows `key =`.
fn value_of<'a>(line: &'a [u8], key: &str) -> Option<&'a [u8]> {
    after(trim_start(after(line, key)?), "=").map(trim_start)
}

/// The line from its `x = 3, y = 3` on, whatever words or markup stand before that.
fn header_in(line: &[u8]) -> Option<&[u8]> {
    let starts_header = |rest: &&[u8]| {
        [("x", "y"), ("y", "x")].iter().any(|(first, second)| {
            let value = value_of(rest, first).filter(|value| matches!(value, [b'0'..=b'9' | b'-', ..]));
            value.is_some_and(|value| value_of(split_number(value).1, second).is_some())
        })
    };
    (0..line.len().min(200)).map(|start| &line[start..]).find(starts_header)
}

pub(super) fn is_header(line: &[u8]) -> bool {
    !unquoted(line).starts_with(b"#") && memchr::memchr(b'=', line).is_some() && header_in(line).is_some()
}

/// Whether a line can only be runs of cells.
pub(super) fn is_body(line: &[u8]) -> bool {
    let line = unquoted(line);
    let body = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let is_marked = body.len() < line.len() || body.contains(&b'$');
    let has_cells = body.iter().any(|byte| b"boBOA".contains(byte));
    let is_word = matches!(body, [b'A'..=b'Z', b'a'..=b'z', ..]) && body.iter().all(u8::is_ascii_alphabetic);
    is_marked
        && has_cells
        && !is_word
        && body.iter().all(|&byte| is_space(byte) || b"0123456789$.*boxyzBOXYZACDEF".contains(&byte))
}

/// The number at the start, and what follows it and its separator.
fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let (number, rest) = text.split_at(text.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count());
    (number, &rest[rest.iter().take_while(|&&byte| is_space(byte) || byte == b',' || byte == b';').count()..])
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let has_header = text.head().split(|&byte| byte == b'\n').any(is_header);
    let has_marked_body = text.head().split(|&byte| byte == b'\n').any(is_body);
    let mut body = Body { live_cells_left: metadata.options.max_live_cells, ..Body::default() };
    let (mut header, mut has_body) = (None, false);
    while let Some(start) = text.peek_line()?.map(unquoted) {
        let is_comment = start.starts_with(b"#");
        let is_first_header = !has_body && header.is_none() && is_header(start);
        let is_prose = !has_body && header.is_none() && (has_header || has_marked_body && is_prose(start));
        let states_rule = !has_body && !is_comment && text::stated_rule(start).is_some();
        if is_comment || is_first_header || is_prose || states_rule || body.is_finished {
            let line = unquoted(text.next_line()?.unwrap_or_default()).to_vec();
            if is_first_header {
                let from_header = header_in(&line).unwrap_or(&line);
                if let Some(rule) = text::stated_rule(&line[..line.len() - from_header.len()]) {
                    metadata.set_rule(rule, text.line())?;
                }
                let (size, rest) = read_header(from_header, text.line(), metadata)?;
                (header, body.odd_states_live) = (Some(size), metadata.is_life_history);
                body.feed(rest)?;
            } else if is_comment && (!body.is_finished || after(&line, "#C ").is_some()) {
                read_comment(&line, text.line(), metadata)?;
            } else if let Some(rule) = text::stated_rule(&line)
                .filter(|_| states_rule && (header.is_some() || !has_header || after(&line, "rule").is_some()))
            {
                metadata.set_rule(rule, text.line())?;
            }
            continue;
        }
        has_body |= !start.is_empty();
        body.odd_states_live = metadata.is_life_history;
        let mut is_line_start = true;
        while let Some(piece) = text.next_piece()? {
            body.feed(if std::mem::take(&mut is_line_start) { unquoted(piece) } else { piece })?;
            if piece.ends_with(b"\n") {
                break;
            }
        }
    }
    if header.is_none() && !has_body {
        refuse!("the file has no pattern, only comments");
    }
    let (tiles, extent) = body.finish()?;
    if !matches!(metadata.anchor, Anchor::Exact) {
        let (width, height) = header.unwrap_or(extent);
        metadata.anchor = Anchor::Box(width, height);
    }
    Ok(Content::Sparse(tiles))
}

/// Whether a line above a body that has no header is words, not the start of that body.
fn is_prose(line: &[u8]) -> bool {
    let is_foreign = |byte: &u8| !is_space(*byte) && !b"0123456789.*boxyzBOXYZACDEF".contains(byte);
    let has_words = line.windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic) && run.iter().any(is_foreign));
    let is_short_word = !line.iter().any(u8::is_ascii_digit)
        && (line.iter().any(is_foreign) || matches!(line, [b'A'..=b'Z', b'a'..=b'z', ..]));
    (has_words || is_short_word) && !is_body(line) && !line.contains(&b'$')
}

/// Returns the size, and the start of the body where a paste has joined it to this line.
fn read_header<'a>(mut line: &'a [u8], number: u64, metadata: &mut Metadata<'_>) -> Result<((i128, i128), &'a [u8])> {
    metadata.header_line = number;
    let mut size = [0; 2];
    while let Some((axis, value)) =
        ["x", "y"].iter().enumerate().find_map(|(axis, key)| Some((axis, value_of(line, key)?)))
    {
        let (digits, rest) = split_number(value);
        let Some(side) = text::decode(digits).parse().ok().filter(|side| (0..=2 * MAX_COORDINATE).contains(side))
        else {
            refuse!("the header's size {} is not a whole number in the coordinate range", quote(digits));
        };
        (size[axis], line) = (side, rest);
    }
    if let Some(value) = value_of(line, "rule").or_else(|| value_of(line, "rules")) {
        let first_word = value.split(|&byte| is_space(byte)).next().unwrap_or(value);
        let has_body = value[first_word.len()..].iter().any(|byte| b"$!".contains(byte));
        let (rule, rest) = if has_body { value.split_at(first_word.len()) } else { (trim(value), &[][..]) };
        metadata.set_rule(rule, number)?;
        line = rest;
    }
    Ok((size.into(), line))
}

fn read_comment(line: &[u8], number: u64, metadata: &mut Metadata<'_>) -> Result<()> {
    if let Some(fields) = after(line, "#CXRLE") {
        let fields = text::decode(fields).replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for field in fields.split_whitespace().map(str::as_bytes) {
            if let Some(position) = value_of(field, "Pos") {
                (metadata.origin, metadata.anchor) = (Some(text::position(position)?), Anchor::Exact);
            } else if let Some(generation) = value_of(field, "Gen") {
                metadata.set_generation(generation)?;
            }
        }
        return Ok(());
    }
    let (letter, rest) = (line.get(1).copied().unwrap_or(b'C'), line.get(2..).unwrap_or_default());
    let is_tag = rest.first().is_none_or(|&byte| is_space(byte));
    match (letter.to_ascii_uppercase(), text::number_pair(rest), text::rule_comment(line)) {
        (b'P' | b'R', Some(position), _) => metadata.origin = metadata.origin.or(Some(text::check_position(position)?)),
        (_, _, Some(rule)) => metadata.set_rule(rule, number)?,
        _ => match NoteKind::of_letter(letter).filter(|_| is_tag || letter == b'C') {
            Some(kind) => metadata.add_note(kind, rest)?,
            None => metadata.add_note(NoteKind::Comment, &line[1..])?,
        },
    }
    Ok(())
}

/// Decodes runs a word at a time.
#[derive(Default)]
struct Body {
    tiles: Tiles,
    /// The cells from column `x` on that are not yet in `tiles`, and how many there are.
    word: u64,
    filled: u64,
    x: i128,
    y: i128,
    width: i128,
    count: Option<i128>,
    /// How many more the long runs may hold, if that is limited.
    live_cells_left: Option<i128>,
    odd_states_live: bool,
    is_finished: bool,
}

impl Body {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !self.is_finished {
            if self.count.is_none() {
                bytes = self.short_runs(bytes)?;
            }
            let Some((&byte, rest)) = bytes.split_first() else { break };
            self.take(byte)?;
            bytes = rest;
        }
        Ok(())
    }

    /// Takes `b` and `o` with counts of one digit, which is nearly all of a soup. Whether a count
    /// comes next is a coin toss there, so this avoids branching on it.
    fn short_runs<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (mut word, mut filled, mut at) = (self.word, self.filled, 0);
        while let Some(&[first, second]) = bytes[at..].first_chunk() {
            let is_counted = first.wrapping_sub(b'1') < 9;
            let (length, tag) =
                std::hint::select_unpredictable(is_counted, (u64::from(first & 15), second), (1, first));
            // `b` and `o` differ in their lowest bit, which tells which of them this has to be.
            let is_alive = tag & 1;
            if tag != b'b' + is_alive * (b'o' - b'b') {
                break;
            }
            let run = ((1u64 << length) - 1) * u64::from(is_alive);
            word |= run << filled;
            filled += length;
            if filled >= 64 {
                self.tiles.or_word(self.x, self.y, word)?;
                self.x += 64;
                filled -= 64;
                word = run >> (length - filled);
            }
            at += 1 + usize::from(is_counted);
        }
        (self.word, self.filled) = (word, filled);
        Ok(&bytes[at..])
    }

    fn take(&mut self, byte: u8) -> Result<()> {
        match byte.to_ascii_lowercase() {
            digit @ b'0'..=b'9' => {
                let count = self.count.unwrap_or(0) * 10 + i128::from(digit - b'0');
                self.count = Some(
                    text::check_position((count / 2, 0))
                        .map(|_| count)
                        .or_else(|_| refuse!("a run is longer than the coordinate range"))?,
                );
            }
            b'b' | b'.' => self.run(false)?,
            b'o' | b'a' | b'*' | b'x' | b'y' | b'z' => self.run(true)?,
            state @ b'c'..=b'f' if self.odd_states_live => self.run(state % 2 == 1)?,
            b'$' => {
                let rows = self.take_count()?;
                self.flush()?;
                (self.x, self.y) = (0, self.y + rows);
            }
            b'!' => self.is_finished = true,
            _ if is_space(byte) => {}
            _ => return Err(text::unexpected(byte, "a count, b, o, $ or the closing ! of a two-state pattern")),
        }
        Ok(())
    }

    fn take_count(&mut self) -> Result<i128> {
        match self.count.take().unwrap_or(1) {
            0 => refuse!("a run has a count of 0"),
            count if self.x.max(self.y) + count > 2 * MAX_COORDINATE => {
                refuse!("the pattern is larger than the coordinate range")
            }
            count => Ok(count),
        }
    }

    fn run(&mut self, is_alive: bool) -> Result<()> {
        let length = self.take_count()?;
        if length < i128::from(64 - self.filled) {
            self.word |= if is_alive { low_bits(length as i64) << self.filled } else { 0 };
            self.filled += length as u64;
            return Ok(());
        }
        self.flush()?;
        if is_alive {
            if let Some(left) = &mut self.live_cells_left {
                *left -= length;
                if *left < 0 {
                    refuse!("the pattern has too many cells; open it as a file");
                }
            }
            self.tiles.add_run(self.x, self.y, length)?;
        }
        self.x += length;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.tiles.or_word(self.x, self.y, std::mem::take(&mut self.word))?;
        self.x += i128::from(std::mem::take(&mut self.filled));
        self.width = self.width.max(self.x);
        Ok(())
    }

    /// The cells, and the width and height that the runs span.
    fn finish(mut self) -> Result<(Tiles, (i128, i128))> {
        if let Some(count) = self.count.filter(|_| !self.is_finished) {
            refuse!("the pattern ends in the middle of a run, after the count {count}; the file looks truncated");
        }
        self.flush()?;
        Ok((self.tiles, (self.width, self.y + i128::from(self.x > 0))))
    }
}

pub(super) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    super::check_listable(&world.cells)?;
    let place = super::place_on_plane(&world.cells);
    let is_nothing = world.cells.board().is_none() && world.cells.population()? == 0;
    let (width, height) = if is_nothing { (0, 0) } else { (place.width, place.height) };
    // Golly looks for this line before any comment.
    let generation = if world.generation > 0 { format!(" Gen={}", world.generation) } else { String::new() };
    writeln!(out, "#CXRLE Pos={},{}{generation}", place.x, place.y)?;
    writeln!(
        out,
        "{}x = {width}, y = {height}, rule = {}",
        lettered_notes(&world.notes),
        super::rule_with_grid(world)
    )?;

    let mut runs = Runs { out, line: Vec::new() };
    // The run of live cells that is not yet written ends at `x` in row `y`.
    let (mut x, mut y, mut alive) = (place.x, place.y, 0);
    super::for_each_word(&world.cells, |mut left, row, mut word| {
        if row != y {
            runs.put(std::mem::take(&mut alive), b'o')?;
            runs.put(row - y, b'$')?;
            (x, y) = (place.x, row);
        }
        while word != 0 {
            let (gap, length) = (word.trailing_zeros(), (word >> word.trailing_zeros()).trailing_ones());
            left += i128::from(gap);
            if left != x {
                runs.put(std::mem::take(&mut alive), b'o')?;
                runs.put(left - x, b'b')?;
            }
            (alive, left) = (alive + i128::from(length), left + i128::from(length));
            (x, word) = (left, word.unbounded_shr(gap + length));
        }
        Ok(())
    })?;
    runs.put(alive, b'o')?;
    runs.put(1, b'!')?;
    runs.end_line(runs.line.len())
}

/// Writes runs in lines of at most 70 characters.
struct Runs<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
}

impl<W: Write> Runs<'_, W> {
    #[inline]
    fn put(&mut self, count: i128, tag: u8) -> io::Result<()> {
        let before = self.line.len();
        match count {
            0 => {}
            1..=9 => {
                self.line.extend([if count == 1 { tag } else { b'0' + count as u8 }, tag]);
                self.line.truncate(before + 1 + usize::from(count > 1));
            }
            _ => write!(self.line, "{count}{}", char::from(tag))?,
        }
        if self.line.len() > 70 { self.end_line(before) } else { Ok(()) }
    }

    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
