//! What a reader learns from a file, before its cells are placed.

use crate::board::{Board, Edges, Size};
use crate::error::{Cause, refuse};
use crate::format::io::text::{decode, harmless, quote, trim};
use crate::format::kind::Format;
use crate::format::notice::{Loss, Notice};
use crate::format::options::ReadOptions;
use crate::format::syntax::line::Script;
use crate::plane::{Pattern, StateTiles};
use crate::rule::States;
use crate::rule::spelling::{self, Marking};
use crate::{Notes, Result, Rule};

/// More comments and other text than this are refused, so that they cannot take much memory or time.
const MAX_TEXT_BYTES: usize = 64 << 20;

pub(in crate::format) enum Content {
    /// Every cell is spelled out, and the file is a board by itself.
    Dense(Board),
    Sparse(StateTiles),
    Tree(Pattern),
}

/// Where a file puts its cells on a finite board.
#[derive(Clone, Copy)]
pub(in crate::format) enum Anchor {
    /// Centred by a box of this width and height, as Golly does with a header.
    Box(i128, i128),
    /// At `Metadata::origin`, or not at all.
    Exact,
    /// At `Metadata::origin` if they fit there, else in the middle.
    Preferred,
}

pub(in crate::format) struct Metadata<'a> {
    pub options: &'a ReadOptions,
    pub format: Format,
    pub is_imported: bool,
    pub rule: Option<Rule>,
    /// Those that the cells are written in: of the file's own rule if that has dying ones, else of the options'.
    pub states: States,
    /// Of the file's own rule, even where the options replace that.
    pub marking: Option<Marking>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    /// The line to blame if rule, grid and cells do not go together.
    pub header_line: u64,
    pub anchor: Anchor,
    /// Where on the plane the content's own 0, 0 lies, if the file says.
    pub origin: Option<(i128, i128)>,
    pub generation: u128,
    pub notes: Notes,
    /// Whether the file itself states a rule or edges.
    pub states_rule: bool,
    pub notices: Vec<Notice>,
    /// The first loss of each kind.
    pub losses: Vec<Loss>,
    /// The first thing in the file that no writer would write back.
    pub extra: Option<&'static str>,
    /// The bytes of comments and other text so far.
    text_bytes: usize,
    pub(super) script: Script,
    /// The number of the last line that was skipped although it could be a row of a board.
    pub(super) last_skipped_row: Option<u64>,
}

