// Which tiles have been awake lately, so that a summary of the board need only be made again there.
//
// The host defines: TILE_ROWS, the height of a tile, which is a texel wide.

// For each tile, the last epoch in which it was awake.
@group(0) @binding(2) var<storage, read> epochs: array<u32>;

// Epoch 0 stands for every tile.
fn is_awake_since(epoch: u32, column: u32, y: u32) -> bool {
    return epoch == 0u || epochs[y / TILE_ROWS * STRIDE + column] >= epoch;
}

// Of the texels from `first` up to `end`.
fn is_any_awake_since(epoch: u32, first: vec2u, end: vec2u) -> bool {
    for (var y = first.y / TILE_ROWS * TILE_ROWS; y < end.y; y += TILE_ROWS) {
        for (var column = first.x; column < end.x; column++) {
            if is_awake_since(epoch, column, y) {
                return true;
            }
        }
    }
    return false;
}
