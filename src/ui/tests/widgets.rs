//! Tests the interface without serving its requests. The first tests apply actions straight to the
//! model, and check the commands and effects that it queues. The others click and type in the real
//! widgets under egui_kittest.

use super::rig::Rig;
use crate::board::Rect;
use crate::board::orientation::Turn;
use crate::engine::{Excerpts, Finding};
use crate::playback::{Command, Edit, LiveMismatch, Speed, Status, WorkerUpdate};
use crate::testing::recipe;
use crate::ui::action::{Button, EditAction, Tool};
use crate::ui::model::dialogs::Question;
use crate::ui::{Action, Effect, Model, Purpose};
use crate::{Board, Cell, Cells, Recipe, Size};
use egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

fn model(rule: &str) -> Model {
    Rig::generated(recipe(100, 100, rule)).model
}

impl Model {
    /// Applies `actions`, and takes all the queued effects except requests for frames.
    fn effects_of(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Effect> {
        for action in actions {
            self.apply(action);
        }
        self.requests
            .effects
            .drain(..)
            .filter(|effect| !matches!(effect, Effect::AskForFrame(_)))
            .collect()
    }

    /// Applies `actions`, and takes the queued commands. It panics on any other kind of effect.
    fn commands_of(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Command> {
        let command = |effect: Effect| match effect {
            Effect::Request(request) => request.command,
            other => panic!("{other:?}"),
        };
        self.effects_of(actions).into_iter().map(command).collect()
    }

    /// Returns the action that moves the pointer to the middle of a cell.
    fn at(&self, x: i128, y: i128) -> Action {
        Action::Point(Some(
            self.viewport
                .camera
                .pixel_of(crate::render::Position::middle_of(Rect::cell(x, y))),
        ))
    }
}

#[test]
fn speed_climbs_from_below_one_to_unlimited() {
    let mut model = model("Life");
    model.effects_of(vec![Action::Slower; 30]);
    assert_eq!(model.speed(), Speed(0.25));
    model.effects_of(vec![Action::Faster; 30]);
    assert_eq!(model.speed(), Speed::MAX);
}

#[test]
fn the_left_button_uses_the_tool_and_the_others_pan() {
    let mut model = model("Life");
    let drag = |model: &Model, tool, button| {
        [
            Action::Edit(EditAction::Use(tool)),
            model.at(10, 20),
            Action::Press(button),
            model.at(30, 25),
            Action::Release,
        ]
    };
    let effects = model.commands_of(drag(&model, Tool::Draw, Button::Tool));
    let [
        Command::Edit {
            edit: Edit::Stroke { from, to, .. },
            ..
        },
    ] = &effects[..]
    else {
        panic!("{effects:?}")
    };
    assert_eq!((*from, *to), ([10, 20], [30, 25]));

    model.effects_of(drag(&model, Tool::Select, Button::Tool));
    assert_eq!(
        model.commands_of([Action::Edit(EditAction::Copy)]),
        [Command::Copy {
            area: Rect {
                x: 10,
                y: 20,
                width: 21,
                height: 6
            },
            max_bytes: model.machine.clipboard_bytes,
            cut: None
        }]
    );

    assert_eq!(model.effects_of(drag(&model, Tool::Draw, Button::Pan)), []);
    let [x, y] = model
        .viewport
        .camera
        .centre
        .since(crate::render::Position::corner(30, 45));
    assert!(x.hypot(y) < 1e-6);
}

#[test]
fn a_paste_floats_turns_and_lands_where_it_is_clicked() {
    let mut model = model("Life");
    let effects = model.commands_of([
        Action::Edit(EditAction::Paste("3o$o!".into())),
        Action::Edit(EditAction::Turn(Turn::Clockwise)),
        Action::Edit(EditAction::Turn(Turn::FlipDown)),
        model.at(50, 60),
        Action::Press(Button::Tool),
    ]);
    let [
        Command::Edit {
            edit:
                Edit::Paste {
                    board,
                    x: 49,
                    y: 59,
                },
            ..
        },
    ] = &effects[..]
    else {
        panic!("{effects:?}")
    };
    assert_eq!(
        [0, 1, 2].map(|y| [0, 1].map(|x| board.get(x, y) == Cell::Alive)),
        [[false, true], [false, true], [true, true]]
    );

    for (text, cause) in [
        ("not a pattern", "not a pattern"),
        ("60000000o$60000000o!", "too many cells"),
    ] {
        model.apply(Action::Edit(EditAction::Paste(text.into())));
        assert!(
            model.tools.floating.is_none() && model.messages.0.last().unwrap().text.contains(cause)
        );
    }
}

#[test]
fn a_generated_board_is_copied_as_its_command() {
    let mut model = model("HighLife");
    model.status.generation = 77;
    let line = "soupglass run --size 100x100 --rule B36/S23 --edges wrap --fill random --seed 1 --generations 77";
    assert_eq!(
        model.effects_of([Action::CopyCommand]),
        [Effect::SetClipboard(line.into(), None)]
    );
    model.status.follows_recipe = false;
    assert_eq!(model.effects_of([Action::CopyCommand]), []);
}

fn harness(model: Model) -> Harness<'static, Model> {
    Harness::builder()
        .with_size([1280.0, 1000.0])
        .build_ui_state(super::rig::interface(), model)
}

/// Runs a few frames, and takes the commands that have been queued.
fn commands(harness: &mut Harness<'_, Model>) -> Vec<Command> {
    harness.run_steps(3);
    harness.state_mut().commands_of([])
}

/// Replaces the text of the field with this label by typing.
fn type_into(harness: &mut Harness<'_, Model>, field: &str, text: &str) {
    harness.get_by_label(field).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    text.chars()
        .for_each(|character| harness.event(egui::Event::Text(character.into())));
    harness.run_steps(2);
}

#[test]
fn the_dialog_makes_the_board_that_its_fields_describe() {
    let mut harness = harness(model("Life"));
    harness.get_by_label("New").click();
    harness.run_steps(3);
    harness.get_by_label("Barrier death").click();
    type_into(&mut harness, "N or WxH", "640x480");
    type_into(&mut harness, "seed", "9");
    harness.get_by_label("Create").click();
    let wanted = Recipe {
        seed: 9,
        barriers: Some(0.58),
        ..recipe(640, 480, "barrier")
    };
    assert_eq!(commands(&mut harness), [Command::Generate(wanted)]);

    harness.get_by_label("New").click();
    harness.run_steps(3);
    type_into(&mut harness, "N or WxH", "huge");
    harness.key_press(Key::Enter);
    assert_eq!(commands(&mut harness), []);
    harness.get_by_label_contains("is not a size");
}

#[test]
fn typing_in_a_field_triggers_no_shortcut() {
    let mut harness = harness(model("Life"));
    harness.key_press(Key::F7);
    harness.run_steps(3);
    type_into(&mut harness, "B3/S23", "Seeds");
    harness.key_press(Key::Enter);
    assert_eq!(
        commands(&mut harness),
        [Command::Rule("B2/S".parse().unwrap())]
    );
    harness.event(egui::Event::Text("=".into()));
    assert_eq!(commands(&mut harness), [Command::Speed(Speed(120.0))]);
}

#[test]
fn the_key_for_quitting_works_in_a_field_and_in_a_dialog() {
    for is_in_dialog in [false, true] {
        let mut harness = harness(model("Life"));
        harness.key_press(if is_in_dialog { Key::F1 } else { Key::F7 });
        harness.run_steps(3);
        if !is_in_dialog {
            type_into(&mut harness, "B3/S23", "See");
        }
        harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Q);
        harness.run_steps(3);
        assert_eq!(harness.state_mut().effects_of([]), [Effect::Quit]);
    }
}

