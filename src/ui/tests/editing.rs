//! Tests the tools, the selection, pasting and resizing, from the user's action to the cells. A
//! `Rig` joins the window's model to the worker's player without a window. Boards are written as
//! rows with spaces between them, in which `*` is alive, `.` is dead and `X` is a barrier.

use super::rig::Rig;
use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::playback::{Command, Reshape, as_text};
use crate::testing::recipe;
use crate::ui::Action;
use crate::ui::action::EditAction::{
    Crop, Fill, Invert, Nudge, Paint, Paste, Place, Randomise, SelectAll, Use,
};
use crate::ui::action::{Button, EditAction, Tool};
use crate::ui::model::dialogs::Question;
use crate::{Cell, Edges, Size};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

fn board(rows: &str) -> Rig {
    Rig::opened("board.txt", &rows.replace(' ', "\n"))
}

impl Rig {
    fn edit(&mut self, action: EditAction) {
        self.act(Action::Edit(action));
    }

    fn drag(&mut self, tool: Tool, [x, y]: [i128; 2], [to_x, to_y]: [i128; 2]) {
        self.edit(Use(tool));
        self.point_at(x, y);
        self.act(Action::Press(Button::Tool));
        self.point_at(to_x, to_y);
        self.act(Action::Release);
    }

    /// Returns the board as text, with a space between rows.
    fn rows(&mut self) -> String {
        let cells = self.world().cells;
        as_text(
            cells.crop(cells.extent()).unwrap(),
            "barrier".parse().unwrap(),
        )
        .unwrap()
        .trim()
        .replace('\n', " ")
    }
}

#[test]
fn a_click_toggles_one_cell_with_the_chosen_paint() {
    let mut rig = board("*.X");
    for (paint, x, wanted) in [
        (State::Alive, 1, "**X"),
        (State::Alive, 0, ".*X"),
        (State::Barrier, 1, ".XX"),
        (State::Barrier, 2, ".X."),
    ] {
        rig.edit(Paint(paint));
        rig.drag(Tool::Draw, [x, 0], [x, 0]);
        assert_eq!(rig.rows(), wanted);
    }
    rig.drag(Tool::Pan, [0, 0], [0, 0]);
    assert!(rig.rows() == ".X." && rig.has_said("choose Draw"));
}

#[test]
fn lines_and_rectangles_are_each_undone_at_once() {
    let mut rig = board("...X .... .... ....");
    rig.drag(Tool::Line, [0, 0], [3, 3]);
    assert_eq!(rig.rows(), "*..X .*.. ..*. ...*");
    rig.send(Command::Undo);
    rig.drag(Tool::Rectangle, [2, 3], [0, 1]);
    assert_eq!(rig.rows(), "...X ***. *.*. ***.");
    rig.send(Command::Undo);
    rig.model.tools.fills_rectangles = true;
    rig.drag(Tool::Rectangle, [2, 3], [0, 1]);
    assert_eq!(rig.rows(), "...X ***. ***. ***.");
}

#[test]
fn a_selection_is_carried_and_turned_without_leaving_the_board() {
    let mut rig = board("**X.. *.... .....");
    rig.drag(Tool::Select, [-3, -3], [2, 1]);
    rig.drag(Tool::Select, [0, 0], [9, 1]);
    assert_eq!(
        (rig.rows().as_str(), rig.model.tools.selection),
        (
            "..... ..**X ..*..",
            Some(Rect {
                x: 2,
                y: 1,
                width: 3,
                height: 2
            })
        )
    );
    rig.edit(EditAction::Turn(Turn::FlipAcross));
    assert_eq!(rig.rows(), "..... ..X** ....*");
    rig.edit(EditAction::Turn(Turn::Clockwise));
    assert_eq!(rig.rows(), "...X. ...*. ..**.");
    rig.send(Command::Undo);
    assert_eq!(rig.rows(), "..... ..X** ....*");
    rig.edit(SelectAll);
    rig.edit(EditAction::Turn(Turn::Clockwise));
    assert!(rig.has_said("would not fit") && rig.rows() == "..... ..X** ....*");
}

