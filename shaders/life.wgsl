// FUSE generations of a two-state rule, in one walk down a strip.
//
// Rows go two at a time, because both need the sum of the same two. Each row's sums of three
// neighbouring cells are made once, two words at a time, and used for three rows. With FUSE above 1,
// each new pair goes straight on to the next stage, so the generations between stay in registers.
//
// The host defines: PAIRS, of rows in each turn of the loop.
// `life_rule.wgsl` or `life_gates.wgsl` defines what is kept of three cells in a row, and the rule.
// The file that follows this one defines `take_texel`, which gets each result. With it come the cells
// that were there at the start, if FUSE is 1 or 2.

alias Sums = array<Three, WORDS>;

// `beside` has the cell west of the strip in bit 0, and the one east of it in bit 31.
fn sum_across(ring: Ring, beside: vec2u) -> Sums {
    var sums: Sums;
    #for part in SPAN
    const FIRST = 4u * part;
    let west = (ring[FIRST + 3u] << 1u) | select(ring[(FIRST + WORDS - 1u) % WORDS] >> 31u, beside.x, part == 0u);
    let east = (ring[FIRST] >> 1u) | select(ring[(FIRST + 4u) % WORDS] << 31u, beside.y, part + 1u == SPAN);
    sums[FIRST] = first_three(west, ring[FIRST], ring[FIRST + 1u]);
    sums[FIRST + 1u] = second_three(ring[FIRST], ring[FIRST + 1u], ring[FIRST + 2u]);
    sums[FIRST + 2u] = first_three(ring[FIRST + 1u], ring[FIRST + 2u], ring[FIRST + 3u]);
    sums[FIRST + 3u] = second_three(ring[FIRST + 2u], ring[FIRST + 3u], east);
    #end
    if WORDS > 4u * SPAN {
        let halo = ring[WORDS - 1u];
        sums[WORDS - 1u] = second_three((halo << 1u) | (ring[WORDS - 2u] >> 31u), halo, (halo >> 1u) | (ring[0] << 31u));
    }
    return sums;
}

fn row_after(y: u32) -> u32 {
    return select(y + 1u, 0u, WRAP && y + 1u == HEIGHT);
}

fn run_life(walk: Walk) {
    let inside = inside_of(walk.column);
    var sums_above: array<Sums, FUSE>;
    var sums_level: array<Sums, FUSE>;
    var middles: array<Ring, FUSE>;
    var loaded_before: array<Ring, 2>;

    // With dead edges, rows above the board are negative numbers that wrap to huge ones.
    var y = select(walk.top - FUSE, (walk.top + HEIGHT - FUSE % HEIGHT) % HEIGHT, WRAP);
    let steps = select(walk.rows + 2u * FUSE, 0u, walk.rows == 0u);
    for (var step = 0u; step < steps;) {
        #for pair in PAIRS
        let loaded = array(load_ring(walk.column, y), load_ring(walk.column, row_after(y)));
        var rows = loaded;

        // Each stage takes two rows, and gives the next generation of the two that start a row higher.
        #for stage in FUSE
        let cells = rows;
        let beside = cells_beside(cells);
        let below = sum_across(cells[0], beside.xy);
        let further = sum_across(cells[1], beside.zw);
        let rows_inside = select(vec2u(), vec2(ALL), vec2(y - stage - 1u, y - stage) < vec2(HEIGHT));
        #for word in WORDS
        let level = sums_level[stage][word];
        rows[0][word] = next_of_upper(sums_above[stage][word], level, below[word], middles[stage][word]);
        rows[1][word] = next_of_lower(level, below[word], further[word], cells[0][word]);
        if !WRAP {
            rows[0][word] &= inside[word] & rows_inside.x;
            rows[1][word] &= inside[word] & rows_inside.y;
        }
        #end
        sums_above[stage] = below;
        sums_level[stage] = further;
        middles[stage] = cells[1];
        #end

        // The first steps have no result yet, and their negative row numbers wrap to huge ones.
        #for half in 2
        #for part in SPAN
        if step + half - 2u * FUSE < walk.own_rows && (STRIDE % SPAN == 0u || walk.column + part < STRIDE) {
            const FIRST = 4u * part;
            let mask = vec4(inside[FIRST], inside[FIRST + 1u], inside[FIRST + 2u], inside[FIRST + 3u]);
            let now = vec4(rows[half][FIRST], rows[half][FIRST + 1u], rows[half][FIRST + 2u], rows[half][FIRST + 3u]);
            var old = loaded_before[half];
            if FUSE == 1u {
                old = array(loaded_before[1], loaded[0])[half];
            }
            let before = vec4(old[FIRST], old[FIRST + 1u], old[FIRST + 2u], old[FIRST + 3u]);
            take_texel(walk.column + part, walk.top + step + half - 2u * FUSE, now & mask, before & mask);
        }
        #end
        #end
        loaded_before = loaded;
        y = row_after(row_after(y));
        step += 2u;
        #end
    }
}
