// Copies the board to the other texture. The benchmark reports its speed as the limit that memory
// bandwidth sets on a pass of Life.
//
// `src/engine/gpu/baseline.rs` drives it. The host defines only the constants of the imported
// files.

#import shared/segment

@group(1) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

fn work(invocation: u32) {
    let segment = segment_at(invocation);
    for (var y = segment.top; y < segment.top + segment.rows; y++) {
        #for part in SPAN
        if STRIDE % SPAN == 0u || segment.column + part < STRIDE {
            textureStore(destination, place(segment.column + part, y), load(segment.column + part, y));
        }
        #end
    }
}