#[test]
fn the_delete_key_of_a_mac_clears_the_selection_or_else_steps_back() {
    let mut harness = harness(model("Life"));
    harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    harness.key_press(Key::Backspace);
    assert_eq!(commands(&mut harness), [Command::StepBack]);
    harness
        .state_mut()
        .apply(Action::Edit(EditAction::SelectAll));
    harness.key_press(Key::Backspace);
    assert!(matches!(
        commands(&mut harness)[..],
        [Command::Edit {
            edit: Edit::Clear(_),
            ..
        }]
    ));
}

#[test]
fn a_paste_without_text_says_so() {
    let mut harness = harness(model("Life"));
    harness.event(egui::Event::Paste(String::new()));
    harness.run_steps(3);
    harness.get_by_label_contains("clipboard holds no text");
}

#[test]
fn barrier_death_can_be_animated_or_solved() {
    let mut harness = harness(model("barrier"));
    harness.get_by_label("Run").click();
    harness.get_by_label("Solve now").click();
    assert_eq!(
        commands(&mut harness),
        [Command::TogglePlay, Command::Solve]
    );
}

#[test]
fn help_opens_and_closes_and_one_key_hides_the_panel() {
    let mut harness = harness(model("Life"));
    harness.event(egui::Event::Text("?".into()));
    harness.run_steps(3);
    assert_eq!(harness.state().dialogs.question, Some(Question::Help));
    harness.get_by_label("Fly to the next busiest region");
    harness.key_press(Key::Escape);
    harness.event(egui::Event::Text("P".into()));
    harness.run_steps(3);
    assert!(
        harness.state().dialogs.question.is_none() && harness.query_by_label("Gallery").is_none()
    );
}

