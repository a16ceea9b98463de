//! Shows the Stamp menu, which is a grid of classic patterns with a picture of each. Choosing one
//! pastes it, so it floats over the board until the user places it.

use super::controls::Actions;
use super::pattern_picture;
use super::tokens::{CONTROL_RADIUS, HOVERED, SMALL_GAP, SMALL_TYPE};
use crate::ui::action::{Action, EditAction};
use crate::ui::stamps::{self, STAMPS};
use crate::{Board, format};
use egui::{Align, Label, Layout, Rect, RichText, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2};
use std::sync::LazyLock;

const COLUMNS: usize = 5;
/// The size of one stamp with its name, and the height of its picture, in points.
const TILE: Vec2 = vec2(88.0, 90.0);
const PICTURE_HEIGHT: f32 = 52.0;

/// The cells of each stamp.
static BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let board = |rle: &str| {
        let cells = format::read(rle.as_bytes(), &Default::default())?
            .world
            .cells;
        cells.crop(cells.extent())
    };
    STAMPS
        .iter()
        .map(|(_, rle)| board(rle).expect("the stamps are built in"))
        .collect()
});

pub(super) fn show(ui: &mut Ui, actions: &mut Actions) {
    egui::Grid::new("stamps")
        .spacing(Vec2::ZERO)
        .show(ui, |ui| {
            for (index, ((name, rle), board)) in STAMPS.iter().zip(BOARDS.iter()).enumerate() {
                if tile(ui, name, board) {
                    actions.push(Action::Edit(EditAction::Stamp(stamps::as_text(rle))));
                }
                if (index + 1) % COLUMNS == 0 {
                    ui.end_row();
                }
            }
        });
}

/// Shows one stamp, and returns whether it was clicked.
fn tile(ui: &mut Ui, name: &str, board: &Board) -> bool {
    let (place, response) = ui.allocate_exact_size(TILE, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Stamp {name}")));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(place, CONTROL_RADIUS, HOVERED);
    }
    let inner = place.shrink(SMALL_GAP);
    let picture = Rect::from_min_size(inner.min, vec2(inner.width(), PICTURE_HEIGHT));
    pattern_picture::paint(ui, picture, board);
    let below = UiBuilder::new()
        .max_rect(inner.with_min_y(picture.bottom() + SMALL_GAP))
        .layout(Layout::top_down(Align::Center));
    ui.new_child(below)
        .add(Label::new(RichText::new(name).size(SMALL_TYPE)).wrap());
    response.clicked()
}
