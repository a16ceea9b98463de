// A pass of Life: writes what `life.wgsl` computes to the other texture.

@group(0) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

fn take_texel(column: u32, y: u32, cells: vec4u, before: vec4u) {
    textureStore(destination, place(column, y), cells);
}

fn work(invocation: u32) {
    run_life(strip_of(invocation));
}
