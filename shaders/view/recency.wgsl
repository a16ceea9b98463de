// Keeps track of how long ago each block of cells last changed, for the age and trails views. It
// draws the new *record* from the old one and from a picture of downsampled cells (see
// `view/downsample.wgsl`). `src/render/recency.rs` drives it, and explains the method.
//
// A texel of a record holds:
//   red    the share of the block that is alive;
//   green  for a single cell, whether it is dying, and for a larger block, the share that it had
//          before its share last changed;
//   blue   the generations since the block last changed, up to 255;
//   alpha  that time on a logarithmic scale, from 1 for a change just now to 0 for 255 or more.

struct Update {
    // A block's place in the old record is old_origin + its own place * old_scale.
    old_origin: vec2f,
    // The old record's size in blocks, which is 0 if there is none.
    old_size: vec2f,
    old_scale: f32,
    // The generations since the old record, as a share of 255.
    elapsed: f32,
    // This is 1 if the blocks are single cells, and otherwise 0.
    is_cells: u32,
    // This is 1 if the old record's blocks were single cells, and otherwise 0.
    was_cells: u32,
    // This is 1 if the old record has seen enough to tell a change from blinking, and otherwise 0.
    detects_changes: u32,
    // The time that an occupied block is given if the old record does not cover it.
    unknown_time: f32,
}

@group(0) @binding(0) var<uniform> update: Update;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var old_record: texture_2d<f32>;
@group(0) @binding(3) var nearest: sampler;

// Returns the texel at `place`. On a software driver, sampling is several times as fast as loading.
fn texel_of(texture: texture_2d<f32>, place: vec2f) -> vec4f {
    return textureSampleLevel(texture, nearest, place / vec2f(textureDimensions(texture)), 0.0);
}

// Returns a corner of one triangle that covers the whole target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) block: vec4f) -> @location(0) vec4f {
    let shares = texel_of(picture, block.xy);
    let place = update.old_origin + block.xy * update.old_scale;
    let old = texel_of(old_record, place);
    let is_known = all(place >= vec2(0.0)) && all(place < update.old_size);
    let is_cells = update.is_cells == 1u;

    // A block that only goes back to its share of before is blinking, which is no change.
    let is_other = is_known && shares.r != old.r;
    let has_changed = is_other && (is_cells || shares.r != old.g) && update.detects_changes == 1u;
    // When single cells are merged into blocks, the youth of a blinker's cells is not passed on.
    let is_inherited = is_known && (is_cells || update.was_cells == 0u || old.r == 0.0);
    let first_time = select(1.0, update.unknown_time, shares.r > 0.0);
    let time = select(select(first_time, min(old.b + update.elapsed, 1.0), is_inherited), 0.0, has_changed);

    let earlier_share = select(select(shares.r, old.g, is_known), old.r, is_other);
    return vec4(shares.r, select(earlier_share, shares.g, is_cells), time, 1.0 - log2(1.0 + 255.0 * time) / 8.0);
}
