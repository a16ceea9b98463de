// Keeps track of how long ago each block of cells last changed, for the age and trails views. It
// draws the new *record* from the old one and from a picture of downsampled cells (see
// `view/downsample.wgsl`). `src/render/recency.rs` drives it, and explains the method.
//
// A texel of a record holds:
//   red    the share of the block that is alive;
//   green  its *glow*, which is 1 when it has just changed, and falls to 0, quickly at first;
//   blue   for a single cell, whether it is dying, and for a larger block, the share that it had
//          before its share last changed. A record that needs neither has no blue channel.
//
// The glow is 1 less the fourth root of the time since the change, so it also serves as the clock.
//
// The host defines IS_CELLS, which is true if the blocks are single cells.

// The uniforms of one update. Places are texture coordinates.
struct Update {
    // The place of the picture's bottom right corner in its own texture.
    picture_end: vec2f,
    // The place of the old record's bottom right corner in its own texture, or 0 if there is none.
    old_end: vec2f,
    // The places of the picture's top left and bottom right corners in the old record.
    start_in_old: vec2f,
    end_in_old: vec2f,
    // The time since the old record, as a share of the time in which a glow fades.
    elapsed: f32,
    // An old glow falls by less than one of its 255 steps in a generation. This offset, which is less
    // than half a step, makes it round down just often enough.
    dither: f32,
    // The glow that an occupied block is given if the old record does not cover it.
    unknown_glow: f32,
    // This is 1 if the old record's blocks were single cells, and otherwise 0.
    was_cells: f32,
    // This is 1 if the old record has seen enough to tell a change from blinking, and otherwise 0.
    detects_changes: f32,
}

// What the fragment shader knows of a block. The uniforms reach it through the vertex shader,
// because a software driver reads uniforms again for every few fragments.
struct Block {
    @builtin(position) position: vec4f,
    @location(0) place_in_picture: vec2f,
    @location(1) place_in_old: vec2f,
    @location(2) @interpolate(flat, either) old_end: vec2f,
    @location(3) @interpolate(flat, either) elapsed: f32,
    @location(4) @interpolate(flat, either) dither: f32,
    @location(5) @interpolate(flat, either) unknown_glow: f32,
    @location(6) @interpolate(flat, either) was_cells: f32,
    @location(7) @interpolate(flat, either) detects_changes: f32,
}

@group(0) @binding(0) var<uniform> update: Update;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var old_record: texture_2d<f32>;
// On a software driver, sampling is several times as fast as loading.
@group(0) @binding(3) var nearest: sampler;

// Returns a corner of one triangle that covers the viewport, which has the picture's size.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Block {
    let corner = vec2f(vec2(index & 1u, index >> 1u)) * 2.0;
    return Block(
        vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0),
        corner * update.picture_end,
        mix(update.start_in_old, update.end_in_old, corner),
        update.old_end,
        update.elapsed,
        update.dither,
        update.unknown_glow,
        update.was_cells,
        update.detects_changes,
    );
}

@fragment
fn fragment(block: Block) -> @location(0) vec4f {
    let shares = textureSampleLevel(picture, nearest, block.place_in_picture, 0.0);
    let old = textureSampleLevel(old_record, nearest, block.place_in_old, 0.0);
    let is_known = all((block.place_in_old >= vec2(0.0)) & (block.place_in_old < block.old_end));

    // A larger block that only goes back to its share of before is blinking, which is no change.
    let is_other = is_known & (shares.r != old.r);
    let has_changed = is_other & (IS_CELLS | (shares.r != old.b)) & (block.detects_changes > 0.5);
    // When single cells are merged into blocks, the youth of a blinker's cells is not passed on.
    let is_inherited = is_known & (IS_CELLS | (block.was_cells < 0.5) | (old.r == 0.0));
    let first_glow = select(0.0, block.unknown_glow, shares.r > 0.0);
    let root_of_time = (1.0 - old.g) * (1.0 - old.g);
    let faded_glow = 1.0 - sqrt(sqrt(root_of_time * root_of_time + block.elapsed)) + block.dither;
    let unchanged_glow = select(first_glow, faded_glow, is_inherited);
    // A block that is emptied while no generation passes has been edited, and leaves no trail.
    let changed_glow = f32((block.elapsed > 0.0) | (shares.r > 0.0));
    let glow = select(unchanged_glow, changed_glow, has_changed);

    let earlier_share = select(select(shares.r, old.b, is_known), old.r, is_other);
    return vec4(shares.r, glow, select(earlier_share, shares.g, IS_CELLS), 1.0);
}
