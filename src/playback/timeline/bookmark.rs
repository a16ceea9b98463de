//! Keeps the seed, the view and the camera of a saved board in the last comment of its file, so
//! that the window opens the board as it was left. The comment is called a *bookmark*, and looks
//! like `Soupglass 1: seed=9 view=activity`. docs/formats.md gives its form.

use crate::Notes;
use crate::format::Format;
use crate::plane::MAX_LEVEL;
use crate::render::{Camera, Position, View};

/// The text with which a bookmark's comment starts.
const PREFIX: &str = "Soupglass 1:";

/// The seed, view and camera that a file records, each of which may be absent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bookmark {
    pub seed: Option<u64>,
    pub view: Option<View>,
    /// The camera, or `None` if it was set to fit the board in the window.
    pub camera: Option<Camera>,
}

/// Parses `x,y,scale`, and returns `None` if any value is malformed or out of range.
fn parse_camera(text: &str) -> Option<Camera> {
    let [x, y, scale] = text.split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    let coordinate = |text: &str| {
        text.parse::<i128>()
            .ok()
            .filter(|at| at.unsigned_abs() <= 1 << MAX_LEVEL)
    };
    let scale = scale
        .parse::<f64>()
        .ok()
        .filter(|scale| scale.is_normal() && *scale > 0.0)?;
    Some(Camera::new(
        Position::corner(coordinate(x)?, coordinate(y)?),
        scale,
    ))
}

impl Bookmark {
    /// Reads the bookmark in `notes`. Values that are damaged or unknown are ignored.
    pub fn of(notes: &Notes) -> Self {
        let text = notes
            .comments
            .last()
            .and_then(|comment| comment.strip_prefix(PREFIX))
            .unwrap_or_default();
        let value = |key: &str| {
            text.split(' ')
                .find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
        };
        Self {
            seed: value("seed").and_then(|seed| seed.parse().ok()),
            view: value("view").and_then(|view| view.parse().ok()),
            camera: value("camera").and_then(parse_camera),
        }
    }

    /// Returns the comments without the bookmark, which are those meant for people.
    pub fn other_comments(notes: &Notes) -> &[String] {
        match notes.comments.split_last() {
            Some((last, others)) if last.starts_with(PREFIX) => others,
            _ => &notes.comments,
        }
    }

    /// Returns whether a file in `format` can have a bookmark. The other formats have no comments,
    /// or do not keep the cells' position, which the camera depends on.
    pub fn suits(format: Format) -> bool {
        matches!(
            format,
            Format::Rle | Format::Macrocell | Format::Pbm | Format::Life105
        )
    }

    /// Writes the bookmark into `notes`, in place of any that they have. An empty bookmark leaves
    /// no comment.
    pub fn write_into(self, notes: &mut Notes) {
        notes.comments.truncate(Self::other_comments(notes).len());
        let camera = |Camera { centre, scale, .. }: Camera| {
            format!(" camera={},{},{scale:.4e}", centre.cell[0], centre.cell[1])
        };
        let values = [
            self.seed.map(|seed| format!(" seed={seed}")),
            self.view.map(|view| format!(" view={view}")),
            self.camera.map(camera),
        ];
        if self != Self::default() {
            notes.comments.push(
                values
                    .into_iter()
                    .flatten()
                    .fold(PREFIX.into(), |line: String, value| line + &value),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bookmark_replaces_the_last_and_a_damaged_value_is_passed_over() {
        let mut notes = Notes {
            comments: vec!["Mine".into()],
            ..Notes::default()
        };
        let camera = Camera::new(Position::corner(-7, 1 << 100), 0.125);
        let bookmark = Bookmark {
            seed: Some(9),
            view: Some(View::Activity),
            camera: Some(camera),
        };
        Bookmark {
            seed: Some(1),
            ..Bookmark::default()
        }
        .write_into(&mut notes);
        bookmark.write_into(&mut notes);
        assert_eq!(
            (Bookmark::of(&notes), Bookmark::other_comments(&notes)),
            (bookmark, &["Mine".to_owned()][..])
        );

        for damaged in [
            "camera=0,0,NaN",
            "camera=0,0,-1",
            "camera=1e99,0,1",
            "camera=0,0 view=x later=1",
        ] {
            notes.comments[1] = format!("Soupglass 1: {damaged} seed=3");
            assert_eq!(
                Bookmark::of(&notes),
                Bookmark {
                    seed: Some(3),
                    ..Bookmark::default()
                }
            );
        }
    }
}
