// The streaming kernel goes down a long segment once, and computes FUSE generations on the way.
//
// Rows go two at a time, because both rows of a pair need the total of the pair's own two sums.
// Each generation is a stage that remembers its last two rows. A new pair goes straight on to the
// next stage, so the generations in between stay in registers:
//
//     load rows y, y+1  ->  stage 1: rows y-1, y  ->  stage 2: rows y-2, y-1  ->  ...  ->  store
//
// A segment starts FUSE rows early and ends as many late. That is little for a long segment, so
// this kernel suits boards that have enough long segments to fill the GPU.
//
// This file is a KERNEL of `life/step.wgsl` or `life/wake.wgsl`. The importing file defines
// `take_texel`, which gets each texel of results. If FUSE is 1 or 2, it also gets the cells that
// were there at the start of the pass.
//
// The host (`src/engine/gpu/automaton.rs`) defines FUSE, and PAIRS, the pairs of rows in each
// iteration of the loop.

#import life/sums

fn run_life(invocation: u32) {
    let segment = streamed_segment(invocation);
    let inside = board_mask(segment.column);
    var sums_above: array<Sums, FUSE>;
    var sums_level: array<Sums, FUSE>;
    var middles: array<Ring, FUSE>;
    var loaded_before: array<Ring, 2>;

    var y = first_row_needed_for(segment.top);
    let steps = streamed_rows(segment);
    for (var step = 0u; step < steps;) {
        #for pair in PAIRS
        let loaded = array(load_ring(segment.column, y), load_ring(segment.column, row_after(y)));
        var rows = loaded;

        // Each stage takes two rows, and gives the next generation of the two rows that start one
        // row higher.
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
        if step + half - 2u * FUSE < segment.rows {
            var before = loaded_before[half];
            if FUSE == 1u {
                before = array(loaded_before[1], loaded[0])[half];
            }
            take_row(segment.column, segment.top + step + half - 2u * FUSE, rows[half], before, inside);
        }
        #end
        loaded_before = loaded;
        y = row_after(row_after(y));
        step += 2u;
        #end
    }
}
