//! Tests the census, which counts the objects on a board, from the user's action through the
//! worker's count to the camera and the clipboard. A `Rig` joins the window's model to the worker's
//! player without a window. A *find* is one counted object.

use super::rig::Rig;
use crate::board::Rect;
use crate::playback::{Command, FrameRequest};
use crate::testing::recipe;
use crate::ui::action::CensusAction;
use crate::ui::model::census::is_census;
use crate::ui::{Action, Effect};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

/// A torus with two blocks, and a glider that hits the second block after a while.
const BOARD: &str =
    "#CXRLE Pos=-50,-50\nx = 0, y = 0, rule = B3/S23:T100,100\nbo38b2o$2bo37b2o$3o58$60b2o$60b2o!";

impl Rig {
    fn census(&mut self, action: CensusAction) {
        self.act(Action::Census(action));
    }

    fn await_census(&mut self) {
        while self.model.requests.progress_of(is_census).is_some() {
            std::thread::yield_now();
            self.wait(1);
        }
    }

    /// Asks the worker for a frame as the window would, and lets the camera come to rest. Returns
    /// the cell in the middle of the view.
    fn look(&mut self) -> [i128; 2] {
        let (board, named, followed) = (
            self.model.status.board,
            self.model.labels().places_to_name(),
            self.model.viewport.followed(),
        );
        self.player.ask_for_frame(FrameRequest {
            board,
            places_to_name: named,
            followed,
            ..Default::default()
        });
        self.wait(2);
        self.model.viewport.glide(60.0);
        self.model.viewport.camera.centre.cell
    }
}

/// Returns a rig that has opened `BOARD` and finished its census.
fn counted() -> Rig {
    let mut rig = Rig::opened("board.rle", BOARD);
    rig.act(Action::ToggleCensus);
    rig.await_census();
    rig
}

#[test]
fn the_finds_of_a_kind_are_visited_in_turn_and_copied() {
    let mut rig = counted();
    let mut visit = |action| {
        rig.census(action);
        rig.look()
    };
    let actions = [
        CensusAction::Choose(0),
        CensusAction::Next,
        CensusAction::Next,
        CensusAction::Previous,
    ];
    assert_eq!(
        actions.map(&mut visit),
        [[41, 1], [61, 61], [41, 1], [61, 61]]
    );

    rig.census(CensusAction::CopyPattern);
    rig.census(CensusAction::CopyApgcode);
    let copied = ["x = 2, y = 2, rule = B3/S23\n2o$2o!\n", "xs4_33"]
        .map(|text| Effect::SetClipboard(text.into(), None));
    assert_eq!(rig.effects, copied);
}

#[test]
fn a_spaceship_is_found_where_it_has_flown_to_and_followed_until_it_crashes() {
    let mut rig = counted();
    rig.send(Command::Seek(40));
    rig.census(CensusAction::Choose(1));
    assert_eq!(rig.look(), [11, 11]);
    rig.send(Command::Seek(120));
    assert_eq!(
        (
            rig.look(),
            rig.model.census.census.as_ref().unwrap().generation
        ),
        ([31, 31], 0)
    );

    assert!(!rig.has_said("gone"));
    rig.send(Command::Seek(300));
    rig.look();
    assert!(rig.has_said("gone") && rig.model.viewport.followed().is_none());
}

#[test]
fn an_object_is_named_when_it_is_pointed_at_or_selected() {
    let mut rig = Rig::opened("board.rle", BOARD);
    let pixel = rig
        .model
        .viewport
        .camera
        .pixel_of(crate::render::Position::middle_of(Rect::cell(1, 1)));
    rig.act(Action::Point(Some(pixel)));
    rig.model.tools.selection = Some(Rect::square(55, 55, 10));
    rig.look();
    assert_eq!(
        rig.model.labels().pointed_object().unwrap().0.behaviour(),
        "c/4 diagonal"
    );
    assert_eq!(
        rig.model
            .labels()
            .selected_objects()
            .map(|(kind, _)| kind.title())
            .collect::<Vec<_>>(),
        ["block"]
    );
}

#[test]
fn a_census_of_another_board_is_dropped_and_a_refused_one_says_why() {
    let mut rig = counted();
    rig.census(CensusAction::Count);
    rig.send(Command::Generate(recipe(50, 50, "B03/S23")));
    rig.wait(5);
    assert!(rig.model.census.census.is_none());

    rig.census(CensusAction::Count);
    assert!(
        rig.has_said("no separate objects") && rig.model.requests.progress_of(is_census).is_none()
    );
}

#[test]
fn a_click_on_a_row_of_the_panel_chooses_its_kind() {
    let mut harness = Harness::builder()
        .with_size([800.0, 600.0])
        .build_ui_state(super::rig::interface(), counted().model);
    harness.get_by_label("3 objects of 2 kinds");
    harness.get_by_label("Visit glider").click();
    harness.run_steps(3);
    harness.get_by_label("Mark all").click();
    harness.run_steps(3);
    assert_eq!(
        harness.get_by_label("Mark all").accesskit_node().toggled(),
        Some(true.into())
    );
    assert!(harness.state().viewport.followed().is_some());
}
