//! Draws the parts of the interface with egui. `ui/interface.rs` lays them out like this:
//!
//! ```text
//!   +----------------------------------------------------+
//!   | menus, toolbar                                     |
//!   +----------------+-----------------------------------+
//!   | panel:         | verdicts, race                    |
//!   |   board_page   +-----------------------------------+
//!   |   rule_page    | canvas: marks, cell_marks,        |
//!   |   census       |   tool_marks                      |
//!   |   search_page  |   overlays: tool_options          |
//!   |   compare_page +-----------------------------------+
//!   |   settings_page| legend                            |
//!   |                +-----------------------------------+
//!   |                | plot, soup_previews               |
//!   +----------------+-----------------------------------+
//!   | bar                                                |
//!   +----------------------------------------------------+
//! ```
//!
//! `dialogs` shows `new_board`, `gallery`, `export`, `chart` and `help` on top. `controls`,
//! `engine_settings`, `camera_view`, `table_row` and `pattern_picture` are shared. `tokens`, `theme`
//! and `icons` define the look.
//!
//! A widget only reads the model, which is the window's state, and appends what the user asks for
//! to a list of [`Actions`](controls::Actions). State that only the widget needs, such as the text
//! of a field, is in a struct of its own.

pub(super) mod bar;
mod board_page;
pub(super) mod camera_view;
pub(super) mod canvas;
mod cell_marks;
pub(super) mod census;
mod chart;
mod compare_page;
pub(super) mod controls;
pub(super) mod dialogs;
mod engine_settings;
mod expected;
mod export;
mod gallery;
mod help;
mod icons;
pub(super) mod legend;
mod marks;
pub(super) mod menus;
mod new_board;
pub(super) mod overlays;
pub(super) mod panel;
mod pattern_picture;
pub(super) mod plot;
mod race;
mod race_settings;
mod rule_page;
mod search_page;
mod settings_page;
pub(super) mod soup_previews;
mod stamp_menu;
mod table_row;
pub(super) mod theme;
pub(super) mod tokens;
mod tool_marks;
mod tool_options;
pub(super) mod toolbar;
pub(super) mod verdicts;
