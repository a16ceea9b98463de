// Downsamples a part of the board to a picture, with a texel for each block of 2^LEVEL cells a
// side. The texel holds the share of the block that is alive (red), that is barrier or dying
// (green), and that differs from an earlier board (blue). Alpha is the mean age, as a share of the
// greatest age that the planes could hold.
//
// An invocation counts the blocks across one texel of the board at once, or one block if that is
// wider. Blocks above level 10 are left to `view/block_sums.wgsl`.
//
// The host (`src/engine/gpu/store.rs`) defines LEVEL, FIELD_LEVEL (LEVEL, but 4 at most) and
// HAS_EARLIER (whether change is measured against the texture `earlier`).

#import shared/epochs

struct Parameters {
    // The texel column and the row of the board at which the picture starts.
    origin: vec2u,
    // The picture's width and height in blocks.
    size: vec2u,
    // The epoch in which the picture was last brought up to date.
    picture_epoch: u32,
    // The epoch whose active tiles `earlier` holds. The other tiles have not changed.
    earlier_epoch: u32,
}

@group(1) @binding(2) var earlier: texture_2d<u32>;
@group(1) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

const SIDE = 1u << LEVEL;
// The number of texels across that an invocation takes.
const TEXELS = max(SIDE / 128u, 1u);
// The number of blocks that an invocation takes.
const BLOCKS = max(128u / SIDE, 1u);
// For each level, the mask of every other field of 2^level bits.
const LOW_HALVES = array(0x55555555u, 0x33333333u, 0x0f0f0f0fu, 0x00ff00ffu, 0x0000ffffu);

// The running counts of an invocation's blocks, packed as bit fields. Even and odd blocks are
// summed apart, which leaves each sum twice its block's width to grow in. From level 5 on, `even`
// has one count for each word, and `odd` is unused.
struct Sums {
    even: vec4u,
    odd: vec4u,
}

// Splits fields of 2^level bits into the even and the odd ones.
fn halves(counts: vec4u, level: u32, mask: u32) -> Sums {
    return Sums(counts & vec4(mask), (counts >> vec4(1u << level)) & vec4(mask));
}

// Spreads the eight low bits of each word out to every fourth bit.
fn spread(bytes: vec4u) -> vec4u {
    let nibbles = (bytes | (bytes << vec4(12u))) & vec4(0x000f000fu);
    let pairs = (nibbles | (nibbles << vec4(6u))) & vec4(0x03030303u);
    return (pairs | (pairs << vec4(3u))) & vec4(0x11111111u);
}

// Returns a texel with its cells in plain order. If a block is at least a texel wide, the order
// does not matter, and the texel is returned as it is.
fn in_order(texel: vec4u) -> vec4u {
    if !IS_INTERLEAVED || LEVEL >= 7u {
        return texel;
    }
    var cells = vec4u();
    #for word in 4
    cells |= spread((vec4(texel[word]) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu)) << vec4(word);
    #end
    return cells;
}

// Adds the set bits of one texel to their blocks' counts.
fn add(sums: Sums, cells: vec4u) -> Sums {
    let texel = in_order(cells);
    if LEVEL >= 5u {
        return Sums(sums.even + countOneBits(texel), sums.odd);
    }
    var counts = texel;
    #for level in FIELD_LEVEL
    let pair = halves(counts, level, LOW_HALVES[level]);
    counts = pair.even + pair.odd;
    #end
    let row = halves(counts, FIELD_LEVEL, LOW_HALVES[FIELD_LEVEL]);
    return Sums(sums.even + row.even, sums.odd + row.odd);
}

// Extracts the count of one block.
fn count(sums: Sums, block: u32) -> u32 {
    if LEVEL >= 5u {
        return dot(sums.even, vec4u(vec4(0u, 32u, 64u, 96u) / SIDE == vec4(block)));
    }
    let bit = block * SIDE;
    let width = 2u << FIELD_LEVEL;
    let word = select(sums.even, sums.odd, block % 2u == 1u)[bit / 32u];
    return (word >> (bit % 32u / width * width)) & low_bits(i32(width));
}

fn work(invocation: u32) {
    let size = job.parameters.size;
    let across = (size.x + BLOCKS - 1u) / BLOCKS;
    let unit = vec2(invocation % across, invocation / across);
    if unit.y >= size.y {
        return;
    }
    let left = job.parameters.origin.x + unit.x * TEXELS;
    let top = job.parameters.origin.y + unit.y * SIDE;
    let extent = min(vec2(TEXELS, SIDE), vec2(STRIDE - left, HEIGHT - top));
    if !is_any_active_since(job.parameters.picture_epoch, vec2(left, top), vec2(left, top) + extent) {
        return;
    }

    var alive: Sums;
    var others: Sums;
    var changed: Sums;
    var ages: array<Sums, max(AGE_PLANES, 1u)>;
    for (var y = top; y < top + extent.y; y++) {
        for (var column = left; column < left + extent.x; column++) {
            let cells = load(column, y);
            alive = add(alive, cells);
            if HAS_BARRIERS {
                others = add(others, load(column, y + HEIGHT));
            } else if AGE_PLANES > 0u {
                var dying = vec4u();
                #for bit in AGE_PLANES
                let age = load(column, age_row(y, bit));
                ages[bit] = add(ages[bit], age);
                dying |= age;
                #end
                others = add(others, dying);
            }
            if HAS_EARLIER && is_active_since(job.parameters.earlier_epoch, column, y) {
                changed = add(changed, cells ^ textureLoad(earlier, place(column, y), 0));
            }
        }
    }

    for (var block = 0u; block < min(BLOCKS, size.x - unit.x * BLOCKS); block++) {
        var age = 0u;
        #for bit in AGE_PLANES
        age += count(ages[bit], block) << bit;
        #end
        const OLDEST = f32(max((1u << AGE_PLANES) - 1u, 1u));
        let counts = vec4(vec3f(vec3(count(alive, block), count(others, block), count(changed, block))), f32(age) / OLDEST);
        let cells = f32(min(SIDE, WIDTH - left * 128u - block * SIDE)) * f32(extent.y);
        // Only a count of 0 gives a share of 0, so that a lone glider still shows.
        let shares = max(counts / cells, sign(counts) / 255.0);
        textureStore(picture, vec2(unit.x * BLOCKS + block, unit.y), shares);
    }
}
