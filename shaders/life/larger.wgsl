// Computes one generation of Larger than Life. An invocation walks once down a segment that is one
// texel wide.
//
// From one cell to the next, the neighbour count gains the cells at the east end of each of the
// neighbourhood's rows, and loses those just past the west end. That difference, the *step*, is
// kept for all 128 cells as a bit-sliced number, which has a word for each bit. Adding the steps
// up, starting from the count of the cell before the first, gives every count. A square's rows are
// all alike, so its sums run on down the segment: one row enters and one leaves. Any other shape is
// summed afresh for each row.
//
// This file is a KERNEL of `life/step.wgsl` or `life/wake.wgsl`. The importing file defines
// `take_texel`, which gets each texel of results with the cells that it replaces.
//
// The host (`src/engine/gpu/automaton.rs`) defines RANGE, IS_SQUARE, IS_CIRCLE, STEP_BITS (the bits
// of a step, with its sign) and COUNT_BITS. It also defines BIRTH_FROM, BIRTH_BELOW, SURVIVAL_FROM
// and SURVIVAL_BELOW, which bound counts that include the middle cell.

#import life/larger_rows

// The bit-sliced counts of 32 cells, with the lowest bit first.
alias Counts = array<u32, COUNT_BITS>;

// The bit-sliced steps of the texel's 128 cells, in two's complement.
var<private> steps: array<vec4u, STEP_BITS>;
// The count of the cell just west of the texel.
var<private> count_before: u32;

fn ones(cells: vec4u) -> u32 {
    return dot(countOneBits(cells), vec4(1u));
}

// Adds row `y` of the neighbourhood to `steps` and `count_before`, or subtracts it if `is_leaving`
// is set.
fn change_row(column: u32, y: i32, half_width: i32, is_leaving: bool) {
    let west = cells_from(column, -half_width - 1, y);
    let east = cells_from(column, half_width, y);
    let falls = select(west, east, is_leaving);
    var carry = east ^ west;
    #for bit in STEP_BITS
    let old = steps[bit];
    steps[bit] = old ^ carry;
    carry &= old ^ falls;
    #end

    let width = u32(2 * half_width + 1);
    var count = ones(west & cells_before(width, 0u));
    for (var done = 128u; RANGE >= 64u && done < width; done += 128u) {
        count += ones(cells_from(column, i32(done) - half_width - 1, y) & cells_before(width - done, 0u));
    }
    count_before += select(count, 0u - count, is_leaving);
}

fn sum(a: Counts, b: Counts) -> Counts {
    var result: Counts;
    var carry = 0u;
    #for bit in COUNT_BITS
    let differ = a[bit] ^ b[bit];
    result[bit] = differ ^ carry;
    carry = (differ & carry) | (a[bit] & b[bit]);
    #end
    return result;
}

// Returns the cells whose count is at least `limit`.
fn at_least(counts: Counts, limit: u32) -> u32 {
    // The comparison goes from the lowest bit up, and each bit overrules those below it.
    var cells = ALL;
    #for bit in COUNT_BITS
    cells = select(cells | counts[bit], cells & counts[bit], ((limit >> bit) & 1u) == 1u);
    #end
    return cells;
}

// Returns the steps of one word's cells, sign-extended to the width of a count.
fn widened(word: u32) -> Counts {
    var result: Counts;
    #for bit in COUNT_BITS
    result[bit] = steps[min(bit, STEP_BITS - 1u)][word];
    #end
    return result;
}

// Returns the next state of the texel `alive`, from `steps` and `count_before`.
fn next_cells(alive: vec4u) -> vec4u {
    // Each bit position across the four words is a group of four cells. First the steps are added
    // up within each group.
    let group = sum(sum(widened(0u), widened(1u)), sum(widened(2u), widened(3u)));

    // Then a prefix sum, in strides that double, gives the count of the cell before each group.
    var before: Counts;
    #for bit in COUNT_BITS
    before[bit] = (group[min(bit, STEP_BITS + 1u)] << 1u) | ((count_before >> bit) & 1u);
    #end
    #for doubling in 5
    var further: Counts;
    #for bit in COUNT_BITS
    further[bit] = before[bit] << (1u << doubling);
    #end
    before = sum(before, further);
    #end

    // Adding a group's steps again, one by one, takes fewer registers than keeping its partial
    // sums.
    var counts = before;
    var next: vec4u;
    #for word in 4
    counts = sum(counts, widened(word));
    let is_born = at_least(counts, BIRTH_FROM) & ~at_least(counts, BIRTH_BELOW);
    let survives = at_least(counts, SURVIVAL_FROM) & ~at_least(counts, SURVIVAL_BELOW);
    next[word] = (is_born & ~alive[word]) | (survives & alive[word]);
    #end
    return next;
}

// Returns the half width of a diamond or a circle, `rows` rows from its middle. This must agree
// with `LargerThanLifeRule::half_width`.
fn half_width_at(rows: i32) -> i32 {
    const REACH = i32(RANGE);
    if !IS_CIRCLE {
        return REACH - abs(rows);
    }
    let square = REACH * (REACH + 1) - rows * rows;
    // A floating-point square root may be a little off, so the result is checked in integers.
    let nearest = i32(round(sqrt(f32(square))));
    return nearest - i32(nearest * nearest > square);
}

fn run_life(invocation: u32) {
    let segment = segment_at(invocation);
    const REACH = i32(RANGE);
    let top = i32(segment.top);
    let first = select(top, top - 2 * REACH, IS_SQUARE && segment.rows > 0u);
    for (var y = first; y < top + i32(segment.rows); y++) {
        if IS_SQUARE {
            change_row(segment.column, y + REACH, REACH, false);
        } else {
            steps = array<vec4u, STEP_BITS>();
            count_before = 0u;
            for (var row = -REACH; row <= REACH; row++) {
                change_row(segment.column, y + row, half_width_at(row), false);
            }
        }
        if y >= top {
            let alive = load(segment.column, u32(y));
            let cells = next_cells(alive) & cells_before(WIDTH, segment.column);
            if IS_SQUARE {
                change_row(segment.column, y - REACH, REACH, true);
            }
            // This comes last, so that the ages and the leaving row are not in registers together.
            take_texel(segment.column, u32(y), cells, alive);
        }
    }
}
