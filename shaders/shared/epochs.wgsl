// Tells which tiles have been active since an epoch, so that counts, pictures and copies of the
// board are updated only there. An *epoch* is the time between two searches for active tiles.
// `life/wake.wgsl` writes the record, and `src/engine/gpu/epochs.rs` owns it.
//
// The host (`src/engine/gpu/store.rs`) defines TILE_ROWS, the height of a tile, which is one texel
// wide.

#import shared/board

// The last epoch in which each tile was active.
@group(1) @binding(1) var<storage, read> epochs: array<u32>;

// Returns whether the tile that holds a texel has been active in `epoch` or later. For epoch 0 this
// is true of every tile.
fn is_active_since(epoch: u32, column: u32, y: u32) -> bool {
    return epoch == 0u || epochs[y / TILE_ROWS * STRIDE + column] >= epoch;
}

// Returns whether any texel from `first` up to but not including `end` is in a tile that has been
// active in `epoch` or later.
fn is_any_active_since(epoch: u32, first: vec2u, end: vec2u) -> bool {
    for (var y = first.y / TILE_ROWS * TILE_ROWS; y < end.y; y += TILE_ROWS) {
        for (var column = first.x; column < end.x; column++) {
            if is_active_since(epoch, column, y) {
                return true;
            }
        }
    }
    return false;
}
