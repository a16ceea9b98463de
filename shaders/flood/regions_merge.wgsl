// Unites each run of cells in one band with the runs that it touches in the pair of rows above and
// in the word to its west. This is the second stage of union-find, which `flood/regions.wgsl`
// explains.
//
// `src/engine/gpu/regions.rs` drives it, and defines only the constants of the imported files.

#import flood/regions

// Unites the regions of two nodes, by pointing the higher root at the lower one.
fn unite(first: u32, second: u32) {
    var a = first;
    var b = second;
    while a != b && links_left > 0u {
        links_left--;
        a = find_root(a);
        b = find_root(b);
        // Most contacts are within one region. Without this return, they would all contend to write
        // its root.
        if a == b {
            return;
        }
        let high = max(a, b);
        a = min(a, b);
        // If another invocation has given `high` a parent meanwhile, the loop goes on to unite with
        // that parent.
        let previous = atomicMin(&parents[high], a);
        b = select(previous, a, previous == high);
    }
}

// The runs on one side of a set of contacts, which are the places where two runs touch.
struct Side {
    // The number of the texel's first node. It is 16 less for a side that holds each word's western
    // neighbour.
    first: u32,
    // The first bit of each run.
    starts: vec4u,
}

// For each bit of `contacts`, unites the run of `a` and the run of `b` that lie at or just before
// that bit. With `across_words`, the run of `a` is instead the last one in its word.
fn unite_at(contacts: vec4u, a: Side, b: Side, across_words: bool) {
    var rest = contacts;
    while any(rest != vec4u()) {
        let bit = take_bit(&rest);
        unite(a.first + slot(a.starts, vec2(bit.x, select(bit.y, 31u, across_words))), b.first + slot(b.starts, bit));
    }
}

// Returns the western neighbour of each word of `cells`. `west` is the texel to the west.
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

    // If two runs of neighbouring rows touch, they do so where the later of them starts.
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
