//! Tests where the camera starts, how it moves by itself, and what a saved board remembers of it.
//! It also tests the speed, the gallery and an exported GIF. A `Rig` joins the window's model to
//! the worker's player without a window or a thread.

use super::rig::{Rig, new_folder};
use crate::board::Rect;
use crate::playback::{Command, FrameRequest, Origin, Speed};
use crate::progress::Progress;
use crate::render::View;
use crate::testing::{gpu, recipe};
use crate::ui::action::Dialog;
use crate::ui::{Action, Purpose, gallery};
use crate::{Simulation, Size};
use std::sync::Arc;

impl Rig {
    /// Returns the cells that are in view once the camera has come to rest.
    fn in_sight(&mut self) -> Rect {
        self.model.open_camera();
        self.model.viewport.glide(100.0);
        self.model
            .viewport
            .camera
            .visible(self.model.viewport.size)
            .area
    }
}

#[test]
fn a_huge_soup_opens_up_close_and_a_flood_whole_in_its_own_view() {
    let mut rig = Rig::generated(recipe(4096, 4096, "Life"));
    assert!(rig.in_sight().width < 300);
    rig.send(Command::Generate(recipe(2048, 2048, "barrier")));
    assert!(rig.in_sight().contains(Size::square(2048).rect()));
    assert_eq!(rig.model.view(), View::DeathTime);
}

#[test]
fn an_opened_glider_is_kept_in_sight_until_the_user_looks_elsewhere() {
    let mut rig = Rig::opened("a.rle", "bo$2bo$3o!");
    rig.send(Command::TogglePlay);
    for _ in 0..150 {
        // While the board runs, the worker sends a new status only with a frame.
        rig.player.ask_for_frame(FrameRequest::default());
        rig.wait(1);
        assert!(rig.in_sight().contains(rig.world().cells.extent()));
    }
    assert!(rig.model.status.extent.x > 100 && rig.model.viewport.camera.scale > 4.0);
    rig.act(Action::Pan([0.1, 0.0]));
    let chosen = rig.in_sight();
    rig.wait(100);
    assert_eq!(rig.in_sight(), chosen);
}

#[test]
fn a_saved_board_reopens_with_its_seed_view_and_camera() {
    let mut rig = Rig::generated(crate::Recipe {
        seed: 77,
        ..recipe(300, 200, "Life")
    });
    rig.send(Command::View(View::Activity));
    rig.in_sight();
    rig.act(Action::GoTo([250, 30]));
    let seen = rig.in_sight();
    for name in ["a.rle", "a.pbm", "a.mc", "a.lif"] {
        rig.act(Action::Typed(Purpose::Save, rig.path(name)));
        assert_eq!(
            std::fs::read(rig.path(name))
                .unwrap()
                .windows(12)
                .filter(|text| text == b"Soupglass 1:")
                .count(),
            1
        );
        rig.send(Command::Generate(recipe(9, 9, "barrier")));
        rig.send(Command::Open(rig.path(name)));
        assert!(
            seen.grown(1).contains(rig.in_sight()) && rig.in_sight().grown(1).contains(seen),
            "{name}"
        );
        let status = &rig.model.status;
        assert_eq!(
            (status.seed, status.view, status.comments.as_str()),
            (Some(77), View::Activity, ""),
            "{name}"
        );
    }
    assert_eq!(rig.model.preferences.recent_files.len(), 4);
}

#[test]
fn slower_than_full_speed_is_just_under_the_rate_achieved() {
    let mut rig = Rig::opened("a.rle", "bo$2bo$3o!");
    rig.act(Action::Do(Command::Speed(Speed::MAX)));
    rig.model.status.rate = 730.0;
    rig.act(Action::Slower);
    assert_eq!(rig.model.speed(), Speed(500.0));
}

#[test]
fn a_rule_that_would_strobe_runs_through_its_even_generations() {
    let mut rig = Rig::generated(recipe(30, 30, "B03/S23"));
    rig.send(Command::Step);
    rig.send(Command::TogglePlay);
    for _ in 0..20 {
        rig.wait(1);
        assert_eq!(rig.world().generation % 2, 0);
    }
}

