// Advances the board by one pass, and writes the results to the other texture. If the rule has
// dying states, this also advances each cell's age, which is a binary counter with a plane for each
// bit.
//
// KERNEL defines `run_life`, which computes the cells and hands them to `take_texel`. It stands for
// `life/streaming.wgsl`, `life/short.wgsl`, `life/tile_subgroup.wgsl`, `life/tile_workgroup.wgsl`
// or `life/larger.wgsl`.
//
// `src/engine/gpu/life.rs` drives this shader through `active_tiles.rs`. `automaton.rs` selects
// KERNEL, and defines the constants that the imported files name.

#import KERNEL

@group(1) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

// Stores one texel of results. `cells` are those that the two-state rule makes alive, and `before`
// are those that were alive. A dying cell cannot be born, and is dead once it has passed LAST_AGE.
fn take_texel(column: u32, y: u32, cells: vec4u, before: vec4u) {
    var ages: array<vec4u, max(AGE_PLANES, 1u)>;
    var dying = vec4u();
    var not_last = vec4u();
    #for bit in AGE_PLANES
    ages[bit] = load(column, age_row(y, bit));
    dying |= ages[bit];
    not_last |= select(ages[bit], ~ages[bit], ((LAST_AGE >> bit) & 1u) == 1u);
    #end
    textureStore(destination, place(column, y), cells & ~dying);

    var carry = dying | (before & ~cells);
    #for bit in AGE_PLANES
    textureStore(destination, place(column, age_row(y, bit)), (ages[bit] ^ carry) & not_last);
    carry &= ages[bit];
    #end
}

fn work(invocation: u32) {
    run_life(invocation);
}
