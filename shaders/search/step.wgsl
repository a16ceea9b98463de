// Runs one pass of the soup search: it advances the active tiles of all soups by 6 generations, and
// lists the tiles that their changes make active. A tile that changes is always active again, so one that
// is not active is the same in both textures.
//
// `src/search/gpu/kernels.rs` drives it, and defines INVOCATIONS, which share out the list.

#import search/window

struct Parameters {
    pass_number: u32,
}

// Returns a window without the spaceships that were taken out at the end of the last epoch.
fn without_new_escapes(slot: u32, tile: vec2i, window: Square) -> Square {
    var rest = window;
    for (var index = slots[slot].first_new_escape; index < slots[slot].escape_count; index++) {
        let body = slots[slot].escapes[index].body;
        #for row in 32
        rest[row] &= ~cells_within(body, tile * TILE - MARGIN + vec2(0, i32(row)));
        #end
    }
    return rest;
}

// Lists the tiles whose windows hold any of a tile's changed cells, and notes that the soup has changed.
fn activate_around(slot: u32, tile: vec2i, changes: Texels, generation: u32) {
    // These are the changes within a pass's reach of the tile above, anywhere, and of the tile below.
    let top = changes[0].x | changes[0].y | changes[0].z;
    let bottom = changes[1].y | changes[1].z | changes[1].w;
    let rows = vec3(top, top | changes[0].w | changes[1].x | bottom, bottom);
    const COLUMNS = vec3(0x003f003fu, 0xffffffffu, 0xfc00fc00u);
    if rows.y == 0u {
        return;
    }
    atomicStore(&slots[slot].has_changed, 1u);
    #for down in 3
    #for across in 3
    if (rows[down] & COLUMNS[across]) != 0u {
        activate(slot, tile + vec2(i32(across), i32(down)) - 1, job.parameters.pass_number + 1u, generation);
    }
    #end
    #end
}

fn step_tile(slot: u32, tile: vec2i) {
    let ends_epoch = job.parameters.pass_number % 2u == 1u;
    var window = load_window(slot, tile);
    let before = tile_in(window);
    if !ends_epoch {
        window = without_new_escapes(slot, tile, window);
    }
    for (var generation = 0u; generation < PASS_GENERATIONS; generation++) {
        window = next_window(window);
    }
    let after = tile_in(window);
    store_tile(slot, tile, after);
    let generation = slots[slot].generation + select(PASS_GENERATIONS, EPOCH_GENERATIONS, ends_epoch);
    activate_around(slot, tile, Texels(before[0] ^ after[0], before[1] ^ after[1]), generation);

    let is_alive = any((after[0] | after[1]) != vec4u());
    if ends_epoch && is_alive && distance_from_centre(tile * TILE) > slots[slot].fence {
        let index = atomicAdd(&slots[slot].stray_count, 1u);
        slots[slot].strays[index % MAX_STRAY_TILES] = tile_number(tile);
    }
}

fn work(invocation: u32) {
    let pass_number = job.parameters.pass_number;
    if invocation == 0u {
        atomicStore(&schedule.lengths[(pass_number + 2u) % 3u], 0u);
    }
    let length = atomicLoad(&schedule.lengths[pass_number % 3u]);
    for (var index = invocation; index < length; index += INVOCATIONS) {
        let listed = schedule.lists[pass_number % 2u][index];
        if is_running(listed / TILES_IN_PLACE) {
            step_tile(listed / TILES_IN_PLACE, numbered_tile(listed % TILES_IN_PLACE));
        }
    }
}
