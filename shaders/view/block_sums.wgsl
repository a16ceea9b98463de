// Counts what `view/downsample.wgsl` does, for blocks too large for one invocation to walk.
//
// The host defines: LEVEL, ROWS (which divides a block) and HAS_EARLIER.

#import shared/epochs

struct Parameters {
    // `earlier` holds the tiles that were active in this epoch.
    earlier_epoch: u32,
}

@group(1) @binding(2) var earlier: texture_2d<u32>;
// For each block of the board in reading order: its live cells, barriers or dying cells, changed cells, and ages.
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
