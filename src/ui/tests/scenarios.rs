//! Tests, one at a time, the ways in which the window could lose or misreport work. A `Rig` joins
//! the window's model to the worker's player without a window. Its `queue` applies an action
//! without letting the player serve it, so that a test can order events exactly, and its `act`
//! serves it too.

use super::rig::{InjectedFault, Rig, new_folder};
use crate::board::Rect;
use crate::engine::EngineSpec;
use crate::playback::{
    AtEnd, CloseMode, Command, CompareMode, Edit, Ending, Origin, Outcome, Reshape, Speed,
};
use crate::testing::{expected, read, recipe, soup, start_wrong};
use crate::ui::action::EditAction;
use crate::ui::model::dialogs::Question;
use crate::ui::{Action, Effect, Purpose};
use crate::{Cell, Edges, EngineKind, Fill, Recipe, Simulation, Size, format};
use std::sync::Arc;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!\n";
const PUZZLE: &str = "2 5\n.**X*\n***X*\n";

fn engine(kind: EngineKind) -> Command {
    Command::Engine {
        spec: EngineSpec::default().with_kind(kind),
        adapter: None,
    }
}

impl Rig {
    fn is_asking_to_replace(&self) -> bool {
        matches!(self.model.dialogs.question, Some(Question::ReplaceFile(..)))
    }

    fn is_asking_to_save(&self) -> bool {
        matches!(self.model.dialogs.question, Some(Question::SaveFirst(_)))
    }

    fn population(&mut self) -> u128 {
        self.world().cells.population().unwrap()
    }
}

#[test]
fn a_save_never_writes_the_board_that_has_just_replaced_its_own() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.queue(Action::Reseed);
    rig.act(Action::Save);
    assert!(rig.text("a.rle") == GLIDER && rig.has_said("Saving did not happen"));

    // The same holds if the board is replaced while the file dialog is open.
    rig.act(Action::Browse(Purpose::Save));
    rig.act(Action::Reseed);
    rig.act(Action::Chose(Purpose::Save, rig.path("a.rle")));
    assert_eq!(rig.text("a.rle"), GLIDER);
}

#[test]
fn saving_asks_before_an_answer_or_a_later_generation_replaces_the_file() {
    for (name, text, command) in [
        ("p.txt", PUZZLE, Command::Solve),
        ("a.rle", GLIDER, Command::Step),
    ] {
        let mut rig = Rig::opened(name, text);
        rig.send(command);
        rig.act(Action::Save);
        assert!(rig.is_asking_to_replace() && rig.text(name) == text);
        rig.act(Action::Confirm);
        assert_ne!(rig.text(name), text);
    }
}

#[test]
fn saving_asks_if_another_program_has_written_the_file() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    std::fs::write(rig.path("a.rle"), "2o$2o!").unwrap();
    rig.act(Action::Save);
    assert!(rig.is_asking_to_replace());
}

#[test]
fn an_edit_in_the_future_is_unsaved_and_saving_first_includes_it() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.send(Command::Seek(100));
    rig.paint(0, 0, Cell::Alive);
    let edited = rig.world();
    rig.send(Command::Seek(50));
    for action in [Action::Save, Action::Confirm, Action::Quit] {
        rig.act(action);
    }
    assert!(rig.is_asking_to_save() && !rig.has_quit());
    rig.act(Action::SaveFirst);
    rig.act(Action::Confirm);
    assert!(rig.has_quit());
    assert_eq!(read(&rig.text("a.rle")), edited);
}

#[test]
fn the_rest_of_a_stroke_that_was_saved_halfway_is_unsaved() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    let part = |x: i128| Command::Edit {
        edit: Edit::Stroke {
            from: [x, 0],
            to: [x + 1, 0],
            radius: 0.1,
            cell: Cell::Alive.into(),
        },
        gesture: 1,
    };
    rig.send(part(0));
    rig.act(Action::Save);
    rig.send(part(1));
    rig.act(Action::Quit);
    assert!(rig.is_asking_to_save());
}

