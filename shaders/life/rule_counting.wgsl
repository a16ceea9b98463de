// Computes a Life-like rule with logic gates, 32 cells to an operation. This is the RULE of
// `life/sums.wgsl` for a rule that only counts neighbours. A sum is a vector of words, one for each
// bit, with the lowest bit first.
//
// The host (`src/engine/gpu/automaton.rs`) defines IS_CONWAY, POLYNOMIAL (two bits a term; see
// `LifeRule::polynomial`), and HAS_TWO_INPUT_GATES and HAS_LOOKUP_GATES, which say what the adapter
// computes in one instruction.

// Adds three bits, as a full adder does. It is written so that two sums with the same `a` and `b`
// share work.
fn add_cells(a: u32, b: u32, c: u32) -> vec2u {
    if HAS_LOOKUP_GATES {
        return vec2(c ^ (a ^ b), c ^ ((a ^ c) & (b ^ c)));
    }
    let differ = a ^ b;
    return vec2(differ ^ c, (differ & c) | (a & b));
}

// Computes Conway's rule from the sums of a 3 x 3 square's three rows. The cell lives if half the
// square's total, rounded up, is 2, and the total is odd or the middle cell is alive. This form
// takes the fewest gates of two inputs, which are all that a software driver has.
fn conway_by_twos(a: vec2u, b: vec2u, row: vec2u, middle: u32) -> u32 {
    let is_odd = a.x ^ b.x;
    let any_ones = a.x | b.x;
    let half_is_odd = a.y ^ b.y ^ any_ones;
    let half_is_1_or_2 = (a.y ^ b.y) | (b.y ^ any_ones);

    let rounds_up = row.x & ~is_odd;
    let half_is_even = ~(half_is_odd ^ rounds_up ^ row.y);
    return ((is_odd ^ row.x) | middle) & half_is_even & (half_is_1_or_2 ^ (rounds_up & row.y));
}

// Computes Conway's rule for a GPU on which some gates of three inputs cost no more than those of
// two, and a negation may cost an instruction.
fn conway_by_threes(a: vec2u, b: vec2u, row: vec2u, middle: u32) -> u32 {
    let any_ones = a.x | b.x;
    let half_is_1_or_2 = (a.y ^ any_ones) | (b.y ^ any_ones);

    let ones = a.x ^ (b.x ^ row.x);
    let rounds_up = row.x & ones;
    let halves = a.y ^ ((b.y ^ any_ones) ^ row.y);
    // `rounds_up` implies `ones`, so this is `(ones | middle) & ~(halves ^ rounds_up)`.
    let may_live = (ones | middle | halves) ^ halves ^ rounds_up;
    return may_live & (half_is_1_or_2 ^ (rounds_up & row.y));
}

// Computes Conway's rule for a GPU that has every gate of three inputs. Each line is one such gate,
// and the first three serve two rows. NVIDIA's compiler finds the gates in this form, but misses
// many in a plainer one.
fn conway_by_lookups(a: vec2u, b: vec2u, row: vec2u, middle: u32) -> u32 {
    let is_odd = b.x ^ a.x;
    let half_is_odd = (~a.x & b.x) ^ (a.x ^ (b.y ^ a.y));
    let half_is_large = b.y ^ ((half_is_odd ^ a.y) & (~b.y ^ half_is_odd));

    let twos_do_not_fit = (half_is_odd ^ row.y) | (half_is_large & row.y);
    let if_twos_fit = middle ^ ((is_odd ^ middle) & (~middle ^ row.x));
    let if_they_do_not = row.x ^ (row.x & (half_is_large | is_odd));
    return if_twos_fit ^ (twos_do_not_fit & (if_twos_fit ^ if_they_do_not));
}

// Returns the polynomial's coefficient `index` for each cell, which depends on whether the cell is
// alive.
fn term(index: u32, middle: u32) -> u32 {
    let coefficient = POLYNOMIAL >> (2u * index);
    return select(0u, ~middle, (coefficient & 1u) != 0u) | select(0u, middle, (coefficient & 2u) != 0u);
}

// Returns the sum of the terms `index` and `index + 1`, which differ by the factor `ones`, the
// total's lowest bit.
fn term_pair(index: u32, ones: u32, middle: u32) -> u32 {
    return term(index, middle) ^ (ones & term(index + 1u, middle));
}

// Returns the next state of `middle`, whose 3 x 3 square totals `a + b + row`. The calls for the
// two rows of a pair have the same `a` and `b`, so what depends on those alone is computed once.
fn next_cells(a: vec2u, b: vec2u, row: vec2u, middle: u32) -> u32 {
    if IS_CONWAY && HAS_TWO_INPUT_GATES {
        return conway_by_twos(a, b, row, middle);
    } else if IS_CONWAY && HAS_LOOKUP_GATES {
        return conway_by_lookups(a, b, row, middle);
    } else if IS_CONWAY {
        return conway_by_threes(a, b, row, middle);
    }
    let pair = vec3(a.x ^ b.x, add_cells(a.y, b.y, a.x & b.x));
    let ones = pair.x ^ row.x;
    let twos = add_cells(pair.y, row.y, pair.x & row.x);
    let low = term_pair(0u, ones, middle) ^ (twos.x & term_pair(2u, ones, middle));
    let high = term_pair(4u, ones, middle) ^ (twos.x & term_pair(6u, ones, middle));
    return low ^ ((pair.z ^ twos.y) & high) ^ (pair.z & twos.y & term_pair(8u, ones, middle));
}

// The sum of three neighbouring cells in a row. `first_three` and `second_three` compute it for a
// cell and for its eastern neighbour, and share the work on the two cells that both include.
alias Three = vec2u;

fn first_three(west: u32, middle: u32, east: u32) -> Three {
    return add_cells(middle, east, west);
}

fn second_three(west: u32, middle: u32, east: u32) -> Three {
    return add_cells(west, middle, east);
}

// Returns the next state of the upper of two rows that are computed together.
fn next_of_upper(above: Three, level: Three, below: Three, middle: u32) -> u32 {
    return next_cells(level, below, above, middle);
}

// Returns the next state of the lower of two rows that are computed together.
fn next_of_lower(above: Three, level: Three, below: Three, middle: u32) -> u32 {
    return next_cells(above, level, below, middle);
}
