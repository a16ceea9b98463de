// Computes one pass of barrier death. An invocation walks a tile that is one texel wide and ROWS
// high. A tile is *calm* if a pass left it unchanged.
//
// With EXACT_TURN, the pass is one turn of the rule. Without it, the pass *relaxes* the board as
// far towards the fixed point as it can: death runs along whole rows of the tile, and on from each
// row to the next. Passes walk downwards and upwards in turn.
//
// The host (`src/engine/gpu/barrier.rs`) defines EXACT_TURN and ROWS.

#import flood/barrier

struct Parameters {
    // The host's number for this pass. The numbers wrap.
    pass_number: u32,
    goes_upwards: u32,
}

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;
// The calm flags of the previous pass and of this one, which swap roles like the textures. Each
// buffer holds 1 for every tile that its pass left unchanged.
@group(1) @binding(2) var<storage, read> was_calm: array<u32>;
@group(1) @binding(3) var<storage, read_write> is_calm: array<u32>;
// The number of the last pass that changed anything.
@group(1) @binding(4) var<storage, read_write> last_change: atomic<u32>;

// The number of rows of tiles on the board.
const TILES_DOWN = (HEIGHT + ROWS - 1u) / ROWS;

// Returns each cell's western neighbour. `west` is the texel to the west.
fn from_west(cells: vec4u, west: vec4u) -> vec4u {
    return (cells << vec4(1u)) | (vec4(west.w, cells.xyz) >> vec4(31u));
}

// Returns each cell's eastern neighbour. `east` is the texel to the east.
fn from_east(cells: vec4u, east: vec4u) -> vec4u {
    return (cells >> vec4(1u)) | (vec4(cells.yzw, east.x) << vec4(31u));
}

struct Row {
    cells: Cells,
    // The cells that are dead, or have a dead cell to their west or east.
    near_dead: vec4u,
    // The barriers that have barriers to both their west and their east.
    walled: vec4u,
    // The cells of any kind that have barriers to both their west and their east.
    flanked: vec4u,
}

fn load_row(column: u32, y: u32) -> Row {
    let west = load_cells(column - 1u, y);
    let cells = load_cells(column, y);
    let east = load_cells(column + 1u, y);
    let near_dead = cells.dead | from_west(cells.dead, west.dead) | from_east(cells.dead, east.dead);
    let flanked = from_west(cells.barriers, west.barriers) & from_east(cells.barriers, east.barriers);
    return Row(cells, near_dead, flanked & cells.barriers, flanked);
}

// Spreads each seed east to the end of its run of `open` bits, across all four words.
fn fill_texel_east(seeds: vec4u, open: vec4u) -> vec4u {
    var filled: vec4u;
    var carry = 0u;
    #for word in 4
    filled[word] = fill_east(seeds[word] | (carry & open[word]), open[word]);
    carry = filled[word] >> 31u;
    #end
    return filled;
}

// Reverses the order of a texel's cells, so that a fill to the east serves as one to the west.
fn mirrored(cells: vec4u) -> vec4u {
    return reverseBits(cells.wzyx);
}

// Returns whether a tile and its eight neighbours were all calm in the previous pass. Such a tile
// cannot change, and both textures already hold it.
fn is_among_calm(column: u32, tile_row: u32) -> bool {
    var calm = 1u;
    #for neighbour in 9
    let x = min(max(column + neighbour % 3u, 1u), STRIDE) - 1u;
    let y = min(max(tile_row + neighbour / 3u, 1u), TILES_DOWN) - 1u;
    calm &= was_calm[y * STRIDE + x];
    #end
    return calm == 1u;
}

fn work(tile: u32) {
    let column = tile % STRIDE;
    let top = tile / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    let rows = select(min(ROWS, HEIGHT - top), 0u, is_among_calm(column, tile / STRIDE));
    let upwards = job.parameters.goes_upwards == 1u;
    let onwards = select(1u, ALL, upwards);

    var changed = vec4u();
    var behind: Row;
    var row: Row;
    var y = select(top, top + rows - 1u, upwards) - 2u * onwards;
    // The first two steps only load the rows that the first result needs.
    for (var step = 0u; rows > 0u && step < rows + 2u; step++) {
        let ahead = load_row(column, y + onwards);
        if step >= 2u {
            let cells = row.cells;
            var dying = cells.mortal & (behind.near_dead | row.near_dead | ahead.near_dead);
            if EXACT_TURN {
                let erodible = cells.barriers | select(vec4u(), cells.alive, SMOTHER);
                dying |= erodible & behind.walled & row.flanked & ahead.walled;
            } else {
                dying = fill_texel_east(dying, cells.mortal) | mirrored(fill_texel_east(mirrored(dying), mirrored(cells.mortal)));
                row.near_dead |= dying | from_west(dying, vec4u()) | from_east(dying, vec4u());
            }
            changed |= dying;
            textureStore(destination, place(column, y), cells.alive & ~dying);
            textureStore(destination, place(column, y + HEIGHT), cells.barriers & ~dying);
        }
        behind = row;
        row = ahead;
        y += onwards;
    }

    let has_changed = any(changed != vec4u());
    is_calm[tile] = u32(!has_changed);
    if has_changed {
        atomicStore(&last_change, job.parameters.pass_number);
    }
}
