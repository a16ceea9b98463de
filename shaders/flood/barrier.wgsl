// What the stages of barrier death share.
//
// The host defines: POROUS and SMOTHER.

#import shared/board

struct Cells {
    alive: vec4u,
    barriers: vec4u,
    dead: vec4u,
    // The cells that die beside a dead one.
    mortal: vec4u,
}

// Outside the board there is nothing: no bit of any kind is set.
fn load_cells(column: u32, y: u32) -> Cells {
    let alive = load_or_zero(column, y, 0u);
    let barriers = load_or_zero(column, y, 1u);
    let inside = select(vec4u(), cells_before(WIDTH, column), y < HEIGHT);
    var mortal = alive;
    if POROUS && y > 0u && y + 1u < HEIGHT {
        mortal |= barriers & cells_before(WIDTH - 1u, column) & ~cells_before(1u, column);
    }
    return Cells(alive, barriers, inside & ~(alive | barriers), mortal);
}

// Carries each seed east to the end of its run of `open` bits, as an addition carries.
fn fill_east(seeds: u32, open: u32) -> u32 {
    return (((open + seeds) ^ open) & open) | seeds;
}
