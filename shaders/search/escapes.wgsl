// Looks at each running soup at the end of an epoch. It takes out the spaceships that have passed the
// fence, checks that nothing comes near them, and notices when the soup has settled. It mirrors
// `Runner::run_epoch` in `src/search/cpu/mod.rs`.
//
// `src/search/gpu/kernels.rs` drives it, and defines MAX_GENERATIONS. An invocation takes one slot. Most
// have nothing to do but to count the epoch.

#import search/clusters

struct Parameters {
    // The number of the next pass.
    pass_number: u32,
}

// Live cells spread by at most one cell a generation, and affect the cells next to them.
const SPREAD = i32(EPOCH_GENERATIONS) + 1;
// Every live cell lies in these tiles.
const INNER_TILES = Rect(1, 1, i32(PLACE_TILES) - 1, i32(PLACE_TILES) - 1);

fn reach_at(escape: Escape, generation: u32) -> Rect {
    return escape.reach + vec2i(round(escape.velocity * f32(generation - escape.generation))).xyxy;
}

// Returns whether the boxes of an earlier and a new escape may ever overlap, as `Course::meets` does.
fn meets(earlier: Escape, escape: Escape) -> bool {
    let ours = reach_at(earlier, escape.generation);
    let drift = earlier.velocity - escape.velocity;
    let is_drifting = drift != vec2f();
    // The boxes overlap along an axis while ours has drifted by between these two distances.
    let least = vec2f(escape.reach.xy - ours.zw);
    let most = vec2f(escape.reach.zw - ours.xy);
    let speed = select(vec2(1.0), drift, is_drifting);
    let first = select(vec2(0.0), min(least / speed, most / speed), is_drifting);
    let last = select(vec2(1e30), max(least / speed, most / speed), is_drifting);
    let stay_apart = !is_drifting & ((least >= vec2f()) | (most <= vec2f()));
    // One generation is added for the rounding of the divisions.
    return !any(stay_apart) && max(0.0, max(first.x, first.y)) <= min(last.x, last.y) + 1.0;
}

// Returns the tiles that overlap `area` and can have live cells.
fn tiles_in(area: Rect) -> Rect {
    let tiles = (area + vec4(0, 0, TILE - 1, TILE - 1)) >> vec4(4u);
    return vec4(max(tiles.xy, INNER_TILES.xy), min(tiles.zw, INNER_TILES.zw));
}

// Returns a live cell of a tile that lies in `area` and has not just been taken out, or NO_CELL.
fn live_cell_in(slot: u32, tile: vec2i, area: Rect) -> vec2i {
    let texel = texel_of(slot, tile);
    let any_cells = textureLoad(cell_texture, texel, 0) | textureLoad(cell_texture, texel + vec2(0, 1), 0);
    if all(any_cells == vec4u()) {
        return NO_CELL;
    }
    for (var first = tile * TILE; first.y < (tile.y + 1) * TILE; first.y++) {
        var cells = tile_row(cell_texture, slot, tile.x, first.y) & cells_within(area, first);
        for (var index = slots[slot].first_new_escape; index < slots[slot].escape_count && cells != 0u; index++) {
            cells &= ~cells_within(slots[slot].escapes[index].body, first);
        }
        if cells != 0u {
            return first + vec2(i32(firstTrailingBit(cells)), 0);
        }
    }
    return NO_CELL;
}

// Takes out and counts the spaceship that holds `cell`, and returns whether it could.
fn take_spaceship(slot: u32, cell: vec2i) -> bool {
    let corner = cell - 16;
    let square = load_square(cell_texture, slot, corner);
    let cells = linked_to(square, vec2(16), i32(FLOTILLA_REACH));
    let entry = look_up(cells, cells, true);
    let count = slots[slot].escape_count;
    if entry == NOT_FOUND || count == MAX_ESCAPES {
        return false;
    }
    // The next pass clears the whole bounding box, so that must hold nothing else.
    let bounds = bounds_of(cells);
    for (var y = bounds.y; y < bounds.w; y++) {
        if (square[y] & cells_within(bounds, vec2(0, y))) != cells[y] {
            return false;
        }
    }
    let body = bounds + corner.xyxy;
    let reach = dictionary.entries[entry].reach + body.xyxy;
    let escape = Escape(body, reach, dictionary.entries[entry].velocity, slots[slot].generation, 0u);
    for (var index = 0u; index < count; index++) {
        if meets(slots[slot].escapes[index], escape) {
            return false;
        }
    }
    slots[slot].escapes[count] = escape;
    slots[slot].escape_count++;
    add_object(slot, entry);
    let tiles = tiles_in(grown(body, i32(PASS_GENERATIONS)));
    for (var y = tiles.y; y < tiles.w; y++) {
        for (var x = tiles.x; x < tiles.z; x++) {
            activate(slot, vec2(x, y), job.parameters.pass_number, escape.generation);
        }
    }
    return true;
}

