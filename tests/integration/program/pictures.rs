//! Tests `soupglass render` by comparing the pixels of its PNG and GIF files with the cells that
//! they show. It also tests the `--region` option, which `render` shares with `run`.

use super::runner::Sandbox;
use crate::support::has_gpu;

/// The colour of a dead cell in the default palette.
const DEAD: [u8; 3] = [0x05, 0x07, 0x0d];
/// The colour of a live cell of Life in the default palette.
pub const ALIVE: [u8; 3] = [0xe6, 0xfa, 0xff];

/// Runs `soupglass render` with `arguments`, and returns the rows of pixels of its PNG.
fn render(sandbox: &Sandbox, arguments: &str) -> Vec<Vec<[u8; 3]>> {
    sandbox.run(&format!("render {arguments} -o out.png")).ok();
    let mut reader = png::Decoder::new(std::io::Cursor::new(
        std::fs::read(sandbox.path("out.png")).unwrap(),
    ))
    .read_info()
    .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    bytes
        .as_chunks()
        .0
        .chunks(width)
        .map(<[_]>::to_vec)
        .collect()
}

fn lightness(pixel: [u8; 3]) -> u32 {
    pixel.iter().map(|&channel| u32::from(channel)).sum()
}

#[test]
fn each_pixel_has_its_cells_colour_on_every_engine() {
    let sandbox = Sandbox::new();
    for (rule, colours) in [
        ("life", [DEAD, ALIVE, DEAD]),
        ("barrier", [DEAD, [0x3f, 0xb4, 0xe8], [0x4a, 0x51, 0x60]]),
    ] {
        let board = format!("--size 150x70 --seed 1 --rule {rule} --generations 3");
        let rows = sandbox
            .run(&format!("run {board} --format rows"))
            .ok()
            .stdout;
        let wanted: Vec<Vec<[u8; 3]>> = rows
            .lines()
            .map(|row| {
                row.chars()
                    .map(|cell| colours[".*X".find(cell).unwrap()])
                    .collect()
            })
            .collect();
        for engine in ["gpu", "cpu"].into_iter().filter(|_| has_gpu()) {
            assert!(
                render(
                    &sandbox,
                    &format!("{board} --engine {engine} --image-size 150x70")
                ) == wanted,
                "{rule} on {engine}"
            );
        }
    }
}

#[test]
fn zoomed_out_a_pixel_shades_by_density_and_ash_shows() {
    if has_gpu() {
        let shade = |density: f64| {
            lightness(
                render(
                    &Sandbox::new(),
                    &format!(
                        "--size 2048 --seed 1 --density {density} --engine gpu --image-size 16"
                    ),
                )[8][8],
            )
        };
        let shades = [0.0, 0.03, 0.2, 0.5, 1.0].map(shade);
        assert!(
            shades.windows(2).all(|pair| pair[1] > pair[0] + 80),
            "{shades:?}"
        );
    }
}

#[test]
fn zoomed_in_there_are_grid_lines() {
    if has_gpu() {
        let row = &render(&Sandbox::new(), "--size 4 --fill empty --image-size 64")[8];
        assert_eq!(
            (8..56).filter(|&x| row[x] != DEAD).collect::<Vec<_>>(),
            [16, 32, 48]
        );
        // A tenth of a cell is not exact in binary.
        let row = &render(&Sandbox::new(), "--size 70 --fill empty --image-size 700")[5];
        let lines: Vec<usize> = (5..695).filter(|&x| row[x] != DEAD).collect();
        assert_eq!(lines, (10..700).step_by(10).collect::<Vec<_>>());
    }
}

#[test]
fn activity_dims_a_blinker_and_lights_a_glider() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "two.rle",
        "x = 0, y = 0, rule = B3/S23:P24,8\n$13bo$b3o10bo$12b3o!",
    );
    if has_gpu() {
        let pixels = render(
            &sandbox,
            "two.rle --generations 4 --view activity --image-size 24x8",
        );
        let brightest_red = |columns: std::ops::Range<usize>| {
            pixels
                .iter()
                .flat_map(|row| &row[columns.clone()])
                .map(|pixel| pixel[0])
                .max()
                .unwrap()
        };
        assert!(brightest_red(0..8) < 100 && brightest_red(8..24) > 240);
    }
}

#[test]
fn death_time_brightens_along_the_flood_and_marks_survivors() {
    let sandbox = Sandbox::new();
    sandbox.write("corridor.txt", ".****X*\n");
    if has_gpu() {
        let row = &render(&sandbox, "corridor.txt --view death-time --image-size 7x1")[0];
        assert!(
            row[..5].is_sorted_by(|&a, &b| lightness(a) < lightness(b)),
            "{row:?}"
        );
        assert_eq!(row[6], [0xff, 0x7a, 0x45]);
    }
}

