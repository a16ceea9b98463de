// The register-tile kernel keeps a whole segment in registers for FUSE generations.
//
// A lane group of LANES invocations shares the segment. The lanes lie below each other, and each
// holds ROWS rows. In every generation a lane hands the sums of its outer rows to the lanes above
// and below.
//
//              +-------------+------+
//     lane 0   |   margin    |      |   The outer lanes get wrong sums from beyond the group.
//              |- - - - - - -| halo |   The error moves in by one row a generation, so FUSE
//     lane 1   |   segment   | word |   rows at each end are only a margin. The halo word of
//      ...     |- - - - - - -|      |   `life/ring.wgsl` is the margin at the sides.
//     last     |   margin    |      |
//              +-------------+------+
//
// The margins cost the same on any board, and no invocation waits for memory more than once. So
// this kernel fills a large GPU where the streaming kernel would have too few segments.
//
// `life/tile_subgroup.wgsl` or `life/tile_workgroup.wgsl` imports this file, and defines `exchange`
// and `check_lane_order`. The host (`src/engine/gpu/automaton.rs`) defines LANES, ROWS and FUSE.

#import life/rows

// The sums of the rows just above and below a lane's own rows.
struct NeighbourSums {
    above: Sums,
    below: Sums,
}

// Computes a lane's rows of its segment. All lanes must take every step together, so a lane group
// without a segment still computes one, but writes nothing.
fn run_life(invocation: u32) {
    let segment = segment_at(invocation / LANES);
    let first_row = invocation % LANES * ROWS;
    let top = first_row_needed_for(segment.top + first_row);
    let inside = board_mask(segment.column);
    check_lane_order(invocation);

    var cells: Rows;
    var y = top;
    #for row in ROWS
    cells[row] = load_ring(segment.column, y);
    y = row_after(y);
    #end

    for (var generation = 0u; generation < FUSE; generation++) {
        let first = sums_of(cells[0]);
        let last = sums_of(cells[ROWS - 1u]);
        let neighbours = exchange(invocation % WORKGROUP, first, last);
        cells = next_rows(cells, neighbours.above, first, last, neighbours.below);
        if !WRAP {
            #for row in ROWS
            #for word in WORDS
            cells[row][word] &= inside[word] & select(0u, ALL, top + row < HEIGHT);
            #end
            #end
        }
    }

    #for row in ROWS
    // The rows of the upper margin are negative numbers that wrap to huge ones.
    let within_segment = first_row + row - FUSE;
    if within_segment < segment.rows {
        take_row(segment.column, segment.top + within_segment, cells[row], Ring(), inside);
    }
    #end
}
