//! Defines the options with which a caller overrides or completes what a file says. Detection, the
//! readers and `placement` all consult them.

use super::kind::Format;
use crate::named::impl_names;
use crate::progress::Progress;
use crate::{Edges, Rule, Size};
use strum::{Display, IntoStaticStr, VariantArray};

/// One of the two ends of a picture's scale of lightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Shade {
    Dark,
    Light,
}
impl_names!(Shade, "shade");

/// Overrides for what a file says or leaves unsaid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Places the cells on a finite board of this size.
    pub size: Option<Size>,
    /// Replaces the file's rule.
    pub rule: Option<Rule>,
    /// Replaces the file's edges.
    pub edges: Option<Edges>,
    /// Skips detection, for the rare file that reads as two formats.
    pub format: Option<Format>,
    /// Reads a file even if that leaves out something that changes the result, such as a second
    /// pattern or the missing end of a file that is cut short. Each loss then gets a notice.
    pub lossy: bool,
    /// The shade that is alive in a picture. If this is `None`, the picture's background decides.
    pub(crate) live_shade: Option<Shade>,
    /// The size of a finite board where neither the options nor the file give one.
    pub(crate) default_size: Option<Size>,
    /// The most cells, dead ones aside, that the long runs of RLE may hold in total. This bounds
    /// the time that a few pasted bytes can take to read.
    pub(crate) max_live_cells: Option<i128>,
    /// Counts the bytes that have been read, and lets the caller cancel the reading.
    pub(crate) progress: Progress,
}