#[test]
fn a_jump_that_runs_out_of_memory_shows_the_generation_that_it_reached() {
    let world = read("x=2,y=4,rule=B2/S\n2o$2o$o$3o!");
    let mut rig = Rig::new(Origin::World(world.clone()), None, new_folder(), |setup| {
        setup.options.memory = Some(100_000);
        setup.start_engine = Arc::new(Simulation::start);
    });
    rig.send(Command::Seek(100_000));
    assert!(rig.has_said("--memory") && rig.model.status.generation > 0);
    assert_eq!(
        rig.world().cells,
        expected(&world, rig.model.status.generation)
    );
}

#[test]
fn a_huge_stroke_on_the_plane_can_be_cancelled_or_undone_and_takes_little_history() {
    let world = read("bo$2bo$3o!");
    let mut rig = Rig::new(Origin::World(world.clone()), None, new_folder(), |_| {});
    let edit = Edit::Stroke {
        from: [0, 0],
        to: [9000, 5000],
        radius: 3000.0,
        cell: Cell::Alive.into(),
    };
    for delay in [3, 100] {
        rig.plan(Some((InjectedFault::Cancel, delay)));
        rig.send(Command::Edit {
            edit: edit.clone(),
            gesture: 1,
        });
        assert_eq!(
            (rig.outcomes.pop(), rig.world()),
            (Some(Outcome::Cancelled), world.clone())
        );
        assert!(!rig.model.has_unsaved_edits());
    }
    rig.send(Command::Edit { edit, gesture: 2 });
    assert!(rig.population() > 80_000_000 && rig.player.timeline().history_bytes() < 1 << 22);
    rig.send(Command::Undo);
    assert_eq!(rig.world(), world);
}

#[test]
fn quitting_does_not_wait_for_an_edit_but_asks_about_it() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.queue(Action::Do(Command::Edit {
        edit: Edit::Clear(Rect::square(0, 0, 20)),
        gesture: 1,
    }));
    rig.queue(Action::Quit);
    assert!(rig.is_asking_to_save());
    rig.queue(Action::Confirm);
    assert!(rig.has_quit());
}

#[test]
fn saving_first_goes_on_only_if_that_very_save_works() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.paint(0, 0, Cell::Alive);
    rig.act(Action::Quit);
    rig.queue(Action::SaveFirst);
    rig.act(Action::Escape);
    assert_eq!(rig.text("a.rle"), GLIDER);
    rig.act(Action::Save);
    assert!(!rig.has_quit() && rig.text("a.rle") != GLIDER);

    let mut rig = Rig::generated(recipe(20, 20, "Life"));
    rig.act(Action::Edit(EditAction::SelectAll));
    for action in [
        Action::Edit(EditAction::Clear),
        Action::Quit,
        Action::SaveFirst,
        Action::Chose(Purpose::Save, rig.path("no/folder.rle")),
    ] {
        rig.act(action);
    }
    assert!(!rig.has_quit() && rig.has_said("cannot write"));
}

#[test]
fn quitting_waits_for_a_save_that_is_under_way() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.paint(0, 0, Cell::Alive);
    rig.queue(Action::Save);
    rig.queue(Action::Quit);
    assert!(!rig.has_quit() && rig.model.dialogs.question.is_none());
    rig.serve();
    assert!(rig.has_quit());
}

#[test]
fn escape_cancels_a_new_board_and_a_change_of_engine() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    let maze = Recipe {
        fill: Fill::Maze,
        ..recipe(3000, 3000, "barrier")
    };
    for command in [Command::Generate(maze), engine(EngineKind::Reference)] {
        rig.queue(Action::Do(command));
        rig.act(Action::Escape);
        assert_eq!(rig.outcomes.pop(), Some(Outcome::Cancelled));
    }
    assert_eq!(
        (rig.model.status.engine, rig.world()),
        (EngineKind::Cpu, read(GLIDER))
    );

    // Cancelling also stops a fill that has begun, and not only a request that is still waiting.
    let progress = crate::progress::Progress::default();
    progress.cancel();
    for &fill in Fill::ALL.iter().filter(|&&fill| fill != Fill::Empty) {
        assert!(
            Recipe { fill, ..maze }
                .generate_with_progress(&progress)
                .is_err(),
            "{fill}"
        );
    }
}

