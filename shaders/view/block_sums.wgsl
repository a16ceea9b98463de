// Counts the same things as `view/downsample.wgsl`, for blocks too large for one invocation to
// walk. Each invocation counts ROWS rows of one texel column, and adds them to its block's sums.
//
// The host (`src/engine/gpu/block_sums.rs`) defines LEVEL (log2 of a block's side), ROWS (which
// divides that side) and HAS_EARLIER (whether change is measured against the texture `earlier`).

#import shared/epochs

struct Parameters {
    // The epoch whose active tiles `earlier` holds. The other tiles have not changed.
    earlier_epoch: u32,
}

@group(1) @binding(2) var earlier: texture_2d<u32>;
// Four sums for each block of the board, in reading order: its live cells, its barriers or dying
// cells, its changed cells, and the total of its ages.
@group(1) @binding(3) var<storage, read_write> sums: array<atomic<u32>>;

fn ones(texel: vec4u) -> u32 {
    return dot(countOneBits(texel), vec4(1u));
}

fn work(invocation: u32) {
    let column = invocation % STRIDE;
    let top = invocation / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    var counts = vec4u();
    for (var y = top; y < min(top + ROWS, HEIGHT); y++) {
        let cells = load(column, y);
        counts.x += ones(cells);
        if HAS_BARRIERS {
            counts.y += ones(load(column, y + HEIGHT));
        }
        var dying = vec4u();
        #for bit in AGE_PLANES
        let age = load(column, age_row(y, bit));
        counts.w += ones(age) << bit;
        dying |= age;
        #end
        counts.y += ones(dying);
        if HAS_EARLIER && is_active_since(job.parameters.earlier_epoch, column, y) {
            counts.z += ones(cells ^ textureLoad(earlier, place(column, y), 0));
        }
    }
    let block = (top >> LEVEL) * (((WIDTH - 1u) >> LEVEL) + 1u) + (column >> (LEVEL - 7u));
    #for channel in 4
    atomicAdd(&sums[4u * block + channel], counts[channel]);
    #end
}