// Takes out every spaceship that has a cell in `area`. Returns a live cell there that is not in one, or
// NO_CELL.
fn take_spaceships_in(slot: u32, area: Rect) -> vec2i {
    let tiles = tiles_in(area);
    var tile = tiles.xy;
    while tile.y < tiles.w && tile.x < tiles.z {
        let cell = live_cell_in(slot, tile, area);
        if cell.x == NO_CELL.x {
            tile = select(tile + vec2(1, 0), vec2(tiles.x, tile.y + 1), tile.x + 1 == tiles.z);
        } else if !take_spaceship(slot, cell) {
            return cell;
        }
    }
    return NO_CELL;
}

// Moves the fence out to make room around a cell beyond it, and returns whether it holds the cell now.
fn widen_fence(slot: u32, cell: vec2i) -> bool {
    let distance = distance_from_centre(cell);
    slots[slot].fence = min((distance + FENCE_MARGIN + TILE - 1) / TILE * TILE, LARGEST_FENCE);
    slots[slot].first_watched_escape = 0u;
    for (var index = 0u; index < slots[slot].escape_count; index++) {
        slots[slot].escapes[index].is_gone = 0u;
    }
    return distance <= LARGEST_FENCE;
}

// Notes whether an escaping spaceship is beyond the reach of every live cell for good. Returns the area
// that must be empty, if no live cell is to reach it in the next epoch.
fn watch(slot: u32, index: u32) -> Rect {
    let escape = slots[slot].escapes[index];
    let now = reach_at(escape, slots[slot].generation);
    let next = reach_at(escape, slots[slot].generation + EPOCH_GENERATIONS);
    let bound = slots[slot].fence + SPREAD;
    let has_left = (escape.velocity < vec2f()) & (now.zw <= vec2(CENTRE - bound));
    let has_left_opposite = (escape.velocity > vec2f()) & (now.xy >= vec2(CENTRE + bound));
    slots[slot].escapes[index].is_gone = u32(any(has_left | has_left_opposite));
    return grown(vec4(min(now.xy, next.xy), max(now.zw, next.zw)), SPREAD);
}

// Ends a soup's epoch, and returns its new state.
fn end_epoch(slot: u32) -> u32 {
    slots[slot].generation += EPOCH_GENERATIONS;
    slots[slot].first_new_escape = slots[slot].escape_count;
    let has_changed = atomicExchange(&slots[slot].has_changed, 0u) == 1u;
    let strays = atomicExchange(&slots[slot].stray_count, 0u);
    if slots[slot].generation > MAX_GENERATIONS {
        return HOPELESS;
    } else if strays > MAX_STRAY_TILES {
        return CROWDED;
    }
    for (var index = 0u; index < strays; index++) {
        let corner = numbered_tile(slots[slot].strays[index]) * TILE;
        // An earlier tile may have moved the fence beyond this one.
        if distance_from_centre(corner) > slots[slot].fence {
            let cell = take_spaceships_in(slot, vec4(corner, corner + TILE));
            if cell.x != NO_CELL.x && !widen_fence(slot, cell) {
                return HOPELESS;
            }
        }
    }
    // The list may grow meanwhile, if two spaceships fly close together.
    for (var index = slots[slot].first_watched_escape; index < slots[slot].escape_count; index++) {
        if slots[slot].escapes[index].is_gone == 0u && take_spaceships_in(slot, watch(slot, index)).x != NO_CELL.x {
            return CROWDED;
        }
        if index == slots[slot].first_watched_escape {
            slots[slot].first_watched_escape += slots[slot].escapes[index].is_gone;
        }
    }
    let are_all_gone = slots[slot].first_watched_escape == slots[slot].escape_count;
    return select(RUNNING, SETTLED, are_all_gone && !has_changed);
}

fn work(slot: u32) {
    if is_running(slot) {
        let state = end_epoch(slot);
        atomicStore(&slots[slot].state, select(state, HOPELESS, were_loops_cut()));
    }
}
