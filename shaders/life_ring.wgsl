// Loads a row of a strip, with enough cells on each side for FUSE generations.
//
// The strip's words form a ring with one more word, the halo, whose cells are in plain order: its
// low half continues the strip to the east and its high half to the west. The wrong neighbours in
// the middle of the halo spread one cell a generation, so they cannot reach the strip in 16.
//
// The host defines: FUSE, WRAP, HALO (its index, 4 * SPAN) and WORDS (in the ring).

// Whether the board ends inside a strip.
const HAS_SEAM = WIDTH % (128u * SPAN) != 0u;

alias Ring = array<u32, WORDS>;

// `word` moved up by any number of bits, down if that is negative.
fn moved(word: u32, by: i32) -> u32 {
    let distance = u32(abs(by)) & 31u;
    return select(0u, select(word >> distance, word << distance, by >= 0), abs(by) < 32);
}

// A texel's cells moved east by `cells + 4 * groups`. `cells` is a constant from 0 to 3.
fn moved_east(texel: vec4u, cells: u32, groups: i32) -> vec4u {
    var result: vec4u;
    #for word in 4
    result[word] = moved(texel[(word + 4u - cells) % 4u], groups + i32(word < cells));
    #end
    return result;
}

// On a torus, the row's first 16 cells or more. A narrower board goes round more than once.
fn head_of_row(y: u32) -> vec4u {
    var head = load(0u, y);
    #for doubling in 4
    if WIDTH < (16u >> doubling) {
        head |= moved_east(head, (WIDTH << doubling) % 4u, i32((WIDTH << doubling) / 4u));
    }
    #end
    return head;
}

// The same for its last cells, which end where the texel does.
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

fn load_part(column: u32, y: u32) -> vec4u {
    if WRAP && !HAS_SEAM {
        return load(column, y);
    }
    return load_or_zero(column, y, 0u);
}

fn load_ring(column: u32, y: u32) -> Ring {
    var sides = vec2(column - 1u, column + SPAN);
    if WRAP && !HAS_SEAM {
        sides = (sides + STRIDE) % STRIDE;
    }
    var west = load_part(sides.x, y);
    // The strip, and then the texel east of it.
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

// Which bits of a strip's ring are cells of the board.
fn inside_of(column: u32) -> Ring {
    var inside: Ring;
    #for word in HALO
    inside[word] = select(ALL, cells_before(WIDTH, column + word / 4u)[word % 4u], HAS_SEAM);
    #end
    let east = low_bits(min(i32(WIDTH - column * 128u) - i32(128u * SPAN), 16));
    inside[HALO] = east | select(0xffff0000u, 0u, column == 0u);
    return inside;
}