#[test]
fn a_board_that_cannot_fit_leaves_the_old_one() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.send(Command::Generate(recipe(1 << 28, 1 << 28, "Life")));
    assert!(rig.has_said("is available") && rig.world() == read(GLIDER));
}

#[test]
fn a_torus_that_was_given_a_barrier_rule_reseeds() {
    let mut rig = Rig::generated(Recipe {
        edges: Some(Edges::Wrap),
        density: Some(0.5),
        ..recipe(30, 30, "Life")
    });
    rig.send(Command::Rule("barrier".parse().unwrap()));
    rig.act(Action::Do(Command::AtEnd(AtEnd::Reseed)));
    rig.send(Command::TogglePlay);
    rig.wait(20);
    assert!(
        rig.model.status.board.0 > 0
            && rig.model.status.is_running
            && rig.model.messages.0.is_empty()
    );
}

#[test]
fn the_last_turn_is_exact_at_every_speed_and_stays_after_solving() {
    for speed in [Speed(250.0), Speed::MAX] {
        let serpentine = Origin::Recipe(Recipe {
            fill: Fill::Serpentine,
            ..recipe(21, 21, "barrier")
        });
        let mut rig = Rig::new(serpentine, None, new_folder(), |setup| {
            setup.start_engine = Arc::new(Simulation::start)
        });
        rig.act(Action::Do(Command::Speed(speed)));
        rig.send(Command::TogglePlay);
        rig.wait(40);
        for command in [Command::Solve, Command::Step, Command::Seek(1000)] {
            let status = &rig.model.status;
            assert_eq!(
                (status.generation, status.solved_at, status.ending),
                (220, None, Some(Ending::Settled))
            );
            rig.send(command);
        }
    }
}

#[test]
fn what_is_drawn_on_a_new_empty_board_stays() {
    for rule in ["barrier", "Life"] {
        let mut rig = Rig::generated(recipe(20, 20, "Life"));
        rig.send(Command::TogglePlay);
        rig.send(Command::Generate(Recipe {
            fill: Fill::Empty,
            ..recipe(20, 20, rule)
        }));
        for x in [2, 6, 10] {
            rig.wait(3);
            rig.paint(x, 5, Cell::Alive);
        }
        rig.wait(3);
        assert_eq!(rig.population(), 3, "{rule}");
    }
}

#[test]
fn only_opening_a_wall_sets_a_settled_flood_going() {
    let mut rig = Rig::opened("p.txt", PUZZLE);
    rig.send(Command::Solve);
    rig.paint(0, 0, Cell::Alive);
    rig.wait(5);
    assert_eq!(rig.population(), 3);
    rig.paint(3, 0, Cell::Dead);
    rig.wait(5);
    assert_eq!(rig.population(), 0);
}

#[test]
fn a_run_comes_back_after_any_number_of_stray_new_boards() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    rig.send(Command::Seek(500));
    let run = rig.world();
    for _ in 0..40 {
        rig.act(Action::Reseed);
    }
    while rig.model.status.can_undo {
        rig.send(Command::Undo);
    }
    assert_eq!(rig.world(), run);
}

#[test]
fn a_long_run_that_undo_cannot_keep_is_asked_about() {
    let mut rig = Rig::new(
        Origin::Recipe(recipe(40, 40, "Life")),
        None,
        new_folder(),
        |setup| setup.history_cap = 100,
    );
    rig.send(Command::Seek(500));
    rig.act(Action::Reseed);
    assert!(
        matches!(rig.model.dialogs.question, Some(Question::DropRun(..)))
            && rig.model.status.generation == 500
    );
    rig.act(Action::Confirm);
    assert_eq!(rig.model.status.generation, 0);
}

