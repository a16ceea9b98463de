// Computes the next generation of ROWS rows that an invocation holds in registers, for
// `life/short.wgsl` and `life/tile.wgsl`.
//
// The host (`src/engine/gpu/automaton.rs`) defines ROWS, which is even, and PAIRS, which is half of
// that.

#import life/sums

alias Rows = array<Ring, ROWS>;

fn sums_of(row: Ring) -> Sums {
    return sum_across(row, cells_beside(array(row, row)).xy);
}

// Returns the next generation of `cells`. `first` and `last` are the sums of its outer rows, and
// `above` and `below` are the sums of the rows beyond them. Rows go two at a time, because both
// rows of a pair need the total of the pair's own two sums.
fn next_rows(cells: Rows, above: Sums, first: Sums, last: Sums, below: Sums) -> Rows {
    var next: Rows;
    var before_pair = above;
    var upper = first;
    #for pair in PAIRS
    const UPPER = 2u * pair;
    var lower = last;
    var after_pair = below;
    if UPPER + 2u < ROWS {
        lower = sums_of(cells[UPPER + 1u]);
        after_pair = sums_of(cells[(UPPER + 2u) % ROWS]);
    }
    #for word in WORDS
    next[UPPER][word] = next_of_upper(before_pair[word], upper[word], lower[word], cells[UPPER][word]);
    next[UPPER + 1u][word] = next_of_lower(upper[word], lower[word], after_pair[word], cells[UPPER + 1u][word]);
    #end
    before_pair = lower;
    upper = after_pair;
    #end
    return next;
}