#[test]
fn a_selection_is_inverted_filled_and_randomised_the_same_way_on_replay() {
    let mut rig = board("*.X. ....");
    rig.drag(Tool::Select, [0, 0], [2, 1]);
    rig.edit(Invert);
    assert_eq!(rig.rows(), ".*X. ***.");
    rig.edit(Paint(State::Barrier));
    rig.edit(Fill);
    assert_eq!(rig.rows(), "XXX. XXX.");

    let mut rig = Rig::generated(crate::Recipe {
        density: Some(0.0),
        ..recipe(2048, 70, "Life")
    });
    rig.edit(SelectAll);
    rig.edit(Randomise);
    let cells = rig.world().cells;
    let [left, right] = [0, 1024].map(|x| {
        cells
            .crop(Rect {
                x,
                y: 0,
                width: 1024,
                height: 70,
            })
            .unwrap()
    });
    assert!(left != right && cells.population().unwrap().abs_diff(1024 * 70) < 2000);
    rig.send(Command::Undo);
    rig.send(Command::Redo);
    assert_eq!(rig.world().cells, cells);
}

#[test]
fn a_paste_is_nudged_and_placed_by_keys_and_knows_its_rule() {
    let mut rig = Rig::opened("a.rle", "x = 0, y = 0, rule = B3/S23:P4,3\n!");
    rig.edit(Paste("o!".into()));
    assert_eq!(rig.model.tools.floating.as_ref().unwrap().rule, None);
    rig.edit(Paste("x = 1, y = 1, rule = B03/S23\no!".into()));
    assert_eq!(
        rig.model.tools.floating.as_ref().unwrap().rule,
        "B03/S23".parse().ok()
    );
    for action in [Nudge([1, 0]), Nudge([0, -1]), Place] {
        rig.edit(action);
    }
    assert_eq!(rig.rows(), "...* .... ....");
}

#[test]
fn a_paste_gives_its_notices_and_takes_the_board_s_rule_where_its_own_is_in_doubt() {
    let mut rig = Rig::opened("a.rle", "x = 0, y = 0, rule = B3/S23:P3,3\n!");
    rig.edit(Paste("xs4_33\nxp2_7".into()));
    assert!(
        matches!(&rig.model.dialogs.question, Some(Question::LeaveOut(reason, _)) if reason.contains("another pattern"))
    );
    rig.act(Action::Confirm);
    assert!(rig.has_said("another pattern") && rig.model.tools.floating.is_some());
    rig.edit(Paste(".x.\n..x\nxxx".into()));
    rig.edit(Place);
    assert!(rig.rows() == ".*. ..* ***" && !rig.has_said("barrier"));
}

#[test]
fn a_file_that_holds_more_than_its_board_is_not_saved_over_without_asking() {
    for text in [
        "2o$2o!\n3o$o!\n",
        "int b[2][2] = {{0, 1}, {1, 1}};\n",
        "x = 2, y = 1, rule = LifeSuper\nAB!",
    ] {
        let mut rig = Rig::opened("a.txt", text);
        rig.paint(1, 0, Cell::Dead);
        rig.act(Action::Save);
        assert!(
            rig.model.dialogs.question.is_some() && rig.text("a.txt") == text,
            "{text}"
        );
        rig.act(Action::Confirm);
        assert_ne!(rig.text("a.txt"), text);
    }
}

#[test]
fn a_pattern_goes_onto_a_torus_with_its_edits_and_comes_back_by_undo() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.paint(0, 0, Cell::Alive);
    let before = rig.world();
    rig.send(Command::Reshape(Reshape::Resize(
        Size::square(2),
        Edges::Wrap,
    )));
    assert!(rig.has_said("3 x 3, and does not fit") && rig.world() == before);
    rig.send(Command::Reshape(Reshape::Resize(
        Size::new(5, 3).unwrap(),
        Edges::Wrap,
    )));
    assert_eq!(
        (rig.rows().as_str(), rig.world().edges),
        (".**.. ...*. .***.", Edges::Wrap)
    );
    assert!(rig.model.dialogs.question.is_none() && rig.model.title().starts_with("*a.rle"));

    rig.drag(Tool::Select, [1, 1], [3, 2]);
    rig.edit(Crop);
    assert_eq!(
        (rig.rows().as_str(), rig.world().edges),
        ("..* ***", Edges::Wrap)
    );
    rig.send(Command::Undo);
    rig.send(Command::Undo);
    assert_eq!(rig.world(), before);
}

