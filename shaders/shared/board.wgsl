// Finds and loads a board's cells in a texture, for every kernel that reads the board.
//
// A texel holds 128 cells of one row, the leftmost in bit 0 of its first word. For barrier death
// each word holds the next 32 cells. For Life the cells are interleaved, so that bit i of word k is
// cell 4i + k. Cells past the board's width are 0. The barriers, or each bit of the dying cells'
// ages, follow the live cells as a *plane* of HEIGHT more rows. A tall board is folded into strips
// that stand side by side. `src/gpu/layout.rs` has drawings of all this.
//
// The host (`src/gpu/layout.rs`) defines WIDTH and HEIGHT in cells, STRIDE (the texels in a row),
// FOLD_SHIFT (log2 of the rows in a strip), IS_FOLDED, IS_INTERLEAVED, HAS_BARRIERS, AGE_PLANES
// (the bits in an age) and LAST_AGE (the age of the last dying state).

#import shared/job

@group(1) @binding(0) var source: texture_2d<u32>;

// A word with every bit set. As an unsigned coordinate it also serves as -1.
const ALL = 0xffffffffu;

// Returns the texture coordinates of a texel. `column` is in texels, and `row` counts through all
// planes.
fn place(column: u32, row: u32) -> vec2u {
    if IS_FOLDED {
        return vec2(column + (row >> FOLD_SHIFT) * STRIDE, row & ((1u << FOLD_SHIFT) - 1u));
    }
    return vec2(column, row);
}

fn load(column: u32, row: u32) -> vec4u {
    return textureLoad(source, place(column, row), 0);
}

// Loads a texel of a plane, or 0 outside the board, which includes a coordinate of -1. Plane 1 is
// the barriers.
fn load_or_zero(column: u32, y: u32, plane: u32) -> vec4u {
    let texel = load(min(column, STRIDE - 1u), min(y, HEIGHT - 1u) + plane * HEIGHT);
    return select(vec4u(), texel, column < STRIDE && y < HEIGHT);
}

// Returns the row that holds bit `bit` of the ages of board row `y`.
fn age_row(y: u32, bit: u32) -> u32 {
    return y + (bit + 1u) * HEIGHT;
}

// Returns a word with its lowest `count` bits set. `count` may be negative or over 32.
fn low_bits(count: i32) -> u32 {
    return select((1u << u32(clamp(count, 0, 31))) - 1u, ALL, count >= 32);
}

// Returns the bits of the texel at `column` whose cells lie west of cell `limit`.
fn cells_before(limit: u32, column: u32) -> vec4u {
    let count = select(i32(limit) - i32(column * 128u), 0, column >= STRIDE);
    let counts = select(count - vec4(0, 32, 64, 96), (count + vec4(3, 2, 1, 0)) >> vec4(2u), IS_INTERLEAVED);
    return vec4(low_bits(counts.x), low_bits(counts.y), low_bits(counts.z), low_bits(counts.w));
}
