// Counts live cells and barriers, and makes a digest that tells boards apart.
//
// The host defines: ROWS and PLANES.
// Arguments: the epoch in which `parts` was last brought up to date.

struct Counts {
    // For each plane, the low and the high word of a 64-bit count.
    counts: array<atomic<u32>, 4>,
    digest: array<atomic<u32>, 2>,
}

@group(0) @binding(3) var<storage, read_write> totals: Counts;
// Each invocation's two counts and two words of digest.
@group(0) @binding(4) var<storage, read_write> parts: array<vec4u>;

fn scramble(value: vec4u) -> vec4u {
    let once = (value ^ (value >> vec4(16u))) * 0x85ebca6bu;
    let twice = (once ^ (once >> vec4(13u))) * 0xc2b2ae35u;
    return twice ^ (twice >> vec4(16u));
}

fn count_part(part: u32, column: u32, top: u32, bottom: u32) -> vec4u {
    var digest = scramble(4u * part + vec4(1u, 2u, 3u, 4u));
    var sums = vec2u();
    #for plane in PLANES
    var counts = vec4u();
    for (var y = top; y < bottom; y++) {
        let texel = load(column, y + plane * HEIGHT);
        counts += countOneBits(texel);
        digest = scramble(digest.yzwx ^ texel);
    }
    sums[plane] = dot(counts, vec4(1u));
    #end
    return vec4(sums, dot(digest, vec4(1u)), dot(scramble(digest), vec4(1u)));
}

fn work(part: u32) {
    let column = part % STRIDE;
    let top = part / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    let bottom = min(top + ROWS, HEIGHT);
    if is_any_awake_since(job.arguments.x, vec2(column, top), vec2(column + 1u, bottom)) {
        parts[part] = count_part(part, column, top, bottom);
    }
    let found = parts[part];
    #for plane in PLANES
    if atomicAdd(&totals.counts[2u * plane], found[plane]) > ALL - found[plane] {
        atomicAdd(&totals.counts[2u * plane + 1u], 1u);
    }
    #end
    atomicAdd(&totals.digest[0], found.z);
    atomicAdd(&totals.digest[1], found.w);
}
