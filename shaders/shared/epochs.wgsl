// Tells which tiles have been active lately, so that a summary of the board is only made again there.
//
// The host defines: TILE_ROWS, the height of a tile, which is a texel wide.

#import shared/board

// This holds the last epoch in which each tile was active.
@group(1) @binding(1) var<storage, read> epochs: array<u32>;

// Epoch 0 stands for every tile.
fn is_active_since(epoch: u32, column: u32, y: u32) -> bool {
    return epoch == 0u || epochs[y / TILE_ROWS * STRIDE + column] >= epoch;
}

// Looks at the texels from `first` up to `end`.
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
