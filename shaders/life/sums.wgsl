// Holds what the streaming, short and register-tile kernels share: the sums along a row, the order
// of rows, and the handing over of results. A row's sums of three neighbouring cells are computed
// once, and used for three rows of the next generation.
//
// RULE stands for `life/rule_counting.wgsl` or `life/rule_gates.wgsl`. It defines `Three`, which is
// what is kept of three cells, and the rule itself.
//
// SIDES stands for `life/ring.wgsl` or `life/lanes.wgsl`. It defines `Ring`, which is one row of a
// segment, and supplies the cells on either side of it.
//
// The host (`src/engine/gpu/automaton.rs`) selects both files, and defines FUSE (the generations in
// a pass) and WORDS (the words in a `Ring`).

#import RULE
#import SIDES

alias Sums = array<Three, WORDS>;

// Returns the sum of each cell of a row and its two neighbours in that row. `beside.x` has the cell
// west of the segment in bit 0, and `beside.y` has the cell east of it in bit 31.
fn sum_across(ring: Ring, beside: vec2u) -> Sums {
    var sums: Sums;
    #for part in SPAN
    const FIRST = 4u * part;
    let west = (ring[FIRST + 3u] << 1u) | select(ring[(FIRST + WORDS - 1u) % WORDS] >> 31u, beside.x, part == 0u);
    let east = (ring[FIRST] >> 1u) | select(ring[(FIRST + 4u) % WORDS] << 31u, beside.y, part + 1u == SPAN);
    sums[FIRST] = first_three(west, ring[FIRST], ring[FIRST + 1u]);
    sums[FIRST + 1u] = second_three(ring[FIRST], ring[FIRST + 1u], ring[FIRST + 2u]);
    sums[FIRST + 2u] = first_three(ring[FIRST + 1u], ring[FIRST + 2u], ring[FIRST + 3u]);
    sums[FIRST + 3u] = second_three(ring[FIRST + 2u], ring[FIRST + 3u], east);
    #end
    if WORDS > 4u * SPAN {
        let halo = ring[WORDS - 1u];
        sums[WORDS - 1u] = second_three((halo << 1u) | (ring[WORDS - 2u] >> 31u), halo, (halo >> 1u) | (ring[0] << 31u));
    }
    return sums;
}

// Returns the row FUSE rows above `y`. With dead edges, rows above the board are negative numbers
// that wrap to huge ones.
fn first_row_needed_for(y: u32) -> u32 {
    return select(y - FUSE, (y + HEIGHT - FUSE % HEIGHT) % HEIGHT, WRAP);
}

fn row_after(y: u32) -> u32 {
    return select(y + 1u, 0u, WRAP && y + 1u == HEIGHT);
}

// Hands the texels of one row of results to `take_texel`, with the cells that they replace. Both
// are masked with `inside`, the bits that are on the board.
fn take_row(column: u32, y: u32, cells: Ring, before: Ring, inside: Ring) {
    #for part in SPAN
    if STRIDE % SPAN == 0u || column + part < STRIDE {
        const FIRST = 4u * part;
        let mask = vec4(inside[FIRST], inside[FIRST + 1u], inside[FIRST + 2u], inside[FIRST + 3u]);
        let now = vec4(cells[FIRST], cells[FIRST + 1u], cells[FIRST + 2u], cells[FIRST + 3u]);
        let old = vec4(before[FIRST], before[FIRST + 1u], before[FIRST + 2u], before[FIRST + 3u]);
        take_texel(column + part, y, now & mask, old & mask);
    }
    #end
}