#[test]
fn a_picture_replaces_no_file_that_the_user_has_not_been_asked_about() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    std::fs::write(rig.path("a.png"), "first").unwrap();
    // A native dialog would have asked about `a`, but the file that is written is `a.png`.
    for action in [
        Action::Typed(Purpose::Picture, rig.path("a.png")),
        Action::Chose(Purpose::Picture, rig.path("a")),
    ] {
        rig.act(action);
        assert!(rig.is_asking_to_replace() && rig.text("a.png") == "first");
        rig.act(Action::Escape);
    }
}

#[test]
fn what_the_clipboard_cannot_take_is_neither_copied_nor_cut() {
    let mut rig = Rig::generated(recipe(300, 300, "Life"));
    let before = rig.world();
    rig.act(Action::Edit(EditAction::SelectAll));
    rig.act(Action::Edit(EditAction::Cut));
    assert!(rig.has_said("clipboard takes") && rig.world() == before);
    assert!(
        !rig.effects
            .iter()
            .any(|effect| matches!(effect, Effect::SetClipboard(..)))
    );
}

#[test]
fn a_cut_that_the_clipboard_refuses_is_undone() {
    let mut rig = Rig::generated(recipe(10, 10, "Life"));
    let before = rig.world();
    rig.act(Action::Edit(EditAction::SelectAll));
    rig.act(Action::Edit(EditAction::Cut));
    assert_eq!(rig.world().cells.population().unwrap(), 0);
    let Some(Effect::SetClipboard(_, cut)) = rig.effects.pop() else {
        panic!("nothing was copied")
    };
    rig.act(Action::ClipboardRefused(cut));
    assert!(rig.has_said("nothing was cut") && rig.world() == before);
}

#[test]
fn a_board_that_is_saved_without_an_extension_gets_one() {
    let mut rig = Rig::generated(recipe(10, 10, "Life"));
    rig.act(Action::Chose(Purpose::Save, rig.path("glider")));
    assert_eq!(read(&rig.text("glider.rle")).cells, rig.world().cells);
}

#[test]
fn an_endless_name_makes_a_short_title() {
    let mut world = read(GLIDER);
    world.notes.name = Some("é".repeat(10_000_000));
    assert!(
        Rig::new(Origin::World(world), None, new_folder(), |_| {})
            .model
            .title()
            .len()
            < 400
    );
}

#[test]
fn a_mismatch_stays_found_and_the_wrong_board_goes_no_further() {
    let world = soup(100, 60, "Life", Edges::Wrap);
    let mut rig = Rig::new(Origin::World(world.clone()), None, new_folder(), |setup| {
        setup.start_engine = Arc::new(|world, options, progress| match options.kind {
            EngineKind::Cpu => start_wrong(world, options, progress),
            _ => Simulation::start(world, options, progress),
        });
    });
    rig.act(Action::ToggleLockstep);
    rig.send(Command::Seek(13));
    let found = rig.model.status.mismatch.clone();
    assert!(found.is_some());

    rig.send(Command::Step);
    assert!(rig.has_said("wrong from the mismatch on") && rig.model.status.generation == 13);
    rig.act(Action::Chose(Purpose::Save, rig.path("right.rle")));
    assert_eq!(read(&rig.text("right.rle")).cells, expected(&world, 13));
    for command in [
        engine(EngineKind::Reference),
        Command::Step,
        Command::Lockstep(false),
        Command::Reset,
        Command::Seek(14),
    ] {
        rig.send(command);
        assert_eq!(rig.model.status.mismatch, found);
        assert_eq!(
            rig.world().cells,
            expected(&world, rig.model.status.generation)
        );
    }
    rig.act(Action::Reseed);
    assert!(rig.player.close(CloseMode::DropEdits).has_found_mismatch);
}

