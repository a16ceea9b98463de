// Splits the ash of each soup that has settled into clusters, and lists their objects in its slot. A
// cluster that the dictionary does not have is copied there for the host instead.
//
// `src/search/gpu/kernels.rs` drives it. An invocation takes one row of tiles of one slot. A cluster belongs
// to the tile that has its first cell in reading order.

#import search/clusters

struct Parameters {
    unused: u32,
}

@group(1) @binding(4) var envelope_texture: texture_2d<u32>;

const REACH = i32(CLUSTER_REACH);
const MAX_ISLANDS = 16u;

// Returns the first of a square's cells in reading order, or NO_CELL.
fn first_cell_of(square: Square) -> vec2i {
    var first = NO_CELL;
    #for row in 32
    const Y = 31 - i32(row);
    first = select(first, vec2(i32(firstTrailingBit(square[Y])), Y), square[Y] != 0u);
    #end
    return first;
}

// Lists the objects of a cluster, if each of its islands is in the dictionary. Returns whether that is so.
fn add_islands(slot: u32, shape: Shape) -> bool {
    var remaining = shape.envelope;
    var first = first_cell_of(remaining);
    var entries: array<u32, MAX_ISLANDS>;
    var count = 0u;
    loop {
        let island = linked_to(remaining, first, 1);
        let entry = look_up(island, shape.cells, false);
        if entry == NOT_FOUND || count == MAX_ISLANDS {
            return false;
        }
        entries[count] = entry;
        count++;
        #for row in 32
        remaining[row] &= ~island[row];
        #end
        first = first_cell_of(remaining);
        if first.x == NO_CELL.x {
            break;
        }
    }
    for (var index = 0u; index < count; index++) {
        add_object(slot, entries[index]);
    }
    return true;
}

fn add_cluster(slot: u32, shape: Shape) {
    if add_islands(slot, shape) {
        return;
    }
    let entry = look_up(shape.envelope, shape.cells, false);
    if entry == NOT_FOUND {
        slots[slot].shapes[atomicAdd(&slots[slot].shape_count, 1u) % MAX_SHAPES] = shape;
    } else {
        add_object(slot, entry);
    }
}

// Returns the first cell after `cell` at which a cluster may start, in the same row of tiles, or NO_CELL.
// Cells are taken tile by tile, and in reading order within a tile.
fn next_start(slot: u32, cell: vec2i) -> vec2i {
    let top = cell.y / TILE * TILE;
    var next = cell + vec2(1, 0);
    var column = cell.x / TILE;
    while column < i32(PLACE_TILES) {
        let is_tile_used = is_used(slot, vec2(column, top / TILE));
        while is_tile_used && next.y < top + TILE {
            // A cell is passed over if its column of tiles has an earlier one within reach.
            let own = tile_row(envelope_texture, slot, column, next.y);
            let above = tile_row(envelope_texture, slot, column, next.y - 1) | tile_row(envelope_texture, slot, column, next.y - 2);
            let near = above | (above >> 1u) | (above >> 2u) | ((above | own) << 1u) | ((above | own) << 2u);
            let starts = own & ~near & (0xffffu << u32(next.x - column * TILE));
            if starts != 0u {
                return vec2(column * TILE + i32(firstTrailingBit(starts)), next.y);
            }
            next = vec2(column * TILE, next.y + 1);
        }
        column++;
        next = vec2(column * TILE, top);
    }
    return NO_CELL;
}

// Counts the clusters that start in a row of tiles, and returns whether each fitted into a square.
fn count_row(slot: u32, row: i32) -> bool {
    // This is where a cluster's first cell lies in the square. It moves if the cluster is cut at one side.
    const USUAL_START = vec2(16, REACH);
    var start = USUAL_START;
    var cell = next_start(slot, vec2(0, row * TILE));
    while cell.x != NO_CELL.x {
        let envelope = linked_to(load_square(envelope_texture, slot, cell - start), start, REACH);
        let bounds = bounds_of(envelope);
        if all(first_cell_of(envelope) == start) {
            if bounds.x < REACH || any(bounds.zw > vec2(32 - REACH)) {
                let shift = select(REACH - bounds.x, 32 - REACH - bounds.z, bounds.x < REACH);
                if start.x != USUAL_START.x || shift == 0 {
                    return false;
                }
                start.x += shift;
                continue;
            }
            add_cluster(slot, Shape(envelope, load_square(cell_texture, slot, cell - start)));
        }
        start = USUAL_START;
        cell = next_start(slot, cell);
    }
    return true;
}

fn work(invocation: u32) {
    let slot = invocation / PLACE_TILES;
    if state_of(slot) == SETTLED && (!count_row(slot, i32(invocation % PLACE_TILES)) || were_loops_cut()) {
        atomicStore(&slots[slot].state, HOPELESS);
    }
}
