// Loads a row of a segment, with enough cells on each side for FUSE generations. SIDES stands for
// this file in every kernel but the streaming kernel for subgroups, which uses `life/lanes.wgsl`.
//
// The segment's words form a *ring* with one more word, the *halo*, whose cells are in plain order.
// Its low half continues the segment to the east, and its high half continues it to the west:
//
//     halo bits 16 to 31 | the segment's SPAN texels | halo bits 0 to 15
//
// The halo is computed like any other word. Its bits 15 and 16 are wrongly taken as neighbours, but
// that error spreads one cell a generation, so it cannot reach the segment within 16 generations.
//
// The host (`src/engine/gpu/automaton.rs`) defines FUSE (the generations in a pass), HALO (the
// halo's index, 4 * SPAN) and WORDS (the words in the ring).

#import life/edges

alias Ring = array<u32, WORDS>;

fn streamed_segment(invocation: u32) -> Segment {
    return segment_at(invocation);
}

// Returns the number of rows that the streaming kernel must load for a segment.
fn streamed_rows(segment: Segment) -> u32 {
    return select(segment.rows + 2u * FUSE, 0u, segment.rows == 0u);
}

// Returns the cells west (in bit 0) and east (in bit 31) of the first row, and then those of the
// second row.
fn cells_beside(rows: array<Ring, 2>) -> vec4u {
    return vec4(rows[0][HALO] >> 31u, rows[0][HALO] << 31u, rows[1][HALO] >> 31u, rows[1][HALO] << 31u);
}

// Builds the halo from the texels west and east of the segment. Up to a FUSE of 4, it takes only
// the cells that are needed.
fn halo_of(west: vec4u, east: vec4u) -> u32 {
    var halo = 0u;
    #for word in 4
    if FUSE > 4u {
        var cells = (east[word] & 0xfu) | (west[word] >> 28u << 16u);
        cells = (cells | (cells << 6u)) & 0x03030303u;
        halo |= ((cells | (cells << 3u)) & 0x11111111u) << word;
    } else {
        halo |= select(0u, (east[word] & 1u) << word, word < FUSE);
        halo |= select(0u, (west[word] & 0x80000000u) >> (3u - word), 3u - word < FUSE);
    }
    #end
    return halo;
}

// Loads row `y` of the segment that starts at texel `column`, with its halo.
fn load_ring(column: u32, y: u32) -> Ring {
    var sides = vec2(column - 1u, column + SPAN);
    if WRAP && !HAS_SEAM {
        sides = (sides + STRIDE) % STRIDE;
    }
    var west = load_part(sides.x, y);
    // These are the segment's texels, and then the texel east of them.
    var texels: array<vec4u, SPAN + 1u>;
    #for part in SPAN
    texels[part] = load_part(column + part, y);
    #end
    texels[SPAN] = load_part(sides.y, y);

    if WRAP && HAS_SEAM {
        let groups_left = i32(WIDTH / 4u) - i32(column * 32u);
        if groups_left < i32(32u * SPAN + 4u) {
            let head = head_of_row(y);
            #for part in SPAN
            texels[part] |= moved_east(head, WIDTH % 4u, groups_left - i32(32u * part));
            #end
            texels[SPAN] |= moved_east(head, WIDTH % 4u, groups_left - i32(32u * SPAN));
        }
        if column == 0u {
            west = tail_of_row(y);
        }
    }

    var ring: Ring;
    #for word in HALO
    ring[word] = texels[word / 4u][word % 4u];
    #end
    ring[HALO] = halo_of(west, texels[SPAN]);
    return ring;
}

// Returns the bits of a segment's ring that are cells of the board.
fn board_mask(column: u32) -> Ring {
    var inside: Ring;
    #for word in HALO
    inside[word] = select(ALL, cells_before(WIDTH, column + word / 4u)[word % 4u], HAS_SEAM);
    #end
    let east = low_bits(min(i32(WIDTH - column * 128u) - i32(128u * SPAN), 16));
    inside[HALO] = east | select(0xffff0000u, 0u, column == 0u);
    return inside;
}
