// Copies the board. The benchmark uses it as the measure of the most that one pass could do.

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
