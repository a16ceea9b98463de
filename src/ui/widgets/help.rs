//! Shows the help dialog. Its three pages list the keyboard shortcuts from `bindings.rs`, explain
//! what the colours mean in each view, and explain the families of rules.

use super::controls::{Actions, choice};
use super::legend;
use super::theme::bold;
use super::tokens::{ACCENT, BODY_TYPE, GAP, LARGE_GAP};
use crate::render::View;
use crate::ui::action::Action;
use crate::ui::bindings::GROUPS;
use crate::ui::model::Model;
use crate::ui::words;
use crate::ui::words::HelpPage;
use crate::{BarrierRule, Rule, playback};
use egui::{RichText, Ui};

const COLUMN_WIDTH: f32 = 300.0;
/// The largest size of a page, in points.
const LARGEST: egui::Vec2 = egui::vec2(3.0 * COLUMN_WIDTH + 30.0, 560.0);
const FLOOD: Rule = Rule::Barrier(BarrierRule::Standard);

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, shown: &mut HelpPage) {
    let size = (ui.ctx().content_rect().size() - egui::vec2(70.0, 130.0)).min(LARGEST);
    ui.set_width(size.x);
    ui.horizontal(|ui| {
        super::controls::heading(ui, "Help");
        ui.add_space(LARGE_GAP);
        for (page, title) in [
            (HelpPage::Keys, "Keys"),
            (HelpPage::Colours, "Colours"),
            (HelpPage::Rules, "Rules"),
        ] {
            choice(ui, shown, page, title);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            actions.button(ui, "Close", Action::Escape)
        });
    });
    ui.separator();
    let area = egui::ScrollArea::vertical()
        .id_salt(*shown as u8)
        .auto_shrink(false);
    area.max_height(size.y)
        .min_scrolled_height(size.y)
        .show(ui, |ui| match shown {
            HelpPage::Keys => keys(ui),
            HelpPage::Colours => colours(ui, model),
            HelpPage::Rules => rules(ui, model),
        });
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(GAP);
    ui.label(bold(text, BODY_TYPE));
}

/// Lists the shortcuts, and puts each group in whichever column is shortest so far.
fn keys(ui: &mut Ui) {
    ui.label("Scroll to zoom. The left button uses the tool; the middle or right one always moves the board.");
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
    ui.columns(count, |columns| {
        for (name, bindings) in GROUPS.iter() {
            let shortest = columns
                .iter_mut()
                .min_by_key(|column| column.cursor().top() as u32)
                .expect("there is a column");
            title(shortest, name);
            egui::Grid::new(name)
                .min_row_height(0.0)
                .min_col_width(84.0)
                .spacing([6.0, 2.0])
                .show(shortest, |ui| {
                    for binding in bindings {
                        ui.label(RichText::new(binding.key()).color(ACCENT));
                        ui.label(binding.label.trim_end_matches('…'));
                        ui.end_row();
                    }
                });
        }
    });
}

fn colours(ui: &mut Ui, model: &Model) {
    ui.label("The list at the right of the toolbar, or V, chooses what colour means.");
    let palette = model.preferences.palette;
    for &view in View::ALL {
        title(ui, words::view(view));
        ui.label(words::view_in_full(view));
        if view.shows_flood_times(FLOOD) {
            legend::row(ui, &playback::legend(view, FLOOD, palette, true), None);
            continue;
        }
        for is_up_close in [true, false] {
            legend::row(
                ui,
                &playback::legend(view, Rule::CONWAY, palette, is_up_close),
                None,
            );
        }
    }
    title(ui, "Dying cells");
    ui.label("Under a rule of more than two states, a cell cools as it dies. From afar, each place has its cells' mean colour.");
    legend::row(
        ui,
        &playback::legend(
            View::Density,
            "Fireworks".parse().expect("it is a rule's name"),
            palette,
            true,
        ),
        None,
    );
    title(ui, "Walls");
    ui.label("Under barrier death, the density view shows walls too.");
    legend::row(
        ui,
        &playback::legend(View::Density, FLOOD, palette, true),
        None,
    );
}

fn rules(ui: &mut Ui, model: &Model) {
    title(ui, "Life");
    ui.label(words::rule_in_full(Rule::CONWAY));
    ui.label("That is written B3/S23: B for the counts that give birth, S for those that survive. Any other counts make another rule.");
    ui.label("A random start is a soup. It stays active for some thousands of generations and leaves ash: still lifes, oscillators and a few gliders.");
    title(ui, "Generations");
    ui.label("345/2/4 gives the counts that survive, those that give birth, and the number of states. A cell that does not survive goes through the further states before it is dead, and leaves a trail in which nothing is born.");
    title(ui, "Larger than Life");
    ui.label("R5,C0,M1,S34..58,B34..45,NM gives the range, the states, whether a cell counts itself, the counts that survive and that give birth, and the shape: NM a square, NN a diamond, NC a circle.");
    title(ui, "Barrier death");
    ui.label(words::rule_in_full(FLOOD));
    ui.label("Once nothing changes, the only cells still alive are those that walls have sealed off. Solving goes there at once.");
    title(ui, &format!("This board: {}", model.status.rule));
    ui.label(words::rule_in_full(model.status.rule));
    if model.status.rule.strobes() {
        ui.label("Empty space comes alive in every second generation. So that it does not flash, running shows the even ones.");
    }
}
