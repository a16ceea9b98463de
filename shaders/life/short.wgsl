// The short kernel computes one generation of a segment that is only ROWS rows high.
//
// It has no loop, and asks for all of its texels before it uses any, so it waits for memory only
// once. Short segments make enough invocations to fill a large GPU on a middle-sized board.
//
// This file is a KERNEL of `life/step.wgsl`. The host (`src/engine/gpu/automaton.rs`) defines ROWS,
// and FUSE as 1.

#import life/rows

fn run_life(invocation: u32) {
    let segment = segment_at(invocation);
    if segment.rows == 0u {
        return;
    }
    var y = first_row_needed_for(segment.top);
    let above = load_ring(segment.column, y);
    var cells: Rows;
    #for row in ROWS
    y = row_after(y);
    cells[row] = load_ring(segment.column, y);
    #end
    let below = load_ring(segment.column, row_after(y));

    let next = next_rows(cells, sums_of(above), sums_of(cells[0]), sums_of(cells[ROWS - 1u]), sums_of(below));
    let inside = board_mask(segment.column);
    #for row in ROWS
    if row < segment.rows {
        take_row(segment.column, segment.top + row, next[row], cells[row], inside);
    }
    #end
}
