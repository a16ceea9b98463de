//! Defines what a reader learns from a file before `placement` positions the cells: `Content` is
//! the cells, and `Metadata` is everything else. A loss is something that reading leaves out and
//! that changes the result. An extra is something that saving the board would not write back.
//!
//! A pattern's notes are its name, author and comments. This file also formats them for the
//! writers.

use crate::board::{Board, Edges, Size};
use crate::error::{Cause, refuse};
use crate::format::io::text::{after, decode, quote, sanitise, trim};
use crate::format::kind::Format;
use crate::format::notice::{Loss, Notice};
use crate::format::options::ReadOptions;
use crate::format::syntax::line::Script;
use crate::plane::{Pattern, StateTiles};
use crate::rule::States;
use crate::rule::spelling::{self, Marking};
use crate::{Notes, Result, Rule};

/// The most bytes of comments and other text that a file may have. The limit bounds the memory and
/// the time that they can take.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// The cells of a file, in the form that its reader produces.
pub(in crate::format) enum Content {
    /// A whole board, from a file that spells out every cell.
    Dense(Board),
    /// The cells that are not dead, in the file's own coordinates.
    Sparse(StateTiles),
    /// The quadtree of a macrocell file.
    Tree(Pattern),
}

/// Where a file puts its cells on a finite board.
#[derive(Clone, Copy, Default)]
pub(in crate::format) enum Anchor {
    /// The cells are centred by a bounding box of this width and height, as Golly does with a
    /// header.
    Box(i128, i128),
    /// The cells go at `Metadata::origin`, and are refused if they do not fit there.
    Exact,
    /// The cells go at `Metadata::origin` if they fit there. Otherwise they are centred, provided
    /// that the board's size comes from the options.
    #[default]
    Preferred,
}

/// Everything that a reader has learnt from a file so far, apart from its cells.
#[derive(Default)]
pub(in crate::format) struct Metadata {
    pub options: ReadOptions,
    /// The file's format, or `None` if the file is in a form that can be read but not written.
    pub format: Option<Format>,
    /// The rule from the options or, failing that, from the file.
    pub rule: Option<Rule>,
    /// The states that the cells are written in. They are those of the file's own rule if that has
    /// dying states or barriers, and otherwise those of the options' rule.
    pub states: States,
    /// Whether the file's own rule is a History or Super rule, even where the options replace that
    /// rule.
    pub marking: Option<Marking>,
    /// The size of the finite board that the file states.
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    /// The line that an error names if the rule, the grid and the cells do not go together.
    pub header_line: u64,
    pub anchor: Anchor,
    /// The position on the plane of the content's own cell 0, 0, if the file gives one.
    pub origin: Option<(i128, i128)>,
    pub generation: u128,
    pub notes: Notes,
    /// Whether the file itself states a rule or edges.
    pub states_rule: bool,
    pub notices: Vec<Notice>,
    /// The first loss of each kind.
    pub losses: Vec<Loss>,
    /// A description of the first thing in the file that no writer would write back.
    pub extra: Option<&'static str>,
    /// The number of bytes of comments and other text so far, with a fixed charge for each line.
    text_bytes: usize,
    /// The scanner that tracks whether the text is inside a LifeViewer script.
    pub(super) script: Script,
    /// The number of the last line that was skipped although it could be a row of a board.
    pub(super) last_skipped_row: Option<u64>,
}

