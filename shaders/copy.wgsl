// Only copies the board: the benchmark's measure of the most that one pass could do.
//
// The host defines: ROWS.

@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = invocation(id) % STRIDE;
    let top = invocation(id) / STRIDE * ROWS;
    for (var y = top; y < min(top + ROWS, HEIGHT); y++) {
        textureStore(destination, place(column, y), load(column, y));
    }
}
