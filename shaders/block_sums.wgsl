// Counts what `downsample.wgsl` does, for blocks too large for one invocation to walk.
//
// The host defines: LEVEL, ROWS (which divides a block), HAS_BARRIERS and HAS_EARLIER.
// Arguments: the epoch whose tiles `earlier` holds.

@group(0) @binding(3) var earlier: texture_2d<u32>;
// For each block of the board in reading order: its live cells, barriers and changed cells.
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<u32>>;

fn ones(texel: vec4u) -> u32 {
    return dot(countOneBits(texel), vec4(1u));
}

fn work(invocation: u32) {
    let column = invocation % STRIDE;
    let top = invocation / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    var counts = vec3u();
    for (var y = top; y < min(top + ROWS, HEIGHT); y++) {
        let cells = load(column, y);
        counts.x += ones(cells);
        if HAS_BARRIERS {
            counts.y += ones(load(column, y + HEIGHT));
        }
        if HAS_EARLIER && is_awake_since(job.arguments.x, column, y) {
            counts.z += ones(cells ^ textureLoad(earlier, place(column, y), 0));
        }
    }
    let block = (top >> LEVEL) * (((WIDTH - 1u) >> LEVEL) + 1u) + (column >> (LEVEL - 7u));
    #for channel in 3
    atomicAdd(&sums[3u * block + channel], counts[channel]);
    #end
}
