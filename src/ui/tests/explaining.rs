//! Tests what explains a board: the pass view of Life with its two *textures*, the labels of cells,
//! the outline of a sealed region, the tables, and pictures with two *panes*. A `Rig` joins the
//! window's model to the worker's player without a window. A *flood* is a run of barrier death.

use super::rig::{Rig, new_folder};
use crate::board::Rect;
use crate::board::downsample::ALIVE;
use crate::engine::EngineSpec;
use crate::playback::{Command, Frame, FrameRequest, Origin, PanePicture, RaceSpec};
use crate::render::{Camera, Layer, Palette, View};
use crate::testing::{expected, gpu, read, recipe, soup};
use crate::ui::Action;
use crate::ui::action::{EditAction, Purpose};
use crate::{Cell, Cells, Edges, EngineKind, Fill, Recipe, Simulation, World};
use std::sync::Arc;

/// Returns a rig in `view` whose engines are not wrapped in the hook that injects faults.
fn rig_of(origin: Origin, view: View) -> Rig {
    let mut rig = Rig::new(origin, None, new_folder(), |setup| {
        setup.start_engine = Arc::new(Simulation::start)
    });
    rig.send(Command::View(view));
    rig
}

/// Asks the worker for labelled pictures of `area`, with the pointer on the cell `probe`.
fn look(rig: &mut Rig, area: Rect, probe: Option<[i128; 2]>) -> Frame {
    let pixels = [area.width, area.height].map(|cells| 20.0 * cells as f64);
    let visible = Camera::fitting(area, pixels).visible(pixels);
    rig.player.ask_for_frame(FrameRequest {
        board: rig.model.status.board,
        main: Some(crate::render::VisibleArea { area, ..visible }),
        is_split: rig.model.is_split(),
        label_palette: Some(Palette::Ember),
        probe,
        ..Default::default()
    });
    rig.wait(2);
    rig.model.frame.clone()
}

