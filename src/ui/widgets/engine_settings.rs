//! Shows the settings of an engine, on the Settings page and for each side of a race. None of them
//! changes the cells that are computed.
//!
//! *Fusing* computes several generations in one GPU pass. *Skipping* leaves out the tiles that are
//! known to repeat. *Union-find* finishes runs of barrier death whose paths are long.

use super::controls::{menu, named_menu, row};
use crate::engine::{EngineSpec, UnionFind};
use crate::rule::Family;
use crate::{EngineKind, Fuse, Rule, Skip};
use egui::Ui;

fn fuse_name(fuse: Fuse) -> String {
    match fuse {
        Fuse::Depth(depth) => format!("{depth} generations"),
        Fuse::Auto => "auto".into(),
        Fuse::Off => "off".into(),
    }
}

/// Shows a row for each setting that applies to `engine` under `rule`, and stores changes in
/// `spec`.
pub(super) fn show(ui: &mut Ui, spec: &mut EngineSpec, engine: EngineKind, rule: Rule) {
    method(ui, spec, engine, rule);
    if engine.can_skip(rule) {
        let hint = "Whether to leave out the tiles that stand still or blink (--skip). The cells are the same either way";
        let mut skips = spec.skip == Skip::On;
        ui.checkbox(&mut skips, "Skip settled tiles")
            .on_hover_text(hint);
        spec.skip = if skips { Skip::On } else { Skip::Off };
    }
}

/// Shows the settings of how the GPU computes, which are all of the settings but skipping.
pub(super) fn method(ui: &mut Ui, spec: &mut EngineSpec, engine: EngineKind, rule: Rule) {
    match (engine, rule.family()) {
        (EngineKind::Gpu, Family::Life) => {
            let hint = "How many generations the GPU computes in one pass (--fuse). More pays at high speeds";
            let fuses = [
                Fuse::Off,
                Fuse::Auto,
                Fuse::Depth(3),
                Fuse::Depth(7),
                Fuse::Depth(15),
            ];
            let choices = fuses.map(|fuse| (fuse_name(fuse), fuse));
            spec.fuse = row(ui, "Fusing", |ui| {
                menu(ui, hint, &fuse_name(spec.fuse), choices)
            })
            .unwrap_or(spec.fuse);
        }
        (EngineKind::Gpu, Family::Barrier) => {
            let hint = "Whether solving finishes a long flood by union-find; the cells are the same either way";
            let chosen = row(ui, "Union-find", |ui| {
                named_menu(ui, hint, spec.union_find, UnionFind::ALL)
            });
            spec.union_find = chosen.unwrap_or(spec.union_find);
        }
        _ => {}
    }
}
