//! Tests reading PNG and Netpbm pictures as boards. Dark pixels are live cells, and greys are
//! dithered. Under barrier death, dark pixels are barriers instead.

use crate::support::{options, read, refusal, rows, solved};
use png::{BitDepth, ColorType};
use soupglass::{Edges, EngineKind, format};

/// Encodes `data` as a PNG file. An indexed picture gets the palette white, black.
fn png((width, height): (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    file
}

/// Changes the size and the interlacing in a PNG file's header, and corrects the header's checksum.
fn with_header(mut file: Vec<u8>, (width, height): (u32, u32), is_interlaced: bool) -> Vec<u8> {
    file.splice(
        16..24,
        [width, height].into_iter().flat_map(u32::to_be_bytes),
    );
    file[28] = is_interlaced.into();
    let mut checksum = flate2::Crc::new();
    checksum.update(&file[12..29]);
    file.splice(29..33, checksum.sum().to_be_bytes());
    file
}

/// Returns a square PGM file whose grey levels are `pixel(x, y)`.
fn pgm(side: usize, pixel: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    format!("P5\n{side} {side}\n255\n")
        .bytes()
        .chain((0..side * side).map(|at| pixel(at % side, at / side)))
        .collect()
}

#[test]
fn dark_is_alive_in_every_kind_of_picture() {
    let files = [
        png((3, 1), ColorType::Grayscale, BitDepth::One, &[0b0100_0000]),
        png(
            (3, 1),
            ColorType::Grayscale,
            BitDepth::Sixteen,
            &[0, 0, 255, 255, 0, 0],
        ),
        png((3, 1), ColorType::Indexed, BitDepth::Two, &[0b0100_0100]),
        png(
            (3, 1),
            ColorType::Rgb,
            BitDepth::Eight,
            &[0, 0, 0, 255, 255, 255, 0, 0, 0],
        ),
        png(
            (3, 1),
            ColorType::Rgba,
            BitDepth::Eight,
            &[0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 255],
        ),
        png(
            (3, 1),
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[0, 255, 0, 0, 0, 255],
        ),
        b"P2\n# a comment\n3 1\n15\n0 15 0\n".into(),
        b"P2\n3 1\n15\n0 15 0\n# a closing comment\n".into(),
        b"P5 3 1 65535\n\0\0\xff\xff\0\0".into(),
        b"P3\r\n3 1\r\n1\r\n0 0 0 1 1 1 0 0 0".into(),
        b"P6\n3 1\n255\n\0\0\0\xff\xff\xff\0\0\0".into(),
    ];
    for file in files {
        let loaded = format::read(&file[..], &Default::default()).unwrap();
        assert_eq!(
            (
                &rows(&loaded.world)[..],
                loaded.world.edges(),
                loaded.notices.len()
            ),
            ("*.*", Edges::Dead, 0)
        );
    }
    // In an interlaced picture one pixel wide, the rows come in the order 0, 2, 1.
    let column = png((1, 3), ColorType::Grayscale, BitDepth::Eight, &[0, 255, 0]);
    assert_eq!(rows(&read(with_header(column, (1, 3), true))), "* * .");
    assert_eq!(rows(&read("P2\n3 3\n.*.\n.X.\n.*.\n")), ".*. .X. .*.");
}

#[test]
fn greys_are_dithered_to_their_darkness() {
    for grey in [16, 64, 128, 230] {
        let loaded = format::read(&pgm(200, |_, _| grey)[..], &Default::default()).unwrap();
        let share = loaded.world.cells().population().unwrap() as f64 / 40_000.0;
        assert!(
            (share - f64::from(255 - grey) / 255.0).abs() < 0.01,
            "{grey}: {share}"
        );
        assert!(loaded.notices[0].contains("dithered"));
    }
    let striped = read(pgm(30, |x, _| [0, 100, 255][x % 3]));
    assert!(rows(&striped).split(' ').all(|row| {
        row.as_bytes()
            .chunks(3)
            .all(|cells| matches!(cells, [b'*', _, b'.']))
    }));
}

#[test]
fn a_picture_of_a_maze_is_flooded_up_to_its_walls() {
    let file = pgm(5, |x, _| if x == 2 { 90 } else { 200 });
    let maze = format::read(&file[..], &options(Some("barrier"), None, None))
        .unwrap()
        .world;
    assert_eq!(rows(&maze), ".*X** **X** **X** **X** **X**");
    assert_eq!(
        rows(&solved(&maze, &EngineKind::Reference.into()).0),
        ["..X**"; 5].join(" ")
    );
}

#[test]
fn a_header_is_checked_before_it_is_believed() {
    let small = png((8, 8), ColorType::Grayscale, BitDepth::Eight, &[7; 64]);
    let refusals = [
        (
            with_header(small.clone(), (100_000, 100_000), false),
            "2^30 pixels",
        ),
        (
            with_header(small.clone(), (1 << 29, 1), false),
            "2^20 a side",
        ),
        (
            with_header(small.clone(), (10_000, 10_000), true),
            "interlaced",
        ),
        (
            with_header(small.clone(), (30_000, 30_000), false),
            "PNG data",
        ),
        (small[..45].into(), "truncated"),
        (b"P5\n99999 99999\n255\n".into(), "too large"),
        (b"P5\n9 9\n255\nshort".into(), "truncated"),
        (b"P2\n2 1\n9\n3 10".into(), "white is 9"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF".into(), "JPEG"),
    ];
    for (file, cause) in refusals {
        let message = refusal(file);
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
