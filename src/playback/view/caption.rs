//! Defines [`Caption`], the text above one picture of a board. The window and exported pictures
//! show the same captions.

/// The title of a picture, and the lines of text under that title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Caption {
    pub title: String,
    pub lines: Vec<String>,
}

impl Caption {
    pub fn new(title: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Self {
        Self {
            title: title.into(),
            lines: lines.into_iter().collect(),
        }
    }
}
