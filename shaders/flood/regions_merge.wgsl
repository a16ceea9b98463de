// Joins each run to those that it touches in the pair above and in the word to its west.

#import flood/regions

fn unite(first: u32, second: u32) {
    var a = first;
    var b = second;
    while a != b && links_left > 0u {
        links_left--;
        a = find_root(a);
        b = find_root(b);
        // Most contacts are within one region, and all would queue to write its root.
        if a == b {
            return;
        }
        let high = max(a, b);
        a = min(a, b);
        // If another invocation got there first, go on with what it joined.
        let previous = atomicMin(&parents[high], a);
        b = select(previous, a, previous == high);
    }
}

// One side of a set of contacts.
struct Side {
    // The texel's first node, which is 16 further west if the side has been moved a word east.
    first: u32,
    starts: vec4u,
}

// For each bit of `contacts`, joins the runs at or just before it. With `across_words`, a's bit
// is instead the last of its word.
fn unite_at(contacts: vec4u, a: Side, b: Side, across_words: bool) {
    var rest = contacts;
    while any(rest != vec4u()) {
        let bit = take_bit(&rest);
        unite(a.first + slot(a.starts, vec2(bit.x, select(bit.y, 31u, across_words))), b.first + slot(b.starts, bit));
    }
}

// Each word's western neighbour.
fn westward(cells: vec4u, west: vec4u) -> vec4u {
    return vec4(west.w, cells.xyz);
}

fn work(invocation: u32) {
    let task = task_of(invocation);
    if !task.exists {
        return;
    }
    let here = load_pair(task.column, task.pair);
    let above = load_pair(task.column, task.pair - 1u);
    let west = load_pair(task.column - 1u, task.pair);
    let north_west = load_pair(task.column - 1u, task.pair - 1u);

    let cells = here.upper | here.lower;
    let cells_above = above.upper | above.lower;
    let cells_west = westward(cells, west.upper | west.lower);
    let cells_north_west = westward(cells_above, north_west.upper | north_west.lower);
    let own = Side(first_node(task.column, task.pair), run_starts(cells));
    let upper = Side(first_node(task.column, task.pair - 1u), run_starts(cells_above));
    let own_west = Side(own.first - 16u, run_starts(cells_west));
    let upper_west = Side(upper.first - 16u, run_starts(cells_north_west));

    // Two runs of neighbouring rows that touch do so where the later of them starts.
    let a = here.upper;
    let b = above.lower;
    let one = vec4(1u);
    let last = vec4(31u);
    unite_at((run_starts(a) & (b | (b << one))) | (run_starts(b) & (a | (a << one))), upper, own, false);
    unite_at(cells & (cells_west >> last), own_west, own, true);
    // A diagonal across two words matters only where no straight contact joins the same runs.
    unite_at(a & ~b & (westward(b, north_west.lower) >> last), upper_west, own, true);
    unite_at(b & ~a & (westward(a, west.upper) >> last), own_west, upper, true);
}