#[test]
fn a_gif_loops_and_each_frame_is_its_generation() {
    let sandbox = Sandbox::new();
    if !has_gpu() {
        return;
    }
    let board = "--size 40 --seed 1 --image-size 40";
    sandbox
        .run(&format!(
            "render {board} --generations 2 --frames 3 --every 5 -o out.gif"
        ))
        .ok();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options
        .read_info(std::fs::File::open(sandbox.path("out.gif")).unwrap())
        .unwrap();
    for generation in [2, 7, 12] {
        let frame: Vec<[u8; 3]> = decoder
            .read_next_frame()
            .unwrap()
            .unwrap()
            .buffer
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue, _]| [red, green, blue])
            .collect();
        assert!(frame == render(&sandbox, &format!("{board} --generations {generation}")).concat());
    }
    assert!(
        decoder.read_next_frame().unwrap().is_none() && decoder.repeat() == gif::Repeat::Infinite
    );
}

#[test]
fn a_picture_wider_than_a_tile_has_no_seam_and_a_region_is_that_part_of_it() {
    let sandbox = Sandbox::new();
    if !has_gpu() {
        return;
    }
    let rows = sandbox
        .run("run --size 16384x3 --seed 1 --generations 2 --format rows")
        .ok()
        .stdout;
    let colour = |cell: char| if cell == '*' { ALIVE } else { DEAD };
    let wanted: Vec<Vec<[u8; 3]>> = rows
        .lines()
        .map(|row| row.chars().map(colour).collect())
        .collect();
    let board = "--size 16384x3 --seed 1 --generations 2";
    assert!(render(&sandbox, &format!("{board} --image-size 16384x3")) == wanted);
    let part: Vec<_> = wanted[1..]
        .iter()
        .map(|row| row[4090..4100].to_vec())
        .collect();
    assert_eq!(
        render(
            &sandbox,
            &format!("{board} --region 4090,1,10x2 --image-size 10x2")
        ),
        part
    );
    sandbox
        .run(&format!("render {board} --image-size 16385x3 -o a.png"))
        .fails(2, &["16384"]);
    sandbox
        .run(&format!("render {board} --region 0,2,5x2 -o a.png"))
        .fails(2, &["not within"]);
}

#[test]
fn run_writes_a_region_as_a_board_with_dead_edges() {
    let sandbox = Sandbox::new();
    let printed = sandbox
        .pipe("run --generations 4 --region -1,1,5x3", "bo$2bo$3o!")
        .ok()
        .stdout;
    assert!(
        printed.ends_with("rule = B3/S23:P5,3\n3bo$4bo$2b3o!\n"),
        "{printed}"
    );
    assert_eq!(
        sandbox.pipe("run --region 1,0,3x1", ".*X*\n").ok().stdout,
        ".X*\n"
    );
    sandbox
        .run("run --size 9 --region 1,1")
        .fails(2, &["such as"]);
}

