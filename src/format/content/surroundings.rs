//! Handles the text that stands around a board, such as a title or the rest of a forum post.
//! Readers pass it the lines that they have no use for. Such text is skipped, but if it seems to
//! hold another pattern, a loss is recorded, and `placement` then refuses the file unless losses
//! are accepted.

use super::metadata::Metadata;
use crate::Result;
use crate::format::io::text::{Text, has_any, quote};
use crate::format::notice::Loss;
use crate::format::syntax::line::Line;
use crate::format::syntax::{apgcode, array};

impl Metadata {
    /// Skips a line that the reader has no use for, and records a loss if it belongs to another
    /// pattern.
    pub fn skip_line(&mut self, line: &[u8], number: u64) -> Result<()> {
        let is_script = self.script.is_open;
        self.scan_text(line)?;
        let kind = Line::of(line);
        let other_pattern = match kind {
            Line::Blank => return Ok(()),
            Line::Header => Some(number),
            _ if is_script || kind.is_blank_or_comment() => None,
            Line::Runs => line
                .iter()
                .any(|&byte| byte == b'$' || byte.is_ascii_digit())
                .then_some(number),
            _ if apgcode::is_code(line) || array::find_board(line).is_some() => Some(number),
            // It takes two such lines in a row, because one alone is more often an ornament or a
            // year.
            Line::Cells | Line::Numbers if could_be_row(line) => self
                .last_skipped_row
                .replace(number)
                .filter(|above| above + 1 == number),
            _ => None,
        };
        self.note_extra("other text");
        if let Some(line) = other_pattern {
            self.lose(Loss::OtherPattern { line });
        }
        Ok(())
    }

    /// Skips a line above a board whose format does not mark where it starts. The line gets a
    /// notice unless the file already has one.
    pub fn skip_title(&mut self, line: &[u8]) -> Result<()> {
        if self.notices.is_empty() {
            self.remark(format!(
                "skipped the text above the board, from {}",
                quote(line.trim_ascii())
            ));
        }
        self.note_extra("a title");
        self.scan_text(line)
    }

    /// Skips the rest of a file whose board has no mark to say where it ends. `first` is the line
    /// that has just been taken from `text`.
    pub fn skip_afterword(&mut self, first: &[u8], text: &mut Text<'_>) -> Result<()> {
        self.remark(format!(
            "line {}: skipped the text below the board, from {}",
            text.line(),
            quote(first.trim_ascii())
        ));
        self.skip_line(first, text.line())?;
        while let Some((line, number)) = text.next_numbered_line()? {
            self.skip_line(line, number)?;
        }
        Ok(())
    }
}

/// Returns whether a line has a symbol that can be a live cell, and no digit above 1.
fn could_be_row(line: &[u8]) -> bool {
    line.iter()
        .any(|byte| b"*oOxX1#".contains(byte) || !byte.is_ascii())
        && !has_any(line, b"23456789")
}
