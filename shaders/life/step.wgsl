// Writes the results of a pass to the other texture. If the rule has dying states, this also moves
// each cell's age on, as a counter with a plane for each bit.

#import KERNEL

@group(1) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;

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
