//! Defines the *design tokens* of the interface, which are its colours, spacing, type sizes and
//! corner radii. Widgets take these values from here, and `theme.rs` hands them to egui. The board's
//! own colours are in `render/palette.rs`. Lengths are in points.

use egui::Color32;

/// The background of text fields, plots and pictures, which lie below the panels.
pub(crate) const SUNKEN: Color32 = Color32::from_rgb(0x0a, 0x0c, 0x11);
/// The background of the panels.
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x12, 0x14, 0x1b);
/// The background of menus, dialogs and cards, which lie above the panels.
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x1a, 0x1d, 0x27);
/// The fill of a button or another control, at rest and under the pointer.
pub(crate) const CONTROL: Color32 = Color32::from_rgb(0x26, 0x2a, 0x37);
pub(crate) const HOVERED: Color32 = Color32::from_rgb(0x35, 0x3b, 0x4d);
/// The fill of a control that is on, and of the main button of a group.
pub(crate) const SELECTED: Color32 = Color32::from_rgb(0x35, 0x5d, 0xd4);
/// The colour of separators and frames.
pub(crate) const LINE: Color32 = Color32::from_rgb(0x27, 0x2b, 0x38);
/// The colour of outlines that must show over the board, such as its edge.
pub(crate) const OUTLINE: Color32 = Color32::from_rgb(0x5f, 0x68, 0x7e);
/// The shade that is laid over the window behind a dialog.
pub(crate) const BACKDROP: Color32 = Color32::from_black_alpha(150);

/// The colours of text: values and names, ordinary sentences, and hints.
pub(crate) const BRIGHT: Color32 = Color32::from_rgb(0xf2, 0xf4, 0xf9);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xb4, 0xbb, 0xcb);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x87, 0x90, 0xa5);
/// The colour of good news, of the selection, and of whatever has the focus.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x7c, 0xb4, 0xff);
/// The colour of errors, and of edits that have not been made yet.
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xff, 0xa2, 0x57);
/// The colour of the census's marks on the board.
pub(crate) const MARK: Color32 = Color32::from_rgb(0x7c, 0xf5, 0x9a);
/// The colours that stand for the left and right panes of a comparison.
pub(crate) const SIDE_COLOURS: [Color32; 2] = [ACCENT, Color32::from_rgb(0xff, 0xd2, 0x66)];

/// The gaps between the parts of one control, between controls, and between groups of them.
pub(crate) const SMALL_GAP: f32 = 3.0;
pub(crate) const GAP: f32 = 6.0;
pub(crate) const LARGE_GAP: f32 = 12.0;
/// The margins inside a panel, and inside a dialog.
pub(crate) const PANEL_MARGIN: i8 = 10;
pub(crate) const DIALOG_MARGIN: i8 = 18;
/// The height of every button, field and list.
pub(crate) const CONTROL_HEIGHT: f32 = 24.0;

/// The sizes of type, from hints up to the verdict of a race.
pub(crate) const SMALL_TYPE: f32 = 11.0;
pub(crate) const BODY_TYPE: f32 = 12.5;
pub(crate) const TITLE_TYPE: f32 = 14.0;
pub(crate) const HEADING_TYPE: f32 = 17.0;
pub(crate) const HEADLINE_TYPE: f32 = 22.0;
pub(crate) const ICON_SIZE: f32 = 14.0;
/// The weight of titles and headings, where ordinary text has 400.
pub(crate) const BOLD: f32 = 600.0;

/// The corner radii of controls, and of the menus, dialogs and cards that hold them.
pub(crate) const CONTROL_RADIUS: u8 = 5;
pub(crate) const SURFACE_RADIUS: u8 = 9;