#[test]
fn a_panic_is_shown_and_the_work_can_still_be_saved() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.paint(0, 0, Cell::Alive);
    let edited = rig.world();
    rig.plan(Some((InjectedFault::Panic, 7)));
    rig.send(Command::TogglePlay);
    rig.wait(20);
    assert!(rig.has_said("Internal error: an injected panic") && !rig.model.status.is_running);
    rig.act(Action::Save);
    rig.act(Action::Confirm);
    let saved = read(&rig.text("a.rle"));
    assert_eq!(saved.cells, expected(&edited, saved.generation));
}

#[test]
fn a_window_that_is_ended_offers_its_edits_at_the_next_start() {
    let next_start = |folder| Rig::new(Origin::Recipe(recipe(9, 9, "Life")), None, folder, |_| {});
    for is_killed in [false, true] {
        let mut rig = Rig::opened("a.rle", GLIDER);
        rig.send(Command::Seek(9));
        rig.paint(0, 0, Cell::Alive);
        let (edited, folder) = (rig.world(), rig.folder.clone());
        rig.send(Command::Reset);
        if is_killed {
            rig.wait(15);
            assert!(
                next_start(folder.clone()).model.dialogs.backups.is_empty(),
                "its window is still open"
            );
            drop(rig);
        } else {
            rig.player
                .close(CloseMode::KeepEdits)
                .backup
                .unwrap()
                .unwrap();
        }

        // A backup that is postponed is offered again at the next start.
        next_start(folder.clone()).act(Action::PostponeBackup);
        let mut rig = next_start(folder.clone());
        rig.act(Action::RecoverBackup);
        assert!(
            rig.world() == edited
                && rig.model.title().starts_with("*a.rle")
                && rig.model.dialogs.backups.is_empty()
        );
        rig.act(Action::Save);
        rig.act(Action::Confirm);
        assert_eq!(
            format::open(rig.path("a.rle"), &Default::default())
                .unwrap()
                .world,
            edited
        );
        assert_eq!(std::fs::read_dir(rig.path("backups")).unwrap().count(), 0);
    }
}

#[test]
fn a_board_is_unsaved_again_once_the_crop_or_resize_that_was_saved_is_undone() {
    let resize = Reshape::Resize(Size::square(9), Edges::Dead);
    for reshape in [Reshape::Crop(Rect::square(9, 9, 2)), resize] {
        let mut rig = Rig::opened("a.rle", GLIDER);
        rig.send(Command::Reshape(reshape));
        rig.act(Action::Save);
        assert!(rig.text("a.rle") != GLIDER && !rig.model.has_unsaved_edits());
        rig.send(Command::Undo);
        rig.act(Action::Quit);
        assert!(rig.is_asking_to_save() && !rig.has_quit());
    }
}

#[test]
fn a_move_that_fails_leaves_the_cells_where_they_were() {
    for delay in 0..2 {
        let mut rig = Rig::opened("a.rle", GLIDER);
        let before = rig.world();
        rig.plan(Some((InjectedFault::Error, delay)));
        rig.send(Command::Rearrange {
            area: Rect::square(8, 8, 5),
            change: crate::playback::PieceChange::Keep,
            to: [1, 1],
            gesture: 1,
        });
        assert!(
            rig.has_said("injected error")
                && rig.world() == before
                && !rig.model.has_unsaved_edits()
        );
    }
}

#[test]
fn a_second_toggle_undoes_the_first_although_the_worker_has_not_served_it() {
    for toggle in [Action::ToggleRace, Action::ToggleLockstep] {
        let mut rig = Rig::opened("a.rle", GLIDER);
        rig.queue(toggle.clone());
        rig.act(toggle);
        assert!(rig.outcomes.len() == 2 && rig.model.status.compare == CompareMode::Off);
    }
}

