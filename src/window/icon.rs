//! Draws the window's icon, which is the same glider as in `assets/soupglass.svg`. The pixels are
//! computed here, so the program needs no image file for it.

/// The side of the icon in pixels.
const SIDE: u32 = 64;
const GLIDER: [[bool; 3]; 3] = [
    [false, true, false],
    [false, false, true],
    [true, true, true],
];

pub(super) fn icon() -> Option<winit::window::Icon> {
    // Each side has three cells of 16 pixels, which are 2 pixels apart inside a margin of 6.
    let cell = |pixel: u32| {
        pixel
            .checked_sub(6)
            .filter(|inner| inner % 18 < 16 && inner / 18 < 3)
            .map(|inner| (inner / 18) as usize)
    };
    let colour = |index: u32| match cell(index % SIDE).zip(cell(index / SIDE)) {
        Some((x, 2)) if GLIDER[2][x] => [0xff, 0x8a, 0x1f, 0xff],
        Some((x, y)) if GLIDER[y][x] => [0x3f, 0xb4, 0xe8, 0xff],
        _ => [0x05, 0x07, 0x0d, 0xff],
    };
    winit::window::Icon::from_rgba((0..SIDE * SIDE).flat_map(colour).collect(), SIDE, SIDE).ok()
}
