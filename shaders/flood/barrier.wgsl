// Loads and classifies cells for the kernels of barrier death, `flood/relax.wgsl` and
// `flood/regions.wgsl`. A texel's cells are in plain order here, with east towards the high bits.
//
// The host (`src/engine/gpu/flood_shader.rs`) defines POROUS, under which barriers that are not on
// the board's edge die beside dead cells, and SMOTHER, under which live cells die when eight
// barriers enclose them.

#import shared/board

// The 128 cells of a texel, as a bit mask for each kind.
struct Cells {
    alive: vec4u,
    barriers: vec4u,
    dead: vec4u,
    // The cells that die if a neighbour is dead.
    mortal: vec4u,
}

// Loads a texel's cells. Outside the board every mask is 0, so those cells are not even dead.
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

// Spreads each seed east to the end of its run of `open` bits, by the carry of an addition. The
// seeds must be among the open bits.
fn fill_east(seeds: u32, open: u32) -> u32 {
    return (((open + seeds) ^ open) & open) | seeds;
}