#[test]
fn a_gif_keeps_its_frame_rate_on_average() {
    let sandbox = Sandbox::new();
    if has_gpu() {
        sandbox
            .run("render --size 8 --frames 3 --frame-rate 30 -o a.gif")
            .ok();
        let frames =
            gif::Decoder::new(std::fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
        assert_eq!(
            frames
                .into_iter()
                .map(|frame| frame.unwrap().delay)
                .collect::<Vec<_>>(),
            [3, 4, 3]
        );
    }
    sandbox
        .run("render --size 8 --frame-rate 60 -o a.gif")
        .fails(2, &["50"]);
}

/// Returns the number of frames in the GIF that `render` makes with `arguments`.
fn frames(sandbox: &Sandbox, arguments: &str) -> usize {
    sandbox.run(&format!("render {arguments} -o a.gif")).ok();
    let decoder = gif::Decoder::new(std::fs::File::open(sandbox.path("a.gif")).unwrap());
    decoder.unwrap().into_iter().count()
}

#[test]
fn a_floods_gif_ends_when_the_flood_does() {
    let sandbox = Sandbox::new();
    sandbox.write("corridor.txt", ".****X*\n");
    if has_gpu() {
        assert_eq!(frames(&sandbox, "corridor.txt"), 5);
        // The last frame shows the finished flood without its white front.
        assert_eq!(frames(&sandbox, "corridor.txt --view death-time"), 6);
        assert_eq!(
            frames(
                &sandbox,
                "--rule barrier --fill spiral --size 200 --view pass --image-size 200 --legend"
            ),
            12
        );
    }
}

#[test]
fn the_pass_view_of_life_draws_both_textures() {
    if has_gpu() {
        let sandbox = Sandbox::new();
        let board = "--size 40x30 --seed 1 --generations";
        let both = render(
            &sandbox,
            &format!("{board} 3 --view pass --image-size 84x30"),
        );
        let right: Vec<_> = both.iter().map(|row| row[44..].to_vec()).collect();
        assert!(right == render(&sandbox, &format!("{board} 3 --image-size 40x30")));
        let is_alive = |pixel: &[u8; 3]| lightness(*pixel) > 400;
        let next = render(&sandbox, &format!("{board} 4 --image-size 40x30"));
        assert!(
            both.iter()
                .flat_map(|row| &row[..40])
                .map(is_alive)
                .eq(next.iter().flatten().map(is_alive))
        );
    }
}

#[test]
fn a_legend_adds_bands_and_leaves_the_board_as_it_was() {
    if has_gpu() {
        let sandbox = Sandbox::new();
        let board = "--size 400x50 --seed 1 --image-size";
        let [first, second] = [1, 2].map(|generation| {
            render(
                &sandbox,
                &format!("{board} 400x142 --legend --generations {generation}"),
            )
        });
        assert!(first[46..96] == render(&sandbox, &format!("{board} 400x50 --generations 1")));
        assert!(
            first[..46] != second[..46],
            "the captions give the generation"
        );
        assert!(first[96..] == second[96..] && first[96..].concat().contains(&ALIVE));
        sandbox
            .run("render --legend --image-size 400x90 -o a.png")
            .fails(2, &["no room"]);
        sandbox
            .run("render --size 9 --side-by-side -o a.png")
            .fails(2, &["--view pass"]);
    }
}

/// A torus with a block at 1, 1, a blinker whose middle is at 7, 2, and a glider that starts at 12, 1.
const ASH_AND_GLIDER: &str = "x = 64, y = 64, rule = B3/S23:T64,64\n$b2o10bo$b2o3b3o5bo$12b3o!";

#[test]
fn age_is_how_long_a_cell_has_been_alive_on_every_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", ASH_AND_GLIDER);
    if !has_gpu() {
        return;
    }
    let age = |generations: u32, engine: &str| {
        render(
            &sandbox,
            &format!(
                "a.rle --view age --generations {generations} --engine {engine} --image-size 64"
            ),
        )
    };
    let pictures = [0, 4, 16, 100].map(|generations| age(generations, "cpu"));
    let (block, tip) = (
        pictures.each_ref().map(|rows| lightness(rows[1][1])),
        pictures.each_ref().map(|rows| rows[2][6]),
    );
    assert!(
        block.is_sorted_by(|young, old| young > old) && block[3] > lightness(DEAD) + 100,
        "{block:?}"
    );
    assert_eq!(
        tip, [pictures[0][1][1]; 4],
        "a blinker's tips are always newborn"
    );
    assert_eq!(
        (pictures[3][2][7], pictures[3][1][7]),
        (pictures[3][1][1], DEAD)
    );
    assert!(age(100, "gpu") == pictures[3]);
    for generations in [255, 256, 1001] {
        assert_eq!(
            age(generations, "cpu")[1][1],
            [0x38, 0x30, 0x7e],
            "the oldest colour"
        );
    }

    sandbox.write("dying.rle", "x = 8, y = 8, rule = /2/3:T8,8\nA.B!");
    let states = &render(&sandbox, "dying.rle --view age --image-size 8")[0];
    assert!(
        [1, 2, 0]
            .map(|x| lightness(states[x]))
            .is_sorted_by(|darker, lighter| darker < lighter),
        "{states:?}"
    );
}

#[test]
fn a_glider_draws_a_fading_path_at_every_zoom_and_ash_draws_none_from_afar() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", ASH_AND_GLIDER);
    if !has_gpu() {
        return;
    }
    for side in [256, 64, 16] {
        let rows = render(
            &sandbox,
            &format!("a.rle --view trails --generations 160 --image-size {side}"),
        );
        let at = |x: usize, y: usize| {
            lightness(rows[(2 * y + 1) * side / 128][(2 * x + 1) * side / 128])
        };
        let path = [at(60, 2), at(21, 10), at(37, 26), at(49, 38)];
        assert!(
            path.is_sorted_by(|older, newer| older < newer),
            "{side}: {path:?}"
        );
        assert!(
            side > 16 || at(7, 2) < path[3],
            "the blinker is {}",
            at(7, 2)
        );
    }
}

#[test]
fn each_frame_of_a_gif_has_the_trails_of_every_generation_before_it() {
    let sandbox = Sandbox::new();
    if !has_gpu() {
        return;
    }
    for rule in ["Life", "345/2/4", "Bugs"] {
        let board = format!("--size 40 --seed 1 --rule {rule} --view trails --image-size 40");
        sandbox
            .run(&format!(
                "render {board} --generations 280 --frames 3 --every 7 -o out.gif"
            ))
            .ok();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options
            .read_info(std::fs::File::open(sandbox.path("out.gif")).unwrap())
            .unwrap();
        let last = frames.into_iter().last().unwrap().unwrap();
        let colours = last
            .buffer
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue, _]| [red, green, blue]);
        assert!(
            colours.eq(render(&sandbox, &format!("{board} --generations 294")).concat()),
            "{rule}"
        );
    }
}
