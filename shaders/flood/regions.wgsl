// Holds what the three stages of union-find share. Union-find finishes floods that are too winding
// for relaxation: it finds the connected regions of the cells that death can cross, and kills each
// region that holds a dead cell. `src/engine/gpu/regions.rs` drives it.
//
// Nodes. A node for each cell would take too much memory, so rows go in pairs. Within one word of a
// pair, neighbouring columns that each hold such a cell always touch, at least diagonally. So a
// *run* of those columns is one node. Runs start at least two columns apart, which lets half the
// first column serve as the run's slot, and gives a word 16 slots:
//
//     column      0 1 2 3 4 5 6 7 8 9
//     upper row   # . # . . # # . . .      # is a cell that is dead or can die
//     lower row   . # . . . . # . # .
//     runs        =====     ===   =
//     slot        0         2     4
//
// Stages. An invocation takes one texel of one pair, and each stage is a pass of its own:
//
// - `flood/regions_label.wgsl` makes each run its own root, or a child of node 0, which is death.
// - `flood/regions_merge.wgsl` unites the runs that touch, in all invocations at once.
// - `flood/regions_kill.wgsl` clears the runs whose root is death.
//
// No locks are needed, because a node's parent never has a higher number than the node. Uniting is
// an atomic minimum on the higher root, no race can make a cycle, and death is always a root.
//
// Bands. Only one band of BAND pairs is labelled at a time, and the bands reuse the same nodes. But
// each band's last pair has nodes of its own. Those are numbered below the shared nodes, so they
// never point to a shared one, and what a band connects outlives it:
//
//     node numbers   | 0: death | last pair of band 0, 1, 2, ... | other pairs of this band |
//
// The host visits the bands downwards, which links each band's last pair to the one above. It then
// visits them upwards, labels and merges them again, and kills. The last band needs only one visit.
//
// An invocation follows a bounded number of links, whatever the board. Giving up can only leave
// cells alive that should die, and the host goes on with relaxation until that finds no such cell.
//
// The host defines BAND, the pairs of rows in a band, and BANDS, the number of bands.

#import flood/barrier

struct Parameters {
    band: u32,
    is_second_visit: u32,
    // The number of the relaxation pass that was queued last.
    previous_pass: u32,
}

// The parent of each node. A root is its own parent.
@group(1) @binding(1) var<storage, read_write> parents: array<atomic<u32>>;
// The number of the last pass that changed anything. The host queues union-find before it knows
// whether relaxation has finished the flood. If it has, the last change was before `previous_pass`,
// and no invocation has a task.
@group(1) @binding(2) var<storage, read> last_change: u32;

const DEATH = 0u;
const PAIRS = (HEIGHT + 1u) / 2u;

// One texel of a pair of rows.
struct Pair {
    // The cells of each row that death can cross. Dead cells are included, because they are how a
    // run comes to belong to death.
    upper: vec4u,
    lower: vec4u,
    // The columns with a dead cell in either row.
    dead: vec4u,
}

fn load_pair(column: u32, pair: u32) -> Pair {
    let upper = load_cells(column, 2u * pair);
    let lower = load_cells(column, 2u * pair + 1u);
    return Pair(upper.mortal | upper.dead, lower.mortal | lower.dead, upper.dead | lower.dead);
}

// The texel column and the pair of rows that an invocation works on, and whether it has work at
// all.
struct Task {
    column: u32,
    pair: u32,
    exists: bool,
}

fn task_of(invocation: u32) -> Task {
    let within_band = invocation / STRIDE;
    let pair = job.parameters.band * BAND + within_band;
    let is_needed = last_change == job.parameters.previous_pass;
    return Task(invocation % STRIDE, pair, is_needed && within_band < BAND && pair < PAIRS);
}

fn ends_band(pair: u32) -> bool {
    return pair % BAND == BAND - 1u;
}

// Returns the number of the node in slot 0 of a texel's first word.
fn first_node(column: u32, pair: u32) -> u32 {
    let row = select(BANDS + pair % BAND, pair / BAND, ends_band(pair));
    return 1u + (row * STRIDE + column) * 64u;
}

// Returns the first bit of each run, in each word separately.
fn run_starts(cells: vec4u) -> vec4u {
    return cells & ~(cells << vec4(1u));
}

// Clears the lowest set bit of the first word that has one, and returns the indices of that word
// and bit.
fn take_bit(bits: ptr<function, vec4u>) -> vec2u {
    let rest = *bits;
    let word = select(select(select(3u, 2u, rest.z != 0u), 1u, rest.y != 0u), 0u, rest.x != 0u);
    *bits = rest & (rest - vec4u(vec4(0u, 1u, 2u, 3u) == vec4(word)));
    return vec2(word, firstTrailingBit(rest[word]));
}

// Returns the slot, within a texel, of the last run that starts at or before `bit`, which holds the
// indices of a word and of a bit in it.
fn slot(starts: vec4u, bit: vec2u) -> u32 {
    return bit.x * 16u + firstLeadingBit(starts[bit.x] & (ALL >> (31u - bit.y))) / 2u;
}

// The number of parent links that this invocation may still follow.
var<private> links_left = 16384u;

// Returns a node's root, or an ancestor if `links_left` has run out. Each node on the way is
// pointed at its grandparent, which shortens later searches.
fn find_root(start: u32) -> u32 {
    var node = start;
    var parent = atomicLoad(&parents[node]);
    while parent != node && parent != DEATH && links_left > 0u {
        links_left--;
        let grandparent = atomicLoad(&parents[parent]);
        if grandparent != parent {
            atomicStore(&parents[node], grandparent);
        }
        node = parent;
        parent = grandparent;
    }
    return parent;
}
