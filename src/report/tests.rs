//! Tests the parts of a report that hold a board: its picture, and its attached file.

use super::{Attachment, board_picture};
use crate::render::{Palette, rgb};
use crate::testing::{read, soup};
use crate::{Edges, World, format};

/// Returns the report's picture of `world` as rows of colours.
fn picture(world: &World) -> Vec<Vec<[u8; 3]>> {
    let (bytes, size) = board_picture::png(world).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut channels = vec![0; 3 * size.area() as usize];
    reader.next_frame(&mut channels).unwrap();
    channels
        .as_chunks()
        .0
        .chunks(size.width as usize)
        .map(<[_]>::to_vec)
        .collect()
}

#[test]
fn a_small_pattern_is_drawn_cell_for_cell_wherever_it_lies() {
    let alive = rgb(Palette::default().colours().life[2]);
    let rows = picture(&read("#CXRLE Pos=-300,77\nx = 3, y = 3\nbo$2bo$3o!"));
    let drawn = rows.iter().map(|row| {
        row.iter()
            .map(|&colour| if colour == alive { 'o' } else { '.' })
            .collect::<String>()
    });
    assert_eq!(
        drawn.collect::<Vec<_>>().join(" "),
        "....... ....... ...o... ....o.. ..ooo.. ....... ......."
    );
}

#[test]
fn a_large_board_is_scaled_down_in_proportion() {
    let rows = picture(&soup(4000, 1000, "Life", Edges::Wrap));
    assert_eq!((rows[0].len(), rows.len()), (500, 125));
    assert_eq!(picture(&soup(5000, 1, "barrier", Edges::Dead)).len(), 1);
}

#[test]
fn an_attached_board_reads_back_as_it_was() {
    for (rule, edges) in [
        ("Life", Edges::Wrap),
        ("HighLife", Edges::Unbounded),
        ("345/2/4", Edges::Dead),
        ("345/2/4", Edges::Unbounded),
        ("barrier-porous", Edges::Dead),
    ] {
        let world = World {
            generation: 9,
            ..soup(37, 21, rule, edges)
        };
        let content = Attachment::of(&world).unwrap().content.unwrap();
        let loaded = format::read(&content[..], &Default::default()).unwrap();
        assert_eq!(loaded.world, world, "{rule}");
    }
}
