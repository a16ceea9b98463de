//! What colours mean.

use crate::playback::{DEATH_LEGEND, Meaning, PASS_LEGEND};
use crate::render::{View, rgb};
use egui::{Color32, Ui};

pub(super) fn of_flood(ui: &mut Ui, view: View) {
    ui.spacing_mut().interact_size.y = 12.0;
    row(ui, &DEATH_LEGEND);
    if view == View::Pass {
        row(ui, &PASS_LEGEND);
    }
}

pub(super) fn row(ui: &mut Ui, meanings: &[Meaning]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &(name, colours) in meanings {
            for &colour in colours {
                let [red, green, blue] = rgb(colour);
                let (swatch, _) = ui.allocate_exact_size(egui::vec2(10.0, 10.0), egui::Sense::hover());
                ui.painter().rect_filled(swatch, 0.0, Color32::from_rgb(red, green, blue));
            }
            ui.small(format!("  {name}    "));
        }
    });
}
