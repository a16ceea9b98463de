// Adds the objects of each finished soup to the counts of its batch, and gives the slot its next soup.
//
// Only a soup that the host needs to hear of gets a *report*, which `src/search/gpu/results.rs` reads:
//
//     words   soup   generation   shapes   shape, shape, ...   object, object, ...
//
// `words` is the report's own length. `generation` is 0 for a soup that is handed back. If the soup has
// shapes, all its objects are listed, and the host counts them. Otherwise they are counted here, and only
// the rare ones are listed.
//
// `src/search/gpu/kernels.rs` drives it, and defines BATCH_SOUPS, BATCHES, MAX_ENTRIES and REPORT_WORDS. An
// invocation takes one slot.

#import search/slots

struct Parameters {
    // No soup with this number or a later one is started.
    end: u32,
    // A soup that settles in this generation or later is reported.
    least_lifespan: u32,
}

// The results since the host last read and zeroed them. Batch b has index b % BATCHES.
struct Results {
    // This may pass REPORT_WORDS. The reports that would not fit are left for later.
    reserved_words: atomic<u32>,
    finished_soups: array<atomic<u32>, BATCHES>,
    counts: array<array<atomic<u32>, MAX_ENTRIES>, BATCHES>,
    reports: array<u32, REPORT_WORDS>,
}

@group(1) @binding(2) var<storage, read_write> results: Results;

const HEADER_WORDS = 4u;
const SHAPE_WORDS = 64u;

fn is_listed(object: u32, shapes: u32) -> bool {
    return shapes > 0u || object >= IS_RARE;
}

// Writes a soup's report if it needs one. Returns false if there is no room for it.
fn report(slot: u32, generation: u32, shapes: u32, objects: u32) -> bool {
    var words = HEADER_WORDS + SHAPE_WORDS * shapes;
    for (var index = 0u; index < objects; index++) {
        words += u32(is_listed(slots[slot].objects[index], shapes));
    }
    if words == HEADER_WORDS && generation != 0u && generation < job.parameters.least_lifespan {
        return true;
    }
    var at = atomicAdd(&results.reserved_words, words);
    if at + words > REPORT_WORDS {
        return false;
    }
    let header = vec4(words, slots[slot].soup, generation, shapes);
    #for word in 4
    results.reports[at + word] = header[word];
    #end
    at += HEADER_WORDS;
    for (var index = 0u; index < shapes; index++) {
        for (var y = 0u; y < 32u; y++) {
            results.reports[at + y] = slots[slot].shapes[index].envelope[y];
            results.reports[at + 32u + y] = slots[slot].shapes[index].cells[y];
        }
        at += SHAPE_WORDS;
    }
    for (var index = 0u; index < objects; index++) {
        if is_listed(slots[slot].objects[index], shapes) {
            results.reports[at] = slots[slot].objects[index] & ~IS_RARE;
            at++;
        }
    }
    return true;
}

// Hands a soup's result over, and returns whether it could.
fn hand_over(slot: u32, has_settled: bool) -> bool {
    let shapes = atomicLoad(&slots[slot].shape_count);
    let objects = atomicLoad(&slots[slot].object_count);
    let is_counted = has_settled && shapes <= MAX_SHAPES && objects <= MAX_OBJECTS;
    let result = select(vec3u(), vec3(slots[slot].generation, shapes, objects), is_counted);
    if !report(slot, result.x, result.y, result.z) {
        return false;
    }
    let batch = slots[slot].soup / BATCH_SOUPS % BATCHES;
    for (var index = 0u; index < objects && is_counted && shapes == 0u; index++) {
        atomicAdd(&results.counts[batch][slots[slot].objects[index] & ~IS_RARE], 1u);
    }
    atomicAdd(&results.finished_soups[batch], 1u);
    return true;
}

// Prepares a slot for `search/start.wgsl`.
fn restart(slot: u32, fence: i32) {
    slots[slot].fence = fence;
    slots[slot].generation = 0u;
    slots[slot].escape_count = 0u;
    slots[slot].first_new_escape = 0u;
    slots[slot].first_watched_escape = 0u;
    atomicStore(&slots[slot].object_count, 0u);
    atomicStore(&slots[slot].shape_count, 0u);
    atomicStore(&slots[slot].state, STARTING);
}

fn work(slot: u32) {
    let state = state_of(slot);
    if is_running(slot) {
        return;
    } else if state == CROWDED && slots[slot].fence < LARGEST_FENCE {
        restart(slot, LARGEST_FENCE);
        return;
    } else if state != EMPTY && !hand_over(slot, state != CROWDED && state != HOPELESS) {
        atomicStore(&slots[slot].state, select(state, COUNTED, state == SETTLED));
        return;
    }
    let soup = atomicAdd(&schedule.next_soup, 1u);
    if soup < job.parameters.end {
        slots[slot].soup = soup;
        restart(slot, TILE + FENCE_MARGIN);
    } else {
        atomicSub(&schedule.next_soup, 1u);
        atomicStore(&slots[slot].state, EMPTY);
    }
}
