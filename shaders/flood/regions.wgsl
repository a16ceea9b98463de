// Union-find over the cells that death can cross, for floods too winding to relax.
//
// Rows go in pairs. Within one word of a pair, neighbouring columns that each hold such a cell
// always touch, so a run of those columns is one node. Runs start at least two columns apart, which
// gives a word 16 slots. A node's parent has a lower number, and node 0 is death.
//
// Only one band of BAND pairs is labelled at a time. Each band's last pair keeps nodes of its own,
// numbered below the shared ones, so what a band connects outlives it.
//
// An invocation follows a bounded number of links, whatever the board. Giving up can only leave cells
// alive, and the host goes on until relaxation finds none of those.
//
// The host defines: BAND and BANDS.

#import flood/barrier

struct Parameters {
    band: u32,
    is_second_visit: u32,
    // This is the number of the relaxation pass that was queued last.
    previous_pass: u32,
}

@group(1) @binding(1) var<storage, read_write> parents: array<atomic<u32>>;
// The host queues union-find before it knows whether relaxation has finished the flood. If it has, the last
// change was before the previous pass, and no invocation has a task.
@group(1) @binding(2) var<storage, read> last_change: u32;

const DEATH = 0u;
const PAIRS = (HEIGHT + 1u) / 2u;

struct Pair {
    // Dead cells are included: they are how a run comes to belong to death.
    upper: vec4u,
    lower: vec4u,
    dead: vec4u,
}

fn load_pair(column: u32, pair: u32) -> Pair {
    let upper = load_cells(column, 2u * pair);
    let lower = load_cells(column, 2u * pair + 1u);
    return Pair(upper.mortal | upper.dead, lower.mortal | lower.dead, upper.dead | lower.dead);
}

// The texel column and the pair of an invocation, and whether it has any.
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

// The node in slot 0 of a texel's first word.
fn first_node(column: u32, pair: u32) -> u32 {
    let row = select(BANDS + pair % BAND, pair / BAND, ends_band(pair));
    return 1u + (row * STRIDE + column) * 64u;
}

fn run_starts(cells: vec4u) -> vec4u {
    return cells & ~(cells << vec4(1u));
}

// The first word with a bit left, and that bit, which is cleared.
fn take_bit(bits: ptr<function, vec4u>) -> vec2u {
    let rest = *bits;
    let word = select(select(select(3u, 2u, rest.z != 0u), 1u, rest.y != 0u), 0u, rest.x != 0u);
    *bits = rest & (rest - vec4u(vec4(0u, 1u, 2u, 3u) == vec4(word)));
    return vec2(word, firstTrailingBit(rest[word]));
}

// The slot, within a texel, of the last run that starts at or before a bit.
fn slot(starts: vec4u, bit: vec2u) -> u32 {
    return bit.x * 16u + firstLeadingBit(starts[bit.x] & (ALL >> (31u - bit.y))) / 2u;
}

var<private> links_left = 16384u;

// The root, or an ancestor if the links have run out.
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
