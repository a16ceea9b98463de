// Copies either the tiles that have been active since an epoch, or all the others. An invocation
// copies one tile. This maintains the texture with the cells of two generations ago, for the
// activity view.
//
// `src/engine/gpu/lookback.rs` drives it. The host defines only the constants of the imported
// files.

#import shared/epochs

struct Parameters {
    epoch: u32,
    copies_active_tiles: u32,
}

@group(1) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

fn work(tile: u32) {
    let column = tile % STRIDE;
    let top = tile / STRIDE * TILE_ROWS;
    if top >= HEIGHT || is_active_since(job.parameters.epoch, column, top) != (job.parameters.copies_active_tiles == 1u) {
        return;
    }
    for (var y = top; y < min(top + TILE_ROWS, HEIGHT); y++) {
        textureStore(destination, place(column, y), load(column, y));
    }
}
