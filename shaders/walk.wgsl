// Which part of the board an invocation walks down: a strip SPAN texels wide, over some rows.
//
// The host defines: SPAN.
// Arguments: the rows in a walk, the number of walks, and 1 if they are the tiles listed in `awake`.

struct TileList {
    count: u32,
    tiles: array<u32>,
}

@group(0) @binding(2) var<storage, read> awake: TileList;

const STRIPS = (STRIDE + SPAN - 1u) / SPAN;

struct Walk {
    column: u32,
    top: u32,
    // 0 for an invocation that has no walk.
    rows: u32,
    // How many of them it has results for.
    own_rows: u32,
}

fn walk_of(invocation: u32) -> Walk {
    var number = invocation;
    if number >= job.arguments.y {
        return Walk();
    }
    if job.arguments.z == 1u {
        number = awake.tiles[number];
    }
    let top = number / STRIPS * job.arguments.x;
    let rows = min(job.arguments.x, HEIGHT - top);
    return Walk(number % STRIPS * SPAN, top, rows, rows);
}
