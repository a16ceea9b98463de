// Loads rows of Life for the streaming kernel, on GPUs that have subgroups. That kernel gives each
// invocation a *segment*, which is a column of texels that it walks down. The kernel imports either
// this file or `life/ring.wgsl` under the name SIDES, so both define the same names. Here a segment
// is one texel wide, and gets the cells beside it by shuffles from the neighbouring lanes.
//
// Each row of segments, with one more texel on each side, is laid end to end with the next. A group
// of LANES lanes takes a stretch of that sequence. Its first and last lanes are its halo, and write
// nothing. This serves only passes over the whole board, in which no tile is skipped.
//
// The host (`src/engine/gpu/automaton.rs`) defines LANES, which divides the subgroup's size, WORDS,
// which is 4, and FUSE, the generations in a pass. STRIDE is the number of texels in a board's row.

#import life/edges

// One row of a segment, which here is a single texel. The name is that of `life/ring.wgsl`.
alias Ring = array<u32, WORDS>;

// The number of lanes that a row of segments takes, including the halo at each end.
const SLOTS = STRIDE + 2u;
// The column of the western halo, which is -1 as an unsigned number.
const WEST_HALO = ALL;

// Returns an invocation's segment. A halo lane gets a position, but no rows to write.
fn streamed_segment(invocation: u32) -> Segment {
    let lane = invocation % LANES;
    // No standard promises that a subgroup's lanes are in the order of their invocations. If they
    // are not, the host is told to reject the results.
    if subgroupShuffleUp(invocation, 1u) + 1u != invocation && lane > 0u {
        fail_completion_check();
    }
    let slot = invocation / LANES * (LANES - 2u) + lane;
    let column = slot % SLOTS - 1u;
    let rows = min(job.parameters.segment_rows, HEIGHT);
    let top = min(slot / SLOTS * rows, HEIGHT);
    // Lane 0 and the western halo wrap round to huge numbers here, and so fail these tests.
    let writes = lane - 1u < LANES - 2u && column < STRIDE;
    return Segment(column, top, select(0u, min(rows, HEIGHT - top), writes));
}

// Returns the number of rows that the streaming kernel must load. All lanes must take every step
// together, so each loads as many rows as a whole segment needs, whatever its own `segment`.
fn streamed_rows(segment: Segment) -> u32 {
    return min(job.parameters.segment_rows, HEIGHT) + 2u * FUSE;
}

// Returns the cells west (in bit 0) and east (in bit 31) of the first row, and then those of the
// second row. Both rows share one shuffle each way, because a shuffle costs some GPUs seven
// instructions.
fn cells_beside(rows: array<Ring, 2>) -> vec4u {
    const TOP = 0x80000000u;
    let west = subgroupShuffleUp((rows[0][3] & TOP) | (rows[1][3] >> 1u), 1u);
    let east = subgroupShuffleDown((rows[0][0] & 1u) | (rows[1][0] << 31u), 1u);
    return vec4(west >> 31u, east << 31u, (west >> 30u) & 1u, east & TOP);
}

// Loads one row of a segment. `column` ranges from -1 to STRIDE, so that it includes the halo.
fn load_ring(column: u32, y: u32) -> Ring {
    var texel = load_part(select(column, (column + STRIDE) % STRIDE, WRAP && !HAS_SEAM), y);
    // A torus has a seam if its rows end inside a texel. The western halo then gets the row's last
    // cells, and the row's first cells are moved to follow its end. The distance is given in two
    // parts, because a texel's four words take its cells in turn.
    if WRAP && HAS_SEAM {
        if column == WEST_HALO {
            texel = tail_of_row(y);
        } else if column + 1u >= STRIDE {
            texel |= moved_east(head_of_row(y), WIDTH % 4u, i32(WIDTH / 4u) - i32(column * 32u));
        }
    }
    return Ring(texel.x, texel.y, texel.z, texel.w);
}

// Returns the bits of a segment's row that are cells of the board.
fn board_mask(column: u32) -> Ring {
    let inside = select(cells_before(WIDTH, column), vec4(ALL), WRAP && !HAS_SEAM);
    return Ring(inside.x, inside.y, inside.z, inside.w);
}
