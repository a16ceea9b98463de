// Takes the place of `life/ring.wgsl` where there are subgroups: an invocation computes no halo, and
// gets the cells beside its texel from the lanes beside it.
//
// Each band of rows, with a texel more on each side, is laid end to end with the next. A lane group of
// LANES lanes takes a stretch of that. Its first and last lanes are its halo, and write nothing.
// This serves only full passes of the streaming kernel, with a SPAN of 1.
//
// The host defines: LANES, which divides the subgroup's size, and WORDS, which is 4.

#import life/edges

alias Ring = array<u32, WORDS>;

const SLOTS = STRIDE + 2u;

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

// All lanes must take every step together, so each loads as many rows as a whole segment needs.
fn streamed_rows(segment: Segment) -> u32 {
    return min(job.parameters.segment_rows, HEIGHT) + 2u * FUSE;
}

// Both rows share a word each way, because an exchange costs some chips seven instructions.
fn cells_beside(rows: array<Ring, 2>) -> vec4u {
    const TOP = 0x80000000u;
    let west = subgroupShuffleUp((rows[0][3] & TOP) | (rows[1][3] >> 1u), 1u);
    let east = subgroupShuffleDown((rows[0][0] & 1u) | (rows[1][0] << 31u), 1u);
    return vec4(west >> 31u, east << 31u, (west >> 30u) & 1u, east & TOP);
}

// `column` is from -1 to STRIDE.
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

fn inside_of(column: u32) -> Ring {
    let inside = select(cells_before(WIDTH, column), vec4(ALL), WRAP && !HAS_SEAM);
    return Ring(inside.x, inside.y, inside.z, inside.w);
}