#[test]
fn a_mismatch_flies_to_its_cell_and_offers_to_save_an_example() {
    let mut model = model("Life");
    let example = recipe(5, 5, "Life").generate().unwrap().into();
    let (right, mut wrong) = (
        Board::new(Size::square(100)).unwrap(),
        Board::new(Size::square(100)).unwrap(),
    );
    wrong.set(70, 40, Cell::Alive).unwrap();
    let finding = Finding {
        between: ["gpu", "cpu"].map(String::from),
        generation: Some(13),
        excerpts: Excerpts::between(&Cells::Finite(wrong), &Cells::Finite(right))
            .unwrap()
            .unwrap(),
    };
    let mismatch = LiveMismatch { finding, example };
    let status = Status {
        mismatch: Some(mismatch),
        ..model.status.clone()
    };
    model.handle_update(WorkerUpdate {
        status: Some(status),
        ..WorkerUpdate::default()
    });
    let mut harness = harness(model);
    harness.run_steps(40);
    assert_eq!(harness.state().viewport.camera.centre.cell, [70, 40]);
    harness.get_by_label_contains("Mismatch at generation 13");
    harness.get_by_label("Save a board that shows it").click();
    harness.run_steps(3);
    assert_eq!(
        harness.state_mut().effects_of([]),
        [Effect::Browse(Purpose::Mismatch, "fault.rle".into())]
    );
}

#[test]
fn every_menu_and_dialog_fits_a_small_window() {
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0));
    let last_items = [
        ("File", "Quit Ctrl+Q"),
        ("Edit", "Turn clockwise >"),
        ("Board", "Size and edges… Ctrl+Shift+R"),
        ("View", "Usual interface size Ctrl+0"),
        ("Explore", "Chart how the engines scale W"),
        ("Gallery", "Close"),
        ("New", "Create"),
        ("Help", "Close"),
    ];
    for (opener, last) in last_items {
        let mut harness = harness(model("Life"));
        harness.set_size(window.size());
        harness.run_steps(2);
        harness
            .get_by_role_and_label(egui::Role::Button, opener)
            .click();
        harness.run_steps(5);
        let last = last.replace(
            "Ctrl",
            if cfg!(target_os = "macos") {
                "Cmd"
            } else {
                "Ctrl"
            },
        );
        assert!(
            window.contains_rect(harness.get_by_label_contains(&last).rect()),
            "{last}"
        );
    }
}

#[test]
fn a_small_window_scrolls_to_the_end_of_the_gallery() {
    let mut harness = harness(model("Life"));
    harness.set_size(egui::vec2(800.0, 600.0));
    harness.run_steps(2);
    harness.get_by_label("Gallery").click();
    harness.run_steps(5);
    harness.get_by_label_contains("A race").scroll_to_me();
    harness.run_steps(40);
    assert!(
        harness.get_by_label_contains("A race").rect().bottom()
            <= harness.get_by_label("Close").rect().top()
    );
}

#[test]
fn a_typed_position_is_gone_to_unless_it_is_off_the_board() {
    let mut harness = harness(model("Life"));
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::G);
    harness.run_steps(4);
    for text in ["100, 5", "12 34"] {
        type_into(&mut harness, "x, y", text);
        harness.key_press(Key::Enter);
        harness.run_steps(40);
        assert_eq!(
            harness
                .query_by_label_contains("is not on the 100 x 100 board")
                .is_some(),
            text == "100, 5"
        );
    }
    assert_eq!(harness.state().viewport.camera.centre.cell, [12, 34]);
    assert_eq!(commands(&mut harness), []);
}

#[test]
fn the_rule_editors_switches_text_and_search_stay_in_step() {
    let mut harness = harness(model("Life"));
    let rules = |harness: &mut Harness<'_, Model>| -> Vec<String> {
        let rule = |command| match command {
            Command::Rule(rule) => rule.to_string(),
            other => panic!("{other:?}"),
        };
        commands(harness).into_iter().map(rule).collect()
    };
    harness.key_press(Key::F7);
    harness.run_steps(3);
    for switch in ["Birth with 6", "Survival with 2"] {
        harness.get_by_label(switch).click();
        harness.run_steps(2);
    }
    assert_eq!(rules(&mut harness), ["B36/S23", "B36/S3"]);
    assert_eq!(harness.get_by_label("B3/S23").value().unwrap(), "B36/S3");

    type_into(&mut harness, "Search by name or rule", "star w");
    harness.key_press(Key::Enter);
    assert_eq!(rules(&mut harness), ["345/2/4"]);
    for _ in 0..3 {
        harness
            .state_mut()
            .apply(Action::Rule(crate::ui::action::RuleAction::Back));
    }
    assert_eq!(rules(&mut harness), ["B36/S3", "B36/S23", "B3/S23"]);
}

#[test]
fn a_new_board_takes_a_typed_rule_and_refuses_a_wrong_one() {
    let mut harness = harness(model("Life"));
    harness.get_by_label("New").click();
    harness.run_steps(3);
    type_into(&mut harness, "rule", "B3/S29");
    harness.key_press(Key::Enter);
    assert_eq!(commands(&mut harness), []);
    type_into(&mut harness, "rule", "B37/S238");
    harness.key_press(Key::Enter);
    let [Command::Generate(recipe)] = commands(&mut harness)[..] else {
        panic!("no board was asked for")
    };
    assert_eq!(recipe.rule.to_string(), "B37/S238");
}
