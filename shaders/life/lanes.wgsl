// Loads rows for the streaming kernel where there are subgroups. Unlike in `life/ring.wgsl`, the
// other file that SIDES can stand for, an invocation computes no halo word. It gets the cells
// beside its texel from the lanes beside it.
//
// Each row of segments, with one more texel on each side, is laid end to end with the next. A lane
// group of LANES lanes takes a stretch of that sequence. Its first and last lanes are its halo, and
// write nothing. This serves only full passes, with a SPAN of 1.
//
// The host (`src/engine/gpu/automaton.rs`) defines LANES, which divides the subgroup's size, WORDS,
// which is 4, and FUSE, the generations in a pass.

#import life/edges

// One row of a segment, which here is a single texel.
alias Ring = array<u32, WORDS>;

// The number of lanes that a row of segments takes, including the halo at each end.
const SLOTS = STRIDE + 2u;

// Returns an invocation's segment. A halo lane gets a position, but no rows to write.
fn streamed_segment(invocation: u32) -> Segment {
    let lane = invocation % LANES;
    // No standard promises that a subgroup's lanes are in the order of their invocations.
    if subgroupShuffleUp(invocation, 1u) + 1u != invocation && lane > 0u {
        fail_completion_check();
    }
    let slot = invocation / LANES * (LANES - 2u) + lane;
    let column = slot % SLOTS - 1u;
    let rows = min(job.parameters.segment_rows, HEIGHT);
    let top = min(slot / SLOTS * rows, HEIGHT);
    let writes = lane - 1u < LANES - 2u && column < STRIDE;
    return Segment(column, top, select(0u, min(rows, HEIGHT - top), writes));
}

// Returns the number of rows that the streaming kernel must load. All lanes must take every step
// together, so each loads as many rows as a whole segment needs.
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
    if WRAP && HAS_SEAM {
        if column == ALL {
            texel = tail_of_row(y);
        } else if column + 1u >= STRIDE {
            texel |= moved_east(head_of_row(y), WIDTH % 4u, i32(WIDTH / 4u) - i32(column * 32u));
        }
    }
    return Ring(texel.x, texel.y, texel.z, texel.w);
}

// Returns the bits of a segment's row that are cells of the board.
fn inside_of(column: u32) -> Ring {
    let inside = select(cells_before(WIDTH, column), vec4(ALL), WRAP && !HAS_SEAM);
    return Ring(inside.x, inside.y, inside.z, inside.w);
}
