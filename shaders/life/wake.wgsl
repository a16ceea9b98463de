// Lists the tiles that are active in the next epoch. It writes no cells.
//
// With FUSE at 2, the streaming kernel shows which cells of a segment will not repeat after two generations.
// Every tile within REACH cells of their box becomes active, and the rest are sure to repeat for that
// many generations. Under a rule with dying states nothing blinks, so FUSE is 1, and a tile must
// stand still. The same goes for `life/larger.wgsl`, under which a change travels further in a generation.
//
// The host defines: REACH and TILE_ROWS. A tile is a texel wide.

#import KERNEL

struct NextList {
    count: atomic<u32>,
    tiles: array<u32>,
}

@group(1) @binding(2) var<storage, read_write> next: NextList;
// This holds the last epoch in which each tile was active.
@group(1) @binding(3) var<storage, read_write> epochs: array<atomic<u32>>;

// These are the first and the last cell of the box around the cells that differ.
var<private> low: vec2u = vec2(ALL);
var<private> high: vec2u;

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