impl<'a> Metadata<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            format: Format::Pbm,
            is_imported: false,
            rule: options.rule,
            states: options.rule.map_or(States::TWO, |rule| rule.requirements().states),
            marking: None,
            size: None,
            edges: None,
            header_line: 1,
            anchor: Anchor::Preferred,
            origin: None,
            generation: 0,
            notes: Notes::default(),
            states_rule: false,
            notices: Vec::new(),
            losses: Vec::new(),
            extra: None,
            text_bytes: 0,
            script: Script::default(),
            last_skipped_row: None,
        }
    }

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

    pub fn lose(&mut self, loss: Loss) {
        self.note_extra("something that was left out");
        if self.losses.iter().all(|known| std::mem::discriminant(known) != std::mem::discriminant(&loss)) {
            self.losses.push(loss);
        }
    }

    /// Counts a line that holds no cells against the limit, and follows any script in it.
    pub fn scan_text(&mut self, text: &[u8]) -> Result<()> {
        self.text_bytes += text.len() + 32;
        if self.text_bytes > MAX_TEXT_BYTES {
            refuse!("the comments and other text are too large: over {} MiB", MAX_TEXT_BYTES >> 20);
        }
        if let Some(command) = self.script.find_editing_command(text) {
            self.lose(Loss::Script(command));
        }
        Ok(())
    }

    /// Takes a rule with or without a grid. What the options override need not be supported.
    pub fn set_rule(&mut self, text: &[u8], line: u64) -> Result<()> {
        self.scan_text(b"")?;
        let text = decode(&text[..text.len().min(200)]);
        // Quotes, markup, a remark or the rest of a header may follow it.
        let text = text.trim().trim_start_matches(['"', '\'']);
        let ends = ["\"", "(", "#", "[", "<", "`", ", x", ",x"].map(|end| text.find(end).unwrap_or(text.len()));
        let text = text[..ends.into_iter().fold(text.len(), usize::min)].trim_end_matches([' ', ',', '\'']);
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
        if let Some(own) = parsed.as_ref().ok().filter(|own| own.last_age() > 0 || own.has_barriers()) {
            self.states = own.requirements().states;
        }
        if self.options.rule.is_none() && !rule.is_empty() {
            self.rule = Some(parsed.map_err(|error| match error.typed_cause() {
                Cause::UnknownRuleName => error.advise("if it names a rule table, those do not run here"),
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
            refuse!("the generation {} is not a whole number from 0 to 2^128 - 1", quote(trim(text)));
        };
        self.generation = generation;
        Ok(())
    }

    pub fn add_note(&mut self, kind: NoteKind, text: &[u8]) -> Result<()> {
        self.scan_text(text)?;
        if str::from_utf8(text).is_err() {
            self.note_extra("comments in another encoding than UTF-8");
        }
        let text = decode(text.strip_prefix(b" ").unwrap_or(text));
        match kind {
            NoteKind::Name if self.notes.name.is_none() => self.notes.name = Some(text.trim().into()),
            NoteKind::Author if self.notes.author.is_none() => self.notes.author = Some(text.trim().into()),
            _ => self.notes.comments.push(text),
        }
        Ok(())
    }

    /// Takes what follows plaintext's `!`, which may be a rule.
    pub fn add_plaintext_comment(&mut self, text: &[u8], line: u64) -> Result<()> {
        match crate::format::io::text::after(trim(text), "Rule:") {
            Some(rule) => self.set_rule(rule, line),
            None => self.add_labelled_note(text),
        }
    }

    /// Takes a comment of a format that labels the name and the author in words.
    pub fn add_labelled_note(&mut self, text: &[u8]) -> Result<()> {
        let bare = text.strip_prefix(b" ").unwrap_or(text);
        let labelled =
            LABELS.iter().find_map(|&(label, kind)| Some((kind, crate::format::io::text::after(bare, label)?)));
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

const LABELS: [(&str, NoteKind); 3] =
    [("Name:", NoteKind::Name), ("Author:", NoteKind::Author), ("Comment:", NoteKind::Comment)];

impl NoteKind {
    /// The kind that the letter after `#` stands for in RLE and macrocell.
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
    let comments = notes.comments.iter().map(|comment| (NoteKind::Comment, comment));
    name.chain(author).chain(comments).map(|(kind, text)| (kind, harmless(text)))
}

/// The notes as `#N`, `#O` and `#C` lines.
pub(in crate::format) fn lettered_notes(notes: &Notes) -> String {
    let line = |(kind, text): (NoteKind, String)| {
        format!("#{} {text}", ['N', 'O', 'C'][kind as usize]).trim_end().to_owned() + "\n"
    };
    note_lines(notes).map(line).collect()
}

/// The notes as lines after `prefix`. A comment gets a label only where it would read as something else.
pub(in crate::format) fn labelled_notes(notes: &Notes, prefix: &str) -> String {
    let line = |(kind, text): (NoteKind, String)| {
        let first_word = text.split_once(':').map_or("", |(word, _)| word).to_ascii_lowercase();
        let is_reserved =
            ["name", "author", "comment", "rule", "edges", "generation", "position"].contains(&first_word.trim());
        let is_plain = matches!(kind, NoteKind::Comment) && !is_reserved;
        let space = if text.starts_with(' ') && !prefix.ends_with(' ') { " " } else { "" };
        let line = if is_plain {
            format!("{prefix}{space}{text}")
        } else {
            format!("{prefix}{} {text}", LABELS[kind as usize].0)
        };
        line.trim_end().to_owned() + "\n"
    };
    note_lines(notes).map(line).collect()
}
