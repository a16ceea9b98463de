// Lists the tiles that are active in the next epoch, which means that passes must compute them. It
// writes no cells. `src/engine/gpu/active_tiles.rs` drives it, and explains skipping.
//
// With FUSE at 2, the kernel shows which cells of a segment will not repeat after two generations.
// Every tile within REACH cells of their bounding box becomes active, and the other tiles are sure
// to repeat for that many generations. Under a rule with dying states nothing blinks, so FUSE is 1,
// and a tile must stand still to sleep. It must also stand still under Larger than Life, where a
// change travels further in a generation.
//
// KERNEL stands for `life/streaming.wgsl`, or for `life/larger.wgsl` under Larger than Life. It
// defines `run_life`, which hands its results to `take_texel`.
//
// The host (`src/engine/gpu/automaton.rs`) defines REACH, and TILE_ROWS, the height of a tile. A
// tile is one texel wide.

#import KERNEL

struct NextList {
    count: atomic<u32>,
    tiles: array<u32>,
}

@group(1) @binding(2) var<storage, read_write> next: NextList;
// The last epoch in which each tile was active. It also keeps a tile from being listed twice.
@group(1) @binding(3) var<storage, read_write> epochs: array<atomic<u32>>;

// The top left and bottom right cells of the bounding box of the cells that do not repeat.
var<private> low: vec2u = vec2(ALL);
var<private> high: vec2u;

// Grows the bounding box to include a texel's changed and dying cells, in whole groups of four.
fn take_texel(column: u32, y: u32, cells: vec4u, before: vec4u) {
    var differing = cells ^ before;
    #for bit in AGE_PLANES
    differing |= load(column, age_row(y, bit));
    #end
    let groups = differing.x | differing.y | differing.z | differing.w;
    if groups != 0u {
        low = min(low, vec2(column * 128u + 4u * firstTrailingBit(groups), y));
        high = max(high, vec2(column * 128u + 4u * firstLeadingBit(groups) + 3u, y));
    }
}

// Returns the first cell within reach of the box along one axis, and how many such cells there are.
fn reached(first: u32, last: u32, side: u32) -> vec2u {
    if WRAP {
        return vec2((first + side - REACH % side) % side, min(last - first + 1u + 2u * REACH, side));
    }
    let start = max(first, REACH) - REACH;
    return vec2(start, min(last + REACH + 1u, side) - start);
}

// Returns the number of cells from `cell` to the end of its tile, which may be a short last one.
fn rest_of_tile(cell: u32, tile_side: u32, side: u32) -> u32 {
    return min(tile_side - cell % tile_side, side - cell);
}

fn work(invocation: u32) {
    run_life(invocation);
    if low.y == ALL {
        return;
    }
    let across = reached(low.x, high.x, WIDTH);
    let down = reached(low.y, high.y, HEIGHT);
    for (var rows = 0u; rows < down.y; rows += rest_of_tile((down.x + rows) % HEIGHT, TILE_ROWS, HEIGHT)) {
        for (var cells = 0u; cells < across.y; cells += rest_of_tile((across.x + cells) % WIDTH, 128u, WIDTH)) {
            let tile = (down.x + rows) % HEIGHT / TILE_ROWS * STRIDE + (across.x + cells) % WIDTH / 128u;
            if atomicExchange(&epochs[tile], job.parameters.epoch) != job.parameters.epoch {
                next.tiles[atomicAdd(&next.count, 1u)] = tile;
            }
        }
    }
}