#[test]
fn resizing_hides_neither_a_solved_puzzle_nor_later_edits() {
    let resize = Command::Reshape(Reshape::Resize(Size::square(9), Edges::Dead));
    let mut rig = board(".*X*");
    rig.send(Command::Solve);
    rig.send(resize.clone());
    assert!(rig.model.has_unsaved_edits());
    rig.act(Action::Save);
    assert!(
        matches!(rig.model.dialogs.question, Some(Question::ReplaceFile(..)))
            && rig.text("board.txt") == ".*X*"
    );

    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.send(Command::Seek(8));
    rig.paint(0, 0, Cell::Alive);
    rig.send(Command::Reset);
    rig.send(resize);
    assert!(matches!(
        rig.model.dialogs.question,
        Some(Question::SaveFirst(_))
    ));
}

#[test]
fn the_clipboard_opens_as_a_board_and_junk_leaves_the_old_one() {
    let mut rig = board("*.X");
    rig.send(Command::OpenText("hello".into()));
    assert!(rig.has_said("clipboard") && rig.rows() == "*.X");
    rig.send(Command::OpenText(format!(
        "#N Flyer\n#C It flies.\n{GLIDER}"
    )));
    let status = &rig.model.status;
    assert_eq!(
        (
            status.name.as_deref(),
            status.comments.as_str(),
            &status.file
        ),
        (Some("Flyer"), "It flies.\n", &None)
    );
}

#[test]
fn a_pasted_dead_cell_sets_a_settled_flood_running_again() {
    let mut rig = board("***X* ***X*");
    rig.send(Command::Solve);
    rig.point_at(0, 0);
    rig.edit(Paste("X.".into()));
    rig.edit(Place);
    rig.wait(200);
    assert_eq!(rig.world().cells.population(), Ok(2));
}

#[test]
fn a_selection_floats_over_what_it_passes_until_something_else_changes_the_board() {
    let mut rig = board("X.*.. *....");
    rig.drag(Tool::Select, [0, 0], [0, 1]);
    for (action, wanted) in [
        (Nudge([2, 0]), "..X.. ..*.."),
        (EditAction::Turn(Turn::FlipDown), "..*.. ..X.."),
        (Nudge([1, 0]), "..**. ...X."),
        (Nudge([9, 0]), "..*.* ....X"),
    ] {
        rig.edit(action);
        assert_eq!(rig.rows(), wanted);
    }
    rig.edit(Nudge([-2, 0]));
    rig.paint(0, 0, Cell::Barrier);
    rig.edit(Nudge([1, 0]));
    assert_eq!(rig.rows(), "X..*. ...X.");
}

#[test]
fn a_selection_or_a_paste_is_stepped_alone_while_the_board_stands_still() {
    let with_blinker = |glider: &str| format!("x = 14, y = 14, rule = B3/S23:P14,14\n{glider}");
    let wanted = crate::testing::read(&with_blinker("3$4bo$5bo$3b3o5$9b3o!")).cells;

    let mut rig = Rig::opened("a.rle", &with_blinker("2$3bo$4bo$2b3o6$9b3o!"));
    rig.drag(Tool::Select, [2, 2], [4, 4]);
    rig.edit(EditAction::StepAlone);
    // These two are asked for before the worker has answered any of them.
    rig.queue(Action::Edit(EditAction::StepAlone));
    rig.queue(Action::Edit(EditAction::StepAlone));
    rig.serve();
    rig.edit(EditAction::StepAlone);
    assert_eq!(
        (rig.world().generation, rig.model.tools.selection),
        (0, Some(Rect::square(3, 3, 3)))
    );
    assert_eq!(rig.world().cells, wanted);

    let mut rig = Rig::opened("a.rle", &with_blinker("10$9b3o!"));
    rig.point_at(3, 3);
    rig.edit(Paste(GLIDER.into()));
    (0..4).for_each(|_| rig.edit(EditAction::StepAlone));
    rig.edit(Place);
    assert_eq!(rig.world().cells, wanted);
}

#[test]
fn a_stamp_can_be_placed_again_until_escape_and_a_paste_only_once() {
    for (action, population) in [
        (EditAction::Stamp(GLIDER.into()), 10),
        (Paste(GLIDER.into()), 5),
    ] {
        let mut rig = Rig::opened("empty.rle", "x = 0, y = 0, rule = B3/S23:T40,40\n!");
        rig.point_at(5, 5);
        rig.edit(action);
        for x in [5, 15, 25] {
            rig.point_at(x, 5);
            if x == 25 {
                rig.act(Action::Escape);
            }
            rig.edit(Place);
        }
        assert_eq!(rig.world().cells.population(), Ok(population));
    }
}
