// Supplies the cells beyond the ends of a row to `life/ring.wgsl` and `life/lanes.wgsl`. They are
// dead, or on a torus they come from the row's other end. Texels are interleaved, so one bit
// position across the four words is a *group* of four neighbouring cells.
//
// The host (`src/engine/gpu/automaton.rs`) defines WRAP, which is true on a torus.

#import shared/segment

// Whether the board's eastern edge lies inside a segment, so that a wrapped row must be spliced
// there.
const HAS_SEAM = WIDTH % (128u * SPAN) != 0u;

// Returns `word` shifted left by any number of bits, or right if `by` is negative.
fn moved(word: u32, by: i32) -> u32 {
    let distance = u32(abs(by)) & 31u;
    return select(0u, select(word >> distance, word << distance, by >= 0), abs(by) < 32);
}

// Returns a texel's cells moved east by `cells + 4 * groups`. `cells` is a constant from 0 to 3.
fn moved_east(texel: vec4u, cells: u32, groups: i32) -> vec4u {
    var result: vec4u;
    #for word in 4
    result[word] = moved(texel[(word + 4u - cells) % 4u], groups + i32(word < cells));
    #end
    return result;
}

// Returns a texel that starts with the first 16 or more cells of a row of a torus. A board that is
// narrower than 16 cells is repeated.
fn head_of_row(y: u32) -> vec4u {
    var head = load(0u, y);
    #for doubling in 4
    if WIDTH < (16u >> doubling) {
        head |= moved_east(head, (WIDTH << doubling) % 4u, i32((WIDTH << doubling) / 4u));
    }
    #end
    return head;
}

// Returns a texel that ends with the last 16 or more cells of a row of a torus. A board that is
// narrower than 16 cells is repeated.
fn tail_of_row(y: u32) -> vec4u {
    const SPARE = STRIDE * 128u - WIDTH;
    var tail = moved_east(load(STRIDE - 1u, y), SPARE % 4u, i32(SPARE / 4u));
    if STRIDE > 1u && SPARE > 112u {
        tail |= moved_east(load(max(STRIDE, 2u) - 2u, y), SPARE % 4u, i32(SPARE / 4u) - 32);
    }
    #for doubling in 4
    if WIDTH < (16u >> doubling) {
        const LAP = 128u - ((WIDTH % 16u) << doubling);
        tail |= moved_east(tail, LAP % 4u, i32(LAP / 4u) - 32);
    }
    #end
    return tail;
}

// Loads a texel, or 0 outside the board. On a torus without a seam, the caller must have wrapped
// the coordinates, and they are not checked.
fn load_part(column: u32, y: u32) -> vec4u {
    if WRAP && !HAS_SEAM {
        return load(column, y);
    }
    return load_or_zero(column, y, 0u);
}
