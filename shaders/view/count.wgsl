// Counts the population and the barriers, and computes a digest (a hash) that tells boards apart.
// Each invocation takes a *part* that is one texel wide and ROWS high. It counts the part again
// only if one of its tiles has been active, and otherwise reuses the last result.
//
// The host (`src/engine/gpu/store.rs`) defines ROWS.

#import shared/epochs

struct Parameters {
    // The epoch in which `parts` was last brought up to date.
    counted_epoch: u32,
}

struct Counts {
    // The population and then the barriers, each as the low and the high word of a 64-bit count.
    counts: array<atomic<u32>, 4>,
    digest: array<atomic<u32>, 2>,
}

@group(1) @binding(2) var<storage, read_write> totals: Counts;
// Each part's population, its barriers and its two words of digest.
@group(1) @binding(3) var<storage, read_write> parts: array<vec4u>;

// Mixes the bits of each word, with the finaliser of MurmurHash3.
fn scramble(value: vec4u) -> vec4u {
    let once = (value ^ (value >> vec4(16u))) * 0x85ebca6bu;
    let twice = (once ^ (once >> vec4(13u))) * 0xc2b2ae35u;
    return twice ^ (twice >> vec4(16u));
}

// Returns a part's element of `parts`. Dying cells count towards the population.
fn count_part(part: u32, column: u32, top: u32, bottom: u32) -> vec4u {
    var digest = scramble(4u * part + vec4(1u, 2u, 3u, 4u));
    var population = vec4u();
    var barriers = vec4u();
    for (var y = top; y < bottom; y++) {
        var occupied = load(column, y);
        digest = scramble(digest.yzwx ^ occupied);
        #for bit in AGE_PLANES
        let age = load(column, age_row(y, bit));
        occupied |= age;
        digest = scramble(digest.yzwx ^ age);
        #end
        population += countOneBits(occupied);
        if HAS_BARRIERS {
            let walls = load(column, y + HEIGHT);
            barriers += countOneBits(walls);
            digest = scramble(digest.yzwx ^ walls);
        }
    }
    let sums = vec2(dot(population, vec4(1u)), dot(barriers, vec4(1u)));
    return vec4(sums, dot(digest, vec4(1u)), dot(scramble(digest), vec4(1u)));
}

fn work(part: u32) {
    let column = part % STRIDE;
    let top = part / STRIDE * ROWS;
    if top >= HEIGHT {
        return;
    }
    let bottom = min(top + ROWS, HEIGHT);
    if is_any_active_since(job.parameters.counted_epoch, vec2(column, top), vec2(column + 1u, bottom)) {
        parts[part] = count_part(part, column, top, bottom);
    }
    let found = parts[part];
    #for kind in 2
    if found[kind] != 0u && atomicAdd(&totals.counts[2u * kind], found[kind]) > ALL - found[kind] {
        atomicAdd(&totals.counts[2u * kind + 1u], 1u);
    }
    #end
    atomicAdd(&totals.digest[0], found.z);
    atomicAdd(&totals.digest[1], found.w);
}
