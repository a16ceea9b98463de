// Only copies. It keeps the cells of two generations ago, and is the benchmark's measure of the most
// that one pass could do.

@group(0) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

fn work(invocation: u32) {
    let walk = walk_of(invocation);
    for (var y = walk.top; y < walk.top + walk.rows; y++) {
        #for part in SPAN
        if STRIDE % SPAN == 0u || walk.column + part < STRIDE {
            textureStore(destination, place(walk.column + part, y), load(walk.column + part, y));
        }
        #end
    }
}
