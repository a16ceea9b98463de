//! Tests ambient mode, in which the camera drifts to what moves and a quiet soup gives way to a new
//! one, and tests that a hidden window rests. A `Rig` joins the window's model to the worker's player
//! without a window.

use super::rig::Rig;
use crate::board::Rect;
use crate::playback::{Command, Speed};
use crate::testing::recipe;
use crate::ui::Action;
use crate::ui::action::{EditAction, Switch};
use crate::{Cell, Fill, Recipe};

/// The length of a frame in these tests, in seconds.
const FRAME: f64 = 0.25;

/// Plays ambient mode for `seconds`, and calls `look` after each frame.
fn watch(rig: &mut Rig, seconds: u32, mut look: impl FnMut(&Rig)) {
    rig.model.viewport.resize([640.0, 360.0]);
    rig.act(Action::Toggle(Switch::Ambient));
    for frame in 0..(f64::from(seconds) / FRAME) as u32 {
        rig.model.advance_ambient(f64::from(frame) * FRAME, FRAME);
        rig.serve();
        rig.wait(3);
        look(rig);
    }
}

#[test]
fn the_camera_drifts_past_pulsars_to_what_is_new_and_never_leaves_the_board() {
    let mut rig = Rig::generated(Recipe {
        fill: Fill::Empty,
        ..recipe(1600, 900, "Life")
    });
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    for (rle, x, y) in [
        (pulsar, 200, 200),
        (pulsar, 260, 200),
        (pulsar, 230, 260),
        ("bo$3bo$2o2b3o!", 1250, 640),
    ] {
        rig.point_at(x, y);
        rig.act(Action::Edit(EditAction::Paste(rle.into())));
        rig.act(Action::Edit(EditAction::Place));
    }
    let (mut cameras, board) = (Vec::new(), rig.model.status.extent);
    watch(&mut rig, 110, |rig| cameras.push(rig.model.viewport.camera));

    for pair in cameras.windows(2) {
        let [across, down] = pair[1].centre.since(pair[0].centre);
        assert!(
            across.hypot(down) * pair[1].scale < 120.0,
            "the camera jumps: {pair:?}"
        );
        assert!(
            board.contains(pair[1].visible([630.0, 350.0]).area),
            "{pair:?}"
        );
    }
    assert!(
        cameras.iter().skip(40).any(|camera| camera.scale < 0.42),
        "it pulls back"
    );
    let last = cameras[cameras.len() - 1];
    assert!(
        last.scale > 1.0
            && last
                .visible([640.0, 360.0])
                .area
                .contains(Rect::cell(1250, 640)),
        "{last:?}"
    );
}

#[test]
fn a_quiet_soup_gives_way_to_a_new_one_that_runs_and_none_is_kept() {
    let mut rig = Rig::generated(recipe(12, 12, "Life"));
    let (mut seeds, mut has_faded) = (Vec::new(), false);
    watch(&mut rig, 120, |rig| {
        let status = &rig.model.status;
        assert!(status.is_running && !status.can_undo && rig.model.dialogs.question.is_none());
        has_faded |= rig.model.ambient.as_ref().unwrap().is_fading();
        seeds.push(status.seed);
    });
    seeds.dedup();
    assert!(seeds.len() > 3 && has_faded, "{seeds:?}");
}

#[test]
fn unsaved_work_stays_however_still_it_is_and_a_saved_pattern_comes_back_with_undo() {
    let mut rig = Rig::opened("block.rle", "x = 2, y = 2\n2o$2o!");
    rig.paint(9, 9, Cell::Alive);
    let board = rig.model.status.board;
    watch(&mut rig, 20, |rig| {
        assert_eq!(rig.model.status.board, board)
    });
    rig.send(Command::NextSoup(crate::Size::square(32)));
    assert!(rig.model.status.has_unsaved_edits && rig.model.dialogs.question.is_none());

    rig.send(Command::Undo);
    rig.send(Command::NextSoup(crate::Size::square(32)));
    assert!(rig.model.status.recipe.is_some());
    rig.send(Command::Undo);
    assert_eq!(rig.world().cells.population(), Ok(4));
}

#[test]
fn a_hidden_window_stops_its_board_unless_that_runs_at_unlimited_speed() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    rig.send(Command::Play);
    for (command, runs) in [
        (Command::Hidden(true), false),
        (Command::Hidden(false), true),
        (Command::Hidden(true), false),
        (Command::Speed(Speed::MAX), true),
    ] {
        rig.send(command);
        let before = rig.world().generation;
        rig.wait(10);
        assert_eq!(rig.world().generation > before, runs);
    }
}
