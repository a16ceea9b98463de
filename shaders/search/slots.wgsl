// Holds the state of the soups that run side by side, for every kernel of the soup search.
// `src/search/mod.rs` explains the method, and `src/search/gpu/kernels.rs` the order of the kernels.
//
// A *slot* runs one soup at a time. Its cells lie in a square *place* of the two textures, which is cut
// into tiles of 16 x 16 cells. A tile is two texels, one below the other. Each word of a texel holds two
// rows, the upper in its low half, with the leftmost cell in the lowest bit.
//
// The host defines SLOTS, SLOTS_ACROSS (the places in a row of the textures), PLACE_TILES (the tiles
// along a side of a place), MAX_ESCAPES, MAX_OBJECTS and MAX_SHAPES.

#import shared/job

const TILE = 16;
const TILES_IN_PLACE = PLACE_TILES * PLACE_TILES;
// The coordinate of the cell just after the middle of a place.
const CENTRE = i32(PLACE_TILES) * TILE / 2;
// The largest fence leaves a tile for the cells that pass it in an epoch, and an empty tile beyond.
const LARGEST_FENCE = CENTRE - 2 * TILE;
// The room that the fence leaves around a soup in its first attempt. The second has the largest fence.
const FENCE_MARGIN = 3 * TILE;
const PASS_GENERATIONS = 6u;
const EPOCH_GENERATIONS = 2u * PASS_GENERATIONS;
const MAX_STRAY_TILES = 32u;

// These are the states of a slot.
const EMPTY = 0u;
const STARTING = 1u;
const RUNNING = 2u;
const SETTLED = 3u;
// Something has come near a spaceship that has been taken out, so the soup needs a larger fence.
const CROWDED = 4u;
// The soup has to be handed back to the host.
const HOPELESS = 5u;
// The soup's objects have been listed, and it waits for room to report them.
const COUNTED = 6u;

// This bit marks an object whose soup the host wants to know. The other bits are its entry's index.
const IS_RARE = 0x80000000u;

// A rectangle of cells, as its left, top, right and bottom. The last two lie just outside it.
alias Rect = vec4i;
// The rows of a square of 32 x 32 cells, with the leftmost cell in bit 0.
alias Square = array<u32, 32>;

// A spaceship that has been taken out. It is `Escape` of `src/search/cpu/mod.rs`.
struct Escape {
    // The bounding box of its cells in `generation`, which the next pass clears.
    body: Rect,
    // A box that, moving from there at `velocity`, always holds the spaceship and its neighbours.
    reach: Rect,
    velocity: vec2f,
    generation: u32,
    is_gone: u32,
}

// A cluster that the dictionary does not have, for the host to identify.
struct Shape {
    envelope: Square,
    cells: Square,
}

struct Slot {
    state: atomic<u32>,
    // The soup's number, counted from the host's first.
    soup: u32,
    generation: u32,
    // The distance from the centre to each side of the fence, which is a whole number of tiles.
    fence: i32,
    // This is 1 once a cell has changed in this epoch.
    has_changed: atomic<u32>,
    escape_count: u32,
    // The escapes from this index on were taken out at the end of the last epoch.
    first_new_escape: u32,
    // The escapes before this index are all gone.
    first_watched_escape: u32,
    // These three counts may pass the lengths of their arrays, which is a failure.
    stray_count: atomic<u32>,
    object_count: atomic<u32>,
    shape_count: atomic<u32>,
    // The tiles beyond the fence that have live cells.
    strays: array<u32, MAX_STRAY_TILES>,
    objects: array<u32, MAX_OBJECTS>,
    shapes: array<Shape, MAX_SHAPES>,
    escapes: array<Escape, MAX_ESCAPES>,
    // For each tile, 1 more than the last generation in which it was listed, or 0 if it never was.
    listed_at: array<atomic<u32>, TILES_IN_PLACE>,
}

// The lists of active tiles. Pass p reads list p % 2 and length p % 3, adds to the next of each, and
// zeroes the third length. A tile is listed as its slot * TILES_IN_PLACE + its number.
struct Schedule {
    next_soup: atomic<u32>,
    lengths: array<atomic<u32>, 3>,
    lists: array<array<u32, SLOTS * TILES_IN_PLACE>, 2>,
}

@group(1) @binding(0) var<storage, read_write> slots: array<Slot, SLOTS>;
@group(1) @binding(1) var<storage, read_write> schedule: Schedule;

fn state_of(slot: u32) -> u32 {
    return atomicLoad(&slots[slot].state);
}

fn is_running(slot: u32) -> bool {
    let state = state_of(slot);
    return state == STARTING || state == RUNNING;
}

fn tile_number(tile: vec2i) -> u32 {
    return u32(tile.y) * PLACE_TILES + u32(tile.x);
}

fn numbered_tile(number: u32) -> vec2i {
    return vec2i(vec2(number % PLACE_TILES, number / PLACE_TILES));
}

// Returns whether the soup in `slot` may have had a live cell in a tile.
fn is_used(slot: u32, tile: vec2i) -> bool {
    return atomicLoad(&slots[slot].listed_at[tile_number(tile)]) != 0u;
}

// Returns the texture coordinates of a tile's upper texel.
fn texel_of(slot: u32, tile: vec2i) -> vec2i {
    let place = vec2i(vec2(slot % SLOTS_ACROSS, slot / SLOTS_ACROSS));
    return (place * i32(PLACE_TILES) + tile) * vec2(1, 2);
}

// Lists a tile for the pass with this number, which starts at `generation`, unless it is listed already.
fn activate(slot: u32, tile: vec2i, pass_number: u32, generation: u32) {
    let number = tile_number(tile);
    if atomicExchange(&slots[slot].listed_at[number], generation + 1u) != generation + 1u {
        let index = atomicAdd(&schedule.lengths[pass_number % 3u], 1u);
        schedule.lists[pass_number % 2u][index] = slot * TILES_IN_PLACE + number;
    }
}

// Returns how far the fence must be from the centre to hold a cell.
fn distance_from_centre(cell: vec2i) -> i32 {
    let distances = max(CENTRE - cell, cell + 1 - CENTRE);
    return max(distances.x, distances.y);
}

fn grown(rect: Rect, margin: i32) -> Rect {
    return rect + vec4(-margin, -margin, margin, margin);
}

// Returns the cells of `rect` among the 32 that start at `first` and run east.
fn cells_within(rect: Rect, first: vec2i) -> u32 {
    let columns = vec2u(clamp(rect.xz - first.x, vec2(0), vec2(32)));
    let before = select((vec2(1u) << (columns % 32u)) - 1u, vec2(0xffffffffu), columns == vec2(32u));
    return select(0u, before.y & ~before.x, first.y >= rect.y && first.y < rect.w);
}

// Returns whether the driver has ended a loop of this invocation early. Some versions of Mesa's software
// driver silently end all of an invocation's loops once they have run 65,535 times in all.
fn were_loops_cut() -> bool {
    let wanted = job.workgroup_step + 1u;
    var runs = 0u;
    while runs < wanted {
        runs++;
    }
    return runs != wanted;
}