#[test]
fn a_pause_that_cuts_a_slice_short_keeps_the_activity_colours() {
    let Some(_) = gpu() else { return };
    let origin = Origin::Recipe(recipe(64, 64, "Life"));
    let mut rig = Rig::new(origin, None, new_folder(), |setup| {
        setup.start_engine = Arc::new(Simulation::start);
        setup.options.kind = crate::EngineKind::Gpu;
    });
    rig.send(Command::View(View::Activity));
    rig.send(Command::TogglePlay);
    rig.wait(5);
    let (timeline, progress) = (rig.player.timeline(), Progress::default());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while progress.done() == 0.0 {
                std::thread::yield_now();
            }
            progress.cancel();
        });
        let run = |simulation: &mut Simulation, count, _: &_| {
            simulation.advance_with_progress(count, &progress)
        };
        assert!(
            timeline
                .go_towards(timeline.moment(1 << 40), &progress, run)
                .is_err()
        );
    });
    assert!(!timeline.store().has_lookback());
    rig.send(Command::TogglePlay);
    assert!(rig.player.timeline().store().has_lookback());
}

#[test]
fn each_board_of_the_gallery_opens_running() {
    let Some(_) = gpu() else { return };
    let origin = Origin::Recipe(recipe(9, 9, "Life"));
    let mut rig = Rig::new(origin, None, new_folder(), |setup| {
        setup.start_engine = Arc::new(Simulation::start)
    });
    for (index, item) in gallery::ITEMS.iter().enumerate() {
        let (before, preset) = (
            rig.model.status.board,
            item.preset(rig.model.compare.race_spec(&rig.model.status).engines),
        );
        rig.act(Action::OpenPreset(index));
        let status = &rig.model.status;
        assert!(
            status.board != before && status.is_running && rig.model.messages.0.is_empty(),
            "{}",
            item.title
        );
        assert_eq!(
            (rig.model.view(), status.compare.race().is_some()),
            (preset.view, preset.race.is_some())
        );
    }
}

#[test]
fn an_oscillator_is_exported_as_one_period_at_its_own_size() {
    let Some(_) = gpu() else { return };
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    let mut rig = Rig::opened(
        "a.rle",
        &format!("x = 13, y = 13, rule = B3/S23:T17,17\n{pulsar}"),
    );
    rig.act(Action::Open(Dialog::Export));
    let preview = rig
        .model
        .image_source()
        .preview_spec(rig.model.export.options, [100.0, 50.0]);
    rig.queue(Action::PreviewExport(preview.unwrap()));
    rig.act(Action::CloseDialog);
    assert_eq!(
        rig.model.export.preview.as_ref().unwrap().0,
        Size::square(100)
    );
    rig.model.export.options.is_animated = true;
    rig.model.export.options.recording.frame_rate = 4.0;
    rig.act(Action::Typed(Purpose::Export, rig.path("a")));
    let bytes = std::fs::read(rig.path("a.gif")).unwrap();
    let frames = gif::Decoder::new(&bytes[..])
        .unwrap()
        .into_iter()
        .map(|frame| frame.map(|frame| (frame.width, frame.delay)).unwrap());
    assert_eq!(frames.collect::<Vec<_>>(), [(272, 25); 3]);
    assert!(bytes.len() < 20_000, "{} bytes", bytes.len());
}

#[test]
fn follow_stays_with_the_body_and_lets_escaping_gliders_go() {
    let follow = |rle: &str, generation: u128| {
        let mut rig = Rig::opened("a.rle", rle);
        rig.send(Command::Seek(generation));
        let board = rig.model.status.board;
        rig.player.ask_for_frame(FrameRequest {
            board,
            wants_body: true,
            ..Default::default()
        });
        rig.wait(2);
        (rig.in_sight(), rig.model.status.extent)
    };
    let (seen, extent) = follow("b2o$2o$bo!", 20_000);
    assert!(
        extent.width > 9000 && seen.width < 400 && seen.contains(Rect::cell(0, 0)),
        "{seen:?}"
    );

    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    let (seen, _) = follow(gun, 6000);
    assert!(
        seen.width < 200 && seen.contains(Rect::square(0, 0, 9)),
        "{seen:?}"
    );

    let (seen, extent) = follow("bo$2bo$3o200$200b2o$200b2o!", 4);
    assert!(
        seen.contains(extent),
        "a glider that is on its way in belongs to the body"
    );
}

#[test]
fn a_board_in_the_windows_shape_leaves_none_of_it_grey() {
    let mut rig = Rig::generated(recipe(256, 256, "Life"));
    rig.model.viewport.resize([1013.0, 641.0]);
    let mut form = crate::ui::form::Form::new(&rig.model.status);
    form.take_shape_of(rig.model.viewport.size).unwrap();
    rig.send(Command::Generate(form.recipe().unwrap()));
    assert!(rig.in_sight().contains(rig.model.status.extent));
    let (camera, size) = (rig.model.viewport.camera, rig.model.status.size.unwrap());
    assert!(
        camera.scale * f64::from(size.width) >= 1012.999
            && camera.scale * f64::from(size.height) >= 640.999
    );
    assert!(size.area().abs_diff(256 * 256) < 700, "{size}");
}