impl Metadata {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            options: options.clone(),
            rule: options.rule,
            states: options
                .rule
                .map_or(States::TWO, |rule| rule.requirements().states),
            header_line: 1,
            ..Self::default()
        }
    }

    /// Adds a notice for the user, unless the same one has been added already.
    pub fn remark(&mut self, text: impl Into<String>) {
        let notice = Notice::Remark(text.into());
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Notes that the file holds something that saving the board would not write back.
    pub fn note_extra(&mut self, extra: &'static str) {
        self.extra.get_or_insert(extra);
    }

    /// Records a loss, unless one of the same kind has been recorded already.
    pub fn lose(&mut self, loss: Loss) {
        self.note_extra("something that was left out");
        if self
            .losses
            .iter()
            .all(|known| std::mem::discriminant(known) != std::mem::discriminant(&loss))
        {
            self.losses.push(loss);
        }
    }

    /// Counts a line that holds no cells against [`MAX_TEXT_BYTES`], and records a loss if a
    /// LifeViewer script in it changes cells.
    pub fn scan_text(&mut self, text: &[u8]) -> Result<()> {
        self.text_bytes += text.len() + 32;
        if self.text_bytes > MAX_TEXT_BYTES {
            refuse!(
                "the comments and other text are too large: over {} MiB",
                MAX_TEXT_BYTES >> 20
            );
        }
        if let Some(command) = self.script.find_editing_command(text) {
            self.lose(Loss::Script(command));
        }
        Ok(())
    }

    /// Parses and records a rule, with or without a grid suffix such as `:T100,100`. An unsupported
    /// rule or grid is no error if the options override it.
    pub fn set_rule(&mut self, text: &[u8], line: u64) -> Result<()> {
        self.scan_text(b"")?;
        let text = decode(&text[..text.len().min(200)]);
        // Quotes, markup, a remark or the rest of a header may follow the rule.
        let text = text.trim().trim_start_matches(['"', '\'']);
        let ends = ["\"", "(", "#", "[", "<", "`", ", x", ",x"]
            .map(|end| text.find(end).unwrap_or(text.len()));
        let text = text[..ends.into_iter().fold(text.len(), usize::min)]
            .trim_end_matches([' ', ',', '\'']);
        let (rule, grid) = spelling::split_grid(text);
        self.header_line = line;
        self.states_rule = true;
        self.marking = spelling::split_marking(rule.trim()).map(|(_, marking)| marking);
        if self.marking.is_some() {
            self.note_extra("marked cells");
        }
        if rule.trim().eq_ignore_ascii_case("LifeHistory") && self.options.rule.is_none() {
            self.remark("LifeHistory is read as B3/S23, with its odd states alive");
        }
        let parsed = spelling::parse_rule(rule);
        if let Some(own) = parsed
            .as_ref()
            .ok()
            .filter(|own| own.last_age() > 0 || own.has_barriers())
        {
            self.states = own.requirements().states;
        }
        if self.options.rule.is_none() && !rule.is_empty() {
            self.rule = Some(parsed.map_err(|error| match error.typed_cause() {
                Cause::UnknownRuleName => {
                    error.advise("if it names a rule table, those do not run here")
                }
                _ => error,
            })?);
        }
        match spelling::parse_grid(grid.unwrap_or("")) {
            Ok(grid) => (self.size, self.edges) = grid.unzip(),
            Err(_) if self.options.size.is_some() && self.options.edges.is_some() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn set_generation(&mut self, text: &[u8]) -> Result<()> {
        let Ok(generation) = decode(trim(text)).replace(',', "").parse() else {
            refuse!(
                "the generation {} is not a whole number from 0 to 2^128 - 1",
                quote(trim(text))
            );
        };
        self.generation = generation;
        Ok(())
    }

    /// Records a note. A second name or author becomes a comment.
    pub fn add_note(&mut self, kind: NoteKind, text: &[u8]) -> Result<()> {
        self.scan_text(text)?;
        if str::from_utf8(text).is_err() {
            self.note_extra("comments in another encoding than UTF-8");
        }
        let text = decode(text.strip_prefix(b" ").unwrap_or(text));
        match kind {
            NoteKind::Name if self.notes.name.is_none() => {
                self.notes.name = Some(text.trim().into())
            }
            NoteKind::Author if self.notes.author.is_none() => {
                self.notes.author = Some(text.trim().into())
            }
            _ => self.notes.comments.push(text),
        }
        Ok(())
    }

    /// Records the text after plaintext's `!`, which is either a rule or a note.
    pub fn add_plaintext_comment(&mut self, text: &[u8], line: u64) -> Result<()> {
        match after(trim(text), "Rule:") {
            Some(rule) => self.set_rule(rule, line),
            None => self.add_labelled_note(text),
        }
    }

    /// Records a comment of a format that labels the name and the author in words, as in
    /// `Name: Glider`.
    pub fn add_labelled_note(&mut self, text: &[u8]) -> Result<()> {
        let bare = text.strip_prefix(b" ").unwrap_or(text);
        let labelled = LABELS
            .iter()
            .find_map(|&(label, kind)| Some((kind, after(bare, label)?)));
        let (kind, text) = labelled.unwrap_or((NoteKind::Comment, text));
        self.add_note(kind, text)
    }
}

#[derive(Clone, Copy)]
pub(in crate::format) enum NoteKind {
    Name,
    Author,
    Comment,
}

/// The label of each kind of note. The order is that of `NoteKind`, which is used as an index.
const LABELS: [(&str, NoteKind); 3] = [
    ("Name:", NoteKind::Name),
    ("Author:", NoteKind::Author),
    ("Comment:", NoteKind::Comment),
];

impl NoteKind {
    /// Returns the kind of note that the letter after `#` stands for in RLE and macrocell.
    pub fn of_letter(letter: u8) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            b'N' => Some(Self::Name),
            b'O' => Some(Self::Author),
            b'C' | b'D' => Some(Self::Comment),
            _ => None,
        }
    }
}

fn note_lines(notes: &Notes) -> impl Iterator<Item = (NoteKind, String)> {
    let name = notes.name.iter().map(|name| (NoteKind::Name, name));
    let author = notes.author.iter().map(|author| (NoteKind::Author, author));
    let comments = notes
        .comments
        .iter()
        .map(|comment| (NoteKind::Comment, comment));
    name.chain(author)
        .chain(comments)
        .map(|(kind, text)| (kind, sanitise(text)))
}

/// Formats the notes as `#N`, `#O` and `#C` lines.
pub(in crate::format) fn lettered_notes(notes: &Notes) -> String {
    let line = |(kind, text): (NoteKind, String)| {
        format!("#{} {text}", ['N', 'O', 'C'][kind as usize])
            .trim_end()
            .to_owned()
            + "\n"
    };
    note_lines(notes).map(line).collect()
}

/// Formats the notes as lines that start with `prefix`. A comment gets a label only where it would
/// otherwise be read back as something else.
pub(in crate::format) fn labelled_notes(notes: &Notes, prefix: &str) -> String {
    let line = |(kind, text): (NoteKind, String)| {
        let first_word = text
            .split_once(':')
            .map_or("", |(word, _)| word)
            .to_ascii_lowercase();
        let is_reserved = [
            "name",
            "author",
            "comment",
            "rule",
            "edges",
            "generation",
            "position",
        ]
        .contains(&first_word.trim());
        let is_plain = matches!(kind, NoteKind::Comment) && !is_reserved;
        let space = if text.starts_with(' ') && !prefix.ends_with(' ') {
            " "
        } else {
            ""
        };
        let line = if is_plain {
            format!("{prefix}{space}{text}")
        } else {
            format!("{prefix}{} {text}", LABELS[kind as usize].0)
        };
        line.trim_end().to_owned() + "\n"
    };
    note_lines(notes).map(line).collect()
}