#[test]
fn opening_asks_before_it_leaves_out_part_of_a_file() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    std::fs::write(rig.path("half.rle"), "x = 2, y = 9\n2o$2o$").unwrap();
    rig.send(Command::Open(rig.path("half.rle")));
    assert!(
        matches!(&rig.model.dialogs.question, Some(Question::LeaveOut(reason, _)) if reason.contains("cut short"))
    );
    assert_eq!(rig.population(), 5);
    rig.act(Action::Confirm);
    assert_eq!(rig.population(), 4);
}

#[test]
fn a_format_that_holds_only_cells_is_an_export_and_the_board_stays_unsaved() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.paint(0, 0, Cell::Alive);
    rig.act(Action::Typed(Purpose::Save, rig.path("a.csv")));
    assert!(rig.has_said("Exported") && rig.has_said("edges") && rig.model.has_unsaved_edits());
}

#[test]
fn a_gallery_item_has_its_name_and_keeps_its_view_and_speed_to_itself() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    rig.act(Action::OpenPreset(1));
    assert_eq!(
        (rig.model.board_name().as_str(), rig.model.status.speed),
        ("From fire to ash", Speed(250.0))
    );
    rig.send(Command::Open(rig.path("a.rle")));
    assert_eq!(
        (rig.model.board_name().as_str(), rig.model.status.speed),
        ("a.rle", Speed(60.0))
    );
    assert_eq!(rig.model.status.view, crate::render::View::Density);
}

#[test]
fn the_plot_has_a_gap_where_the_board_jumped_and_an_empty_board_has_died_out() {
    let mut rig = Rig::opened("a.rle", GLIDER);
    for command in [Command::Step, Command::Seek(500), Command::Step] {
        rig.send(command);
        rig.wait(2);
    }
    assert_eq!(
        rig.model.status.plot,
        [[[0.0, 5.0], [1.0, 5.0]], [[500.0, 5.0], [501.0, 5.0]]]
    );

    let mut rig = Rig::opened("a.rle", "x = 1, y = 1, rule = B3/S23:T9,9\no!");
    rig.send(Command::TogglePlay);
    rig.wait(20);
    rig.send(Command::TogglePlay);
    assert_eq!(rig.model.status.ending, Some(Ending::DiedOut(1)));
}

#[test]
fn a_board_that_ends_at_once_is_shown_for_a_second_before_the_next() {
    let mut rig = Rig::generated(Recipe {
        density: Some(0.01),
        ..recipe(16, 16, "Life")
    });
    for action in [
        Action::Do(Command::AtEnd(AtEnd::Reseed)),
        Action::Do(Command::Speed(Speed::MAX)),
        Action::Do(Command::TogglePlay),
    ] {
        rig.act(action);
    }
    rig.wait(40);
    assert!(
        (1..=6).contains(&rig.model.status.board.0),
        "{:?}",
        rig.model.status.board
    );
}

#[test]
fn reset_keeps_the_rule_that_was_chosen_and_undo_brings_back_later_edits() {
    let mut rig = Rig::generated(recipe(30, 30, "Life"));
    let (first, high_life) = (rig.world(), "HighLife".parse().unwrap());
    rig.send(Command::Seek(5));
    rig.send(Command::Rule(high_life));
    rig.send(Command::Seek(9));
    rig.paint(3, 3, Cell::Alive);
    let edited = rig.world();
    rig.send(Command::Reset);
    assert_eq!(
        rig.world(),
        crate::World {
            rule: high_life,
            ..first
        }
    );
    assert!(rig.has_said("undo brings them back"));
    rig.send(Command::Undo);
    rig.send(Command::Seek(9));
    assert_eq!(rig.world(), edited);
}

#[test]
fn a_surprise_starts_an_unedited_soup_again_under_a_new_rule() {
    let mut rig = Rig::generated(recipe(30, 30, "Life"));
    let first = rig.world();
    rig.send(Command::Seek(500));
    rig.send(Command::SurpriseRule(1));
    let now = rig.world();
    assert!(now.rule != first.rule && now.cells == first.cells && rig.model.status.is_running);
}
