// Writes the *envelope* of each soup that has settled, which is the set of cells that are alive in any of
// its phases. The soup needs only one of the two textures now, so the envelope goes to the other.
//
// `src/search/gpu/kernels.rs` drives it. An invocation takes one row of tiles of one slot.

#import search/window

struct Parameters {
    unused: u32,
}

fn work(invocation: u32) {
    let slot = invocation / PLACE_TILES;
    if state_of(slot) != SETTLED {
        return;
    }
    for (var tile = vec2(0, i32(invocation % PLACE_TILES)); tile.x < i32(PLACE_TILES); tile.x++) {
        if !is_used(slot, tile) {
            continue;
        }
        var window = load_window(slot, tile);
        var envelope: Texels;
        for (var generation = 0u; generation < PASS_GENERATIONS; generation++) {
            window = next_window(window);
            let phase = tile_in(window);
            envelope = Texels(envelope[0] | phase[0], envelope[1] | phase[1]);
        }
        store_tile(slot, tile, envelope);
    }
}
