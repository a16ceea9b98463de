// One pass of barrier death. An invocation walks a tile one texel wide and ROWS high.
//
// With EXACT_TURN it is one turn of the puzzle. Without, it relaxes towards the fixed point as far
// as it can: death runs along whole rows of the tile, and on from each row to the next. Passes walk
// down and up in turn.
//
// The host defines: EXACT_TURN and ROWS.

#import flood/barrier

struct Parameters {
    // The host numbers the passes. The numbers wrap.
    pass_number: u32,
    goes_upwards: u32,
}

@group(1) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;
// These two take turns like the textures. Each holds 1 for every tile that its pass left as it was.
@group(1) @binding(2) var<storage, read> was_calm: array<u32>;
@group(1) @binding(3) var<storage, read_write> is_calm: array<u32>;
// This is the number of the last pass that changed anything.
@group(1) @binding(4) var<storage, read_write> last_change: atomic<u32>;

const TILE_ROWS = (HEIGHT + ROWS - 1u) / ROWS;

fn from_west(cells: vec4u, west: vec4u) -> vec4u {
    return (cells << vec4(1u)) | (vec4(west.w, cells.xyz) >> vec4(31u));
}

fn from_east(cells: vec4u, east: vec4u) -> vec4u {
    return (cells >> vec4(1u)) | (vec4(cells.yzw, east.x) << vec4(31u));
}

struct Row {
    cells: Cells,
    // Of a cell and those to its left and right: any is dead; all are barriers; both sides are.
    near_dead: vec4u,
    walled: vec4u,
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

fn fill_texel_east(seeds: vec4u, open: vec4u) -> vec4u {
    var filled: vec4u;
    var carry = 0u;
    #for word in 4
    filled[word] = fill_east(seeds[word] | (carry & open[word]), open[word]);
    carry = filled[word] >> 31u;
    #end
    return filled;
}

fn mirrored(cells: vec4u) -> vec4u {
    return reverseBits(cells.wzyx);
}

// A tile among calm ones cannot change, and both textures already hold it.
fn is_among_calm(column: u32, tile_row: u32) -> bool {
    var calm = 1u;
    #for neighbour in 9
    let x = min(max(column + neighbour % 3u, 1u), STRIDE) - 1u;
    let y = min(max(tile_row + neighbour / 3u, 1u), TILE_ROWS) - 1u;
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
    // The first two steps only load.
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