/// Returns the labels of `area` as rows with spaces between them. A cell without a label is `-`.
fn labels(pane: &PanePicture, area: Rect) -> String {
    let text = |x: i128, y: i128| {
        pane.labels
            .iter()
            .find(|label| label.cell == [x, y])
            .map_or("-", |label| &label.text)
    };
    let row = |y: i128| {
        (area.x..area.right())
            .map(|x| text(x, y))
            .collect::<String>()
    };
    (area.y..area.bottom())
        .map(row)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns one channel of the cells of `area`, which `layer` shows one by one.
fn channel(layer: &Layer, area: Rect, channel: usize) -> Vec<bool> {
    let (blocks, shares) = (layer.blocks, layer.picture.clone().into_shares().unwrap());
    let cells = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    cells
        .map(|(x, y)| {
            shares[((y - blocks.y) * i128::from(blocks.columns) + x - blocks.x) as usize][channel]
                > 0
        })
        .collect()
}

fn live_cells(cells: &Cells, area: Rect) -> Vec<bool> {
    let board = cells.crop(area).unwrap();
    let size = board.size();
    (0..size.height)
        .flat_map(|y| (0..size.width).map(move |x| (x, y)))
        .map(|(x, y)| board.get(x, y) == Cell::Alive)
        .collect()
}

#[test]
fn the_textures_hold_this_generation_and_the_next_and_swap_at_each_step() {
    let Some(_) = gpu() else { return };
    for (rule, edges) in [
        ("Life", Edges::Wrap),
        ("345/2/4", Edges::Dead),
        ("Life", Edges::Unbounded),
    ] {
        let world = soup(40, 30, rule, edges);
        let (mut rig, area) = (
            rig_of(Origin::World(world.clone()), View::Pass),
            world.cells.extent(),
        );
        for generation in [0, 1, 2, 300, 7] {
            rig.send(Command::Seek(generation));
            let (frame, read) = (look(&mut rig, area, None), (generation % 2) as usize);
            for (side, ahead) in [(read, 0), (1 - read, 1)] {
                let wanted = live_cells(&expected(&world, generation + ahead), area);
                assert!(
                    channel(&frame.panes[side].board, area, ALIVE) == wanted,
                    "{rule}, {edges}, {generation}"
                );
                assert_eq!(frame.panes[side].overlay.is_some(), ahead == 1);
            }
            assert!(
                frame.pass_captions.unwrap()[read]
                    .title
                    .ends_with("is read")
            );
        }
    }
}

#[test]
fn the_written_texture_follows_an_edit() {
    let Some(_) = gpu() else { return };
    let mut rig = rig_of(
        Origin::Recipe(Recipe {
            fill: Fill::Empty,
            ..recipe(8, 8, "Life")
        }),
        View::Pass,
    );
    let area = Rect::square(0, 0, 8);
    for x in 2..5 {
        look(&mut rig, area, None);
        rig.paint(x, 3, Cell::Alive);
    }
    let written = channel(&look(&mut rig, area, None).panes[1].board, area, ALIVE);
    assert!(written == live_cells(&expected(&rig.world(), 1), area) && written.contains(&true));
}

#[test]
fn a_pass_computes_the_tiles_near_a_glider_and_skips_the_rest() {
    let Some(_) = gpu() else { return };
    let mut rig = rig_of(
        Origin::World(read("x = 3, y = 3, rule = B3/S23:T2048,1024\nbo$2bo$3o!")),
        View::Pass,
    );
    rig.send(Command::Seek(200));
    let glider = rig.world().cells.bounds().unwrap();
    for (area, is_computed) in [(glider, true), (Rect::square(100, 100, 3), false)] {
        let tints = channel(
            look(&mut rig, area, None).panes[1]
                .overlay
                .as_ref()
                .unwrap(),
            area,
            3,
        );
        assert_eq!(tints, [is_computed; 9]);
    }
}

#[test]
fn a_cell_shows_the_count_that_its_rule_takes() {
    let Some(_) = gpu() else { return };
    for (text, counts) in [
        (
            "x = 5, y = 3, rule = B3/S23:P5,3\n$b3o!",
            "12321 11211 12321",
        ),
        ("x = 5, y = 3, rule = B3/S23:T5,3\no!", "-1--1 11--1 11--1"),
        (
            "x = 5, y = 3, rule = B2/S34H:P5,3\n$2bo!",
            "-11-- -1-1- --11-",
        ),
        (
            "x = 5, y = 3, rule = R2,C0,M1,S2..3,B3..3,NN:P5,3\n$2bo!",
            "-111- 11111 -111-",
        ),
    ] {
        let mut rig = rig_of(Origin::World(read(text)), View::Pass);
        let area = rig.model.status.extent;
        assert_eq!(
            labels(&look(&mut rig, area, None).panes[0], area),
            counts,
            "{text}"
        );
    }
}

fn puzzle() -> World {
    read(".**X*X\nXX*XX*\n")
}

#[test]
fn a_puzzles_cells_show_their_symbols_and_then_their_turns() {
    let (mut rig, area) = (
        rig_of(Origin::World(puzzle()), View::DeathTime),
        puzzle().cells.extent(),
    );
    for (command, wanted) in [
        (Command::Reset, ".**X*X XX*XX*"),
        (Command::Step, ".1*X*X XX*XX*"),
        (Command::Solve, ".12X*X XX2XX*"),
        (Command::View(View::Density), "...X*X XX.XX*"),
    ] {
        rig.send(command);
        assert_eq!(labels(&look(&mut rig, area, None).panes[0], area), wanted);
    }
}

#[test]
fn pointing_at_a_survivor_outlines_its_region_in_any_view() {
    for view in [View::DeathTime, View::Density] {
        let (mut rig, area) = (
            rig_of(Origin::World(puzzle()), view),
            puzzle().cells.extent(),
        );
        let region = look(&mut rig, area, Some([4, 0])).sealed_region.unwrap();
        assert_eq!((region.cells, region.outline.len()), (2, 8));
        for doomed_or_wall in [[1, 0], [3, 0]] {
            assert!(
                look(&mut rig, area, Some(doomed_or_wall))
                    .sealed_region
                    .is_none()
            );
        }
    }
}

#[test]
fn a_board_says_that_it_lacks_a_dead_cell_only_while_nothing_can_die() {
    for (rows, lacks) in [
        ("**X\n*X*\n", true),
        ("XXX\nXXX\nXXX\n", false),
        ("*X.\n", false),
    ] {
        let mut rig = rig_of(Origin::World(read(rows)), View::DeathTime);
        look(&mut rig, Rect::cell(0, 0), None);
        assert_eq!(rig.model.status.lacks_dead_cell, lacks, "{rows}");
        rig.act(Action::Edit(EditAction::Paint(crate::board::State::Dead)));
        rig.paint(0, 0, Cell::Dead);
        look(&mut rig, Rect::cell(0, 0), None);
        assert!(!rig.model.status.lacks_dead_cell);
    }
}

#[test]
fn the_table_of_passes_counts_every_cell_that_dies() {
    let Some(_) = gpu() else { return };
    let mut rig = rig_of(
        Origin::Recipe(Recipe {
            fill: Fill::Spiral,
            ..recipe(200, 200, "barrier")
        }),
        View::Density,
    );
    let before = rig.world().cells.population().unwrap();
    rig.send(Command::Solve);
    rig.act(Action::Typed(Purpose::Kills, rig.path("kills")));
    let table = rig.text("kills.csv");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(
        rows[0],
        ["pass", "method", "tiles_computed", "cells_killed"]
    );
    assert_eq!(
        (&rows[10][..2], rows[11][3], rows.len()),
        (&["10", "union-find"][..], "0", 12)
    );
    let killed: u128 = rows[1..]
        .iter()
        .map(|row| row[3].parse::<u128>().unwrap())
        .sum();
    assert_eq!(killed, before - rig.world().cells.population().unwrap());
}

#[test]
fn the_population_plot_is_saved_as_a_table() {
    let mut rig = Rig::opened("r.rle", "x = 3, y = 3\nb2o$2o$bo!");
    for _ in 0..2 {
        rig.wait(3);
        rig.send(Command::Step);
    }
    rig.wait(3);
    rig.act(Action::Typed(Purpose::Population, rig.path("r.csv")));
    assert_eq!(rig.text("r.csv"), "generation,population\n0,5\n1,6\n2,7\n");
}

#[test]
fn a_picture_of_a_race_has_both_panes_and_its_recording_ends_at_the_finish() {
    let Some(_) = gpu() else { return };
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    let engines =
        [EngineKind::Cpu, EngineKind::Reference].map(|kind| EngineSpec::default().with_kind(kind));
    rig.send(Command::Race(Some(RaceSpec {
        engines,
        distance: Some(40),
    })));
    rig.model.viewport.resize([200.0, 100.0]);
    rig.act(Action::Chose(Purpose::Recording, rig.path("race.gif")));
    let decoder = gif::Decoder::new(std::fs::File::open(rig.path("race.gif")).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (404, 192));
    assert!((2..60).contains(&decoder.into_iter().count()));
    assert!(rig.model.status.compare.race().unwrap().is_finish_checked);
}
