//! What a file holds beyond the board that is read from it. None of it is dropped without a word.

use crate::Result;
use crate::format::codecs::{apgcode, array};
use crate::format::io::text::{Text, is_space, quote};
use crate::format::syntax::line::Line;

/// The commands by which a LifeViewer script changes cells.
const EDITING_COMMANDS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];

#[derive(Default)]
pub(in crate::format) struct Omissions {
    /// The line on which the first of any other patterns starts.
    other_pattern: Option<u64>,
    /// The last line passed over that could be a row of a board.
    last_row: Option<u64>,
    /// The starts of the texts around a board that has no marks to say where it begins and ends.
    title: Option<String>,
    afterword: Option<String>,
    is_in_script: bool,
    editing_command: Option<&'static str>,
    /// In a History or Super form.
    pub has_state_6: bool,
    /// Source code or other keys, around an array.
    pub has_code: bool,
}

impl Omissions {
    /// Looks at a line that the reader has no use for.
    pub fn pass_over(&mut self, line: &[u8], number: u64) {
        let is_script = self.is_in_script;
        self.look_for_script(line);
        match Line::of(line) {
            Line::Header => self.note_other_pattern(number),
            _ if is_script => {}
            Line::Runs if line.iter().any(|&byte| byte == b'$' || byte.is_ascii_digit()) => {
                self.note_other_pattern(number)
            }
            Line::HashComment | Line::BangComment => {}
            _ if apgcode::is_code(line) || array::is_board_in(line) => self.note_other_pattern(number),
            // One such line alone is more often an ornament or a year.
            Line::Cells | Line::Numbers if line.iter().any(|byte| b"*oOxX1".contains(byte)) && is_plain_row(line) => {
                if let Some(above) = self.last_row.replace(number).filter(|above| above + 1 == number) {
                    self.note_other_pattern(above);
                }
            }
            _ => {}
        }
    }

    pub fn note_other_pattern(&mut self, number: u64) {
        self.other_pattern.get_or_insert(number);
    }

    pub fn note_title(&mut self, line: &[u8]) {
        self.look_for_script(line);
        self.title.get_or_insert_with(|| quote(line.trim_ascii()));
    }

    /// Passes over the rest of the file, of which `first` has been taken.
    pub fn skip_afterword(&mut self, first: &[u8], text: &mut Text<'_>) -> Result<()> {
        self.afterword =
            Some(format!("line {}: skipped the text below the board, from {}", text.line(), quote(first.trim_ascii())));
        self.pass_over(first, text.line());
        while let Some((line, number)) = text.next_numbered_line()? {
            self.pass_over(line, number);
        }
        Ok(())
    }

    /// A script stands between `[[` and `]]`, and may run over many lines.
    pub fn look_for_script(&mut self, text: &[u8]) {
        // What stands in quotes is a caption.
        let unquoted = text.split(|&byte| byte == b'"').step_by(2);
        for word in unquoted.flat_map(|part| part.split(|&byte| is_space(byte))) {
            match word {
                b"[[" => self.is_in_script = true,
                _ if word.windows(2).any(|pair| pair == b"]]") => self.is_in_script = false,
                _ if self.is_in_script && self.editing_command.is_none() => {
                    self.editing_command =
                        EDITING_COMMANDS.into_iter().find(|command| word.eq_ignore_ascii_case(command.as_bytes()));
                }
                _ => {}
            }
        }
    }

    /// Whether saving the board over its file would lose more than a title.
    pub fn are_weighty(&self) -> bool {
        self.other_pattern.is_some() || self.afterword.is_some() || self.has_code
    }

    pub fn into_notices(self) -> impl Iterator<Item = String> {
        let title = self.title.map(|title| format!("skipped the text above the board, from {title}"));
        let other_pattern =
            self.other_pattern.map(|line| format!("line {line}: another pattern starts here, and is left out"));
        let script = self.editing_command.map(|command| {
            format!(
                "a LifeViewer script changes this pattern with {command}; scripts do not run here, so that is left out"
            )
        });
        let state_6 = self.has_state_6.then(|| {
            "cells in state 6 are read as dead; in Golly they also kill their neighbours, so the result may differ"
                .into()
        });
        [title, other_pattern.or(self.afterword), script, state_6].into_iter().flatten()
    }
}

fn is_plain_row(line: &[u8]) -> bool {
    !line.iter().any(|byte| matches!(byte, b'2'..=b'9'))
}
