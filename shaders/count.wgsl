// Counts live cells and barriers, and makes a digest that tells boards apart.
//
// The host defines: ROWS and PLANES.

struct Counts {
    // For each plane, the low and the high word of a 64-bit count.
    counts: array<atomic<u32>, 4>,
    digest: array<atomic<u32>, 2>,
}

@group(0) @binding(2) var<storage, read_write> totals: Counts;

fn scramble(value: vec4u) -> vec4u {
    let once = (value ^ (value >> vec4(16u))) * 0x85ebca6bu;
    let twice = (once ^ (once >> vec4(13u))) * 0xc2b2ae35u;
    return twice ^ (twice >> vec4(16u));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = invocation(id) % STRIDE;
    let top = invocation(id) / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    var digest = scramble(4u * invocation(id) + vec4(1u, 2u, 3u, 4u));
    #for plane in PLANES
    var counts = vec4u();
    for (var y = top; y < min(top + ROWS, HEIGHT); y++) {
        let texel = load(column, y + plane * HEIGHT);
        counts += countOneBits(texel);
        digest = scramble(digest.yzwx ^ texel);
    }
    let count = dot(counts, vec4(1u));
    if atomicAdd(&totals.counts[2u * plane], count) > ALL - count {
        atomicAdd(&totals.counts[2u * plane + 1u], 1u);
    }
    #end
    atomicAdd(&totals.digest[0], dot(digest, vec4(1u)));
    atomicAdd(&totals.digest[1], dot(scramble(digest), vec4(1u)));
}
