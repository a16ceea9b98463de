// Loads 128 consecutive cells of a row for `life/larger.wgsl`, starting at any cell on the board or
// beyond it. They come interleaved, as a texel's cells are.
//
// The host (`src/engine/gpu/automaton.rs`) defines WRAP, which is true on a torus.

#import shared/segment

// A distance in cells that exceeds any rule's range, and is a whole number of texels.
const FAR = 512u;

// Returns the 128 cells that start `skipped` cells into the first of two neighbouring texels.
fn joined(first: vec4u, second: vec4u, skipped: u32) -> vec4u {
    let groups = vec4(skipped / 4u);
    let low = (first >> groups) | (second << vec4(1u) << (vec4(31u) - groups));
    let high = (first >> groups >> vec4(1u)) | (second << (vec4(31u) - groups));
    let even = select(low, vec4(low.zw, high.xy), (skipped & 2u) != 0u);
    return select(even, vec4(even.yzw, select(high.x, high.z, (skipped & 2u) != 0u)), (skipped & 1u) != 0u);
}

// Returns the 128 cells that start `offset` cells east of a texel's first cell. Cells outside the
// board are dead.
fn cells_on_board(column: u32, offset: i32, y: u32) -> vec4u {
    let first = column + u32(offset >> 7u);
    return joined(load_or_zero(first, y, 0u), load_or_zero(first + 1u, y, 0u), u32(offset) & 127u);
}

// Wraps a coordinate onto a torus of length `side`. The coordinate must be above -FAR.
fn wrapped(place: i32, side: u32) -> u32 {
    return (u32(place + i32(FAR)) + (side - FAR % side)) % side;
}

// Returns the 128 cells that start `offset` cells east of a texel's first cell, under the board's
// kind of edges.
fn cells_from(column: u32, offset: i32, row: i32) -> vec4u {
    if !WRAP {
        return cells_on_board(column, offset, u32(row));
    }
    let y = wrapped(row, HEIGHT);
    if WIDTH % 128u == 0u {
        let first = i32(column) + (offset >> 7u);
        return joined(load(wrapped(first, STRIDE), y), load(wrapped(first + 1, STRIDE), y), u32(offset) & 127u);
    }
    let x = i32(wrapped(i32(column * 128u) + offset, WIDTH));
    var cells = cells_on_board(0u, x, y);
    if x + 128 > i32(WIDTH) {
        cells |= joined(vec4u(), load(0u, y), u32(x + 128) - WIDTH);
    }
    // A board that is narrower than a texel is repeated to fill it.
    #for doubling in 7
    if WIDTH < (128u >> doubling) {
        cells |= joined(vec4u(), cells, (128u - ((WIDTH % 128u) << doubling) % 128u) % 128u);
    }
    #end
    return cells;
}
