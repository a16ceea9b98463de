// FUSE generations of a Life-like rule in one pass.
//
// An invocation walks down ROWS rows of a strip SPAN texels wide, 32 cells to an operation. Each
// row's sums of three neighbouring cells are made once and used for three rows. With FUSE above 1,
// each new row goes straight on to the next stage, so the generations between stay in registers.
//
// The strip's words form a ring with one more word, the halo: its low half continues the strip to
// the east and its high half to the west. The wrong neighbours in the middle of the halo spread one
// cell a generation, so they cannot reach the strip in 16.
//
// The host defines: FUSE, SPAN, ROWS, UNROLL, HALO (its index, 4 * SPAN), WORDS (in the ring),
// WRAP, IS_CONWAY and POLYNOMIAL (two bits a term; see `LifeRule::polynomial`).

@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

const STRIPS = (STRIDE + SPAN - 1u) / SPAN;
// Whether the board ends inside a strip.
const HAS_SEAM = WIDTH % (128u * SPAN) != 0u;

alias Ring = array<u32, WORDS>;

fn majority(a: u32, b: u32, c: u32) -> u32 {
    return (a & b) | ((a ^ b) & c);
}

fn term(index: u32, middle: u32) -> u32 {
    let coefficient = POLYNOMIAL >> (2u * index);
    return select(0u, ~middle, (coefficient & 1u) != 0u) | select(0u, middle, (coefficient & 2u) != 0u);
}

fn term_pair(index: u32, ones: u32, middle: u32) -> u32 {
    return term(index, middle) ^ (ones & term(index + 1u, middle));
}

// From three rows' sums (x: ones, y: twos) and the middle row's cells.
fn next_cells(above: vec2u, level: vec2u, below: vec2u, middle: u32) -> u32 {
    // The nine cells total ones + 2 * (carry + twos) + 4 * fours.
    let ones = above.x ^ level.x ^ below.x;
    let carry = majority(above.x, level.x, below.x);
    let twos = above.y ^ level.y ^ below.y;
    let fours = majority(above.y, level.y, below.y);
    let bit1 = carry ^ twos;
    if IS_CONWAY {
        // A total of 3, or of 4 with the middle alive.
        return (ones | middle) & ~(ones ^ bit1) & ((carry | twos) ^ fours);
    }
    let bit2 = fours ^ (carry & twos);
    let bit3 = fours & carry & twos;
    let low = term_pair(0u, ones, middle) ^ (bit1 & term_pair(2u, ones, middle));
    let high = term_pair(4u, ones, middle) ^ (bit1 & term_pair(6u, ones, middle));
    return low ^ (bit2 & high) ^ (bit3 & term_pair(8u, ones, middle));
}

// `word` moved east by any number of cells, west if that is negative.
fn moved(word: u32, by: i32) -> u32 {
    let distance = u32(abs(by)) & 31u;
    return select(0u, select(word >> distance, word << distance, by >= 0), abs(by) < 32);
}

// The 32 cells of a row that end before cell `end`.
fn cells_ending_at(end: u32, y: u32) -> u32 {
    let last = (end - 1u) / 32u;
    let spare = i32(last * 32u + 32u - end);
    var cells = moved(load(last / 4u, y)[last % 4u], spare);
    if last > 0u && spare > 16 {
        cells |= moved(load((last - 1u) / 4u, y)[(last - 1u) % 4u], spare - 32);
    }
    return cells;
}

// Continues the ring round a torus whose width is no whole number of strips.
fn close_seam(ring: ptr<function, Ring>, column: u32, y: u32) {
    let end = i32(WIDTH - column * 128u);
    if column == 0u || end < i32(128u * SPAN + 16u) {
        var head = load(0u, y).x;
        var tail = cells_ending_at(WIDTH, y);
        if WIDTH < 16u {
            for (var period = i32(WIDTH); period < 16; period *= 2) {
                head |= moved(head, period);
                tail |= moved(tail, -period);
            }
        }
        #for word in HALO
        (*ring)[word] |= moved(head, end - i32(32u * word));
        #end
        (*ring)[HALO] |= (moved(head, end - i32(32u * HALO)) & 0xffffu) | select(0u, tail & 0xffff0000u, column == 0u);
    }
}

fn load_part(column: u32, y: u32) -> vec4u {
    if WRAP && !HAS_SEAM {
        return load(column, y);
    }
    return load_or_zero(column, y, 0u);
}

fn load_ring(column: u32, y: u32) -> Ring {
    var ring: Ring;
    #for part in SPAN
    let texel = load_part(column + part, y);
    #for word in 4
    ring[4u * part + word] = texel[word];
    #end
    #end
    var sides = vec2(column - 1u, column + SPAN);
    if WRAP && !HAS_SEAM {
        sides = (sides + STRIDE) % STRIDE;
    }
    ring[HALO] = (load_part(sides.x, y).w & 0xffff0000u) | (load_part(sides.y, y).x & 0xffffu);
    if WRAP && HAS_SEAM {
        close_seam(&ring, column, y);
    }
    return ring;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = invocation(id) % STRIPS * SPAN;
    let top = invocation(id) / STRIPS * ROWS;
    if top >= HEIGHT {
        return;
    }

    // Which bits of the ring are cells of the board.
    var inside: Ring;
    #for word in WORDS
    inside[word] = select(ALL, low_bits(i32(WIDTH - column * 128u) - i32(32u * word)), HAS_SEAM || word == HALO);
    #end
    inside[HALO] = (inside[HALO] & 0xffffu) | select(0xffff0000u, 0u, column == 0u);

    var sums_above: array<array<vec2u, WORDS>, FUSE>;
    var sums_level: array<array<vec2u, WORDS>, FUSE>;
    var middles: array<Ring, FUSE>;

    // With dead edges, rows above the board are negative numbers that wrap to huge ones.
    var y = select(top - FUSE, (top + HEIGHT - FUSE % HEIGHT) % HEIGHT, WRAP);
    let steps = min(ROWS, HEIGHT - top) + 2u * FUSE;
    // Several rows a round spare the moves that would otherwise hand each row's sums to the next.
    for (var round = 0u; round < steps; round += UNROLL) {
        #for turn in UNROLL
        let step = round + turn;
        var ring = load_ring(column, y);

        // Each stage takes a row and gives the next generation of the row above it.
        #for stage in FUSE
        let below = ring;
        let row_inside = select(0u, ALL, y - stage - 1u < HEIGHT);
        #for word in WORDS
        let cells = below[word];
        let west = (cells << 1u) | (below[(word + HALO) % WORDS] >> 31u);
        let east = (cells >> 1u) | (below[(word + 1u) % WORDS] << 31u);
        let sums = vec2(west ^ east ^ cells, majority(west, east, cells));
        ring[word] = next_cells(sums_above[stage][word], sums_level[stage][word], sums, middles[stage][word]);
        if !WRAP {
            ring[word] &= inside[word] & row_inside;
        }
        sums_above[stage][word] = sums_level[stage][word];
        sums_level[stage][word] = sums;
        middles[stage][word] = cells;
        #end
        #end

        #for part in SPAN
        if step >= 2u * FUSE && step < steps && (STRIDE % SPAN == 0u || column + part < STRIDE) {
            var texel: vec4u;
            #for word in 4
            texel[word] = ring[4u * part + word] & inside[4u * part + word];
            #end
            textureStore(destination, place(column + part, top + step - 2u * FUSE), texel);
        }
        #end
        y = select(y + 1u, 0u, WRAP && y + 1u == HEIGHT);
        #end
    }
}
