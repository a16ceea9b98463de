// Colours a picture of downsampled cells (see `view/downsample.wgsl`) for the screen. Each texel of
// the picture describes one square *block* of cells. Colours are sRGB throughout.
//
// The host (`src/render/renderer.rs`) defines HEXAGONS, which draws the cells as a hexagonal grid,
// and MODE, which is one of the constants below.

const DENSITY = 0u;
const ACTIVITY = 1u;
const BARRIERS = 2u;
// In this mode the picture holds finished colours, and in alpha the share of barriers.
const COLOURS = 3u;
// This mode draws only the cells that differ between two boards, over another layer.
const DIFFERENCES = 4u;
const STATES = 5u;
// This mode tints the tiles that a GPU pass has computed, over another layer.
const TILES = 6u;
// In these four modes the picture is a record of `view/recency.wgsl`. Magnified cells have modes of
// their own, which leave out the arithmetic for blocks and so make up for some of the record's cost.
const AGE = 7u;
const TRAILS = 8u;
const MAGNIFIED_AGE = 9u;
const MAGNIFIED_TRAILS = 10u;

// The uniforms of one layer, which `src/render/renderer.rs` fills.
struct View {
    // The board's left, top, right and bottom edges, in pixels of the target, or with HEXAGONS in
    // blocks.
    board: vec4f,
    // The picture's position. A pixel's place in it, in blocks, is origin + pixel *
    // blocks_per_pixel.
    origin: vec2f,
    // The picture's size in blocks. Its texture may be larger.
    blocks: vec2f,
    blocks_per_pixel: f32,
    // The strength of the grid lines between cells, from 0 to 1.
    grid: f32,
    // The least brightness of a block that holds anything, so that sparse patterns show.
    faintest: f32,
    // This is 1 if blocks are single cells that are larger than a pixel, and otherwise 0.
    is_magnified: u32,
    opacity: f32,
    // The share of a block's cells that must change for it to get the hottest colour.
    boiling: f32,
    // With HEXAGONS, the extra offset in the picture, in blocks, for each row of pixels. It shears
    // the square grid into a hexagonal one.
    lean: vec2f,
    // With STATES, the age that a full alpha channel stands for, and the rule's last age.
    ages: vec2f,
    outside: vec4f,
    dead: vec4f,
    barrier: vec4f,
    // The colour of unchanging live cells in the activity view.
    still: vec4f,
    // With DIFFERENCES, the colour of the cells that differ.
    different: vec4f,
    // With TILES, the tint of the tiles.
    tile: vec4f,
    // The colour ramp for density, from sparse to full.
    life: array<vec4f, 3>,
    // The colour ramp for activity, from little change to the most.
    heat: array<vec4f, 3>,
    // The colour ramp for age and trails, from long ago to just now.
    glow: array<vec4f, 4>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

// Returns a corner of one triangle that covers the whole target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Interpolates through four evenly spaced colours as `along` goes from 0 to 1.
fn ramp(start: vec3f, low: vec4f, middle: vec4f, high: vec4f, along: f32) -> vec3f {
    let parts = saturate(along * 3.0 - vec3(0.0, 1.0, 2.0));
    return mix(mix(mix(start, low.rgb, parts.x), middle.rgb, parts.y), high.rgb, parts.z);
}

// Returns the brightness of a block with this share of live cells. The square root keeps ash, at
// about 3%, distinct from both empty space and a fresh soup.
fn brightness(share: f32) -> f32 {
    return max(sqrt(share), view.faintest * saturate(share * 400.0));
}

fn life_colour(alive: f32) -> vec3f {
    let by_density = ramp(view.dead.rgb, view.life[0], view.life[1], view.life[2], brightness(alive));
    return select(by_density, mix(view.dead.rgb, view.life[2].rgb, alive), view.is_magnified == 1u);
}

fn activity_colour(alive: f32, changed: f32) -> vec3f {
    let still = mix(view.dead.rgb, view.still.rgb, brightness(alive));
    // Up close, a cell that has just been born is bright, and one that has just died is too faint
    // to be taken for a live one.
    let up_close = changed * mix(0.11, 0.9, alive);
    // From afar, a young soup's average activity must stay dark, so that its hot spots stand out. A
    // lone glider must still show.
    let heat = pow(clamp(changed / view.boiling, 1e-4, 1.0), 2.2);
    let from_afar = max(max(heat, 0.1 * saturate(changed * 16.0)), 1.3 * view.faintest * saturate(changed * 400.0));
    return ramp(still, view.heat[0], view.heat[1], view.heat[2], select(from_afar, up_close, view.is_magnified == 1u));
}

fn barrier_colour(alive: f32, barriers: f32) -> vec3f {
    let open = mix(view.dead.rgb, view.life[1].rgb, saturate(alive / max(1.0 - barriers, 0.001)));
    return mix(open, view.barrier.rgb, select(barriers * barriers, barriers, view.is_magnified == 1u));
}

// Returns a block's colour under a rule with dying states. A live cell is brightest, and a dying
// cell fades with age. A block has the mean colour of its cells that are not dead.
fn state_colour(alive: f32, dying: f32, ages: f32) -> vec3f {
    let age = ages * view.ages.x / max(dying, 1e-6);
    let parts = saturate(2.0 * (age - 1.0) / max(view.ages.y - 1.0, 1.0) - vec2(0.0, 1.0));
    let dying_colour = mix(mix(view.heat[1].rgb, view.heat[0].rgb, parts.x), view.life[0].rgb, parts.y);
    let occupied = alive + dying;
    let mean = mix(dying_colour, view.heat[2].rgb, alive / max(occupied, 1e-6));
    return mix(view.dead.rgb, mean, saturate(select(1.6 * brightness(occupied), occupied, view.is_magnified == 1u)));
}

// Returns how much of a block is covered by its colour, if this share of it is alive. `lift` makes a
// sparse block show more from afar.
fn presence(alive: f32, lift: f32) -> f32 {
    return select(saturate(lift * brightness(alive)), alive, MODE >= MAGNIFIED_AGE);
}

// Returns the background with the dying cells of a record, which only single cells have.
fn with_dying(record: vec4f) -> vec3f {
    return mix(view.dead.rgb, view.glow[0].rgb, select(0.0, 0.55 * record.b, MODE >= MAGNIFIED_AGE));
}

// Returns a block's colour by age. The newest cells are brightest, and old ash recedes.
fn age_colour(record: vec4f) -> vec3f {
    let colour = ramp(view.glow[0].rgb, view.glow[1], view.glow[2], view.glow[3], record.g);
    return mix(with_dying(record), colour, presence(record.r, 1.7));
}

// Returns a block's colour with trails. Where cells have died, the glow fades into the background.
// Live cells are bright while they are new, and settle to the colour of still ones.
fn trail_colour(record: vec4f) -> vec3f {
    let trail = ramp(view.dead.rgb, view.glow[0], view.glow[1], view.glow[2], 0.9 * record.g);
    let alive = mix(view.still.rgb, view.glow[3].rgb, saturate(1.6 * record.g));
    return mix(trail, alive, presence(record.r, 1.0));
}

// Returns the opacity of the mark on a block in which a share of the cells differ. From afar, a
// single cell must still show. Up close the mark is a frame, so that the cell's own state shows too.
fn difference_opacity(differing: f32, place: vec2f) -> f32 {
    if view.is_magnified == 0u {
        return saturate(differing * 1000.0);
    }
    let from_middle = abs(fract(place) - 0.5);
    let is_inside = !HEXAGONS && view.blocks_per_pixel < 0.1 && max(from_middle.x, from_middle.y) < 0.4;
    return select(differing, 0.0, is_inside);
}

// Returns `colour` with a pattern of bricks where a barrier is, once cells are large enough for it.
// Each cell has two courses of bricks, and the joints of the lower course are offset by half a cell.
fn with_bricks(colour: vec3f, barriers: f32, place: vec2f) -> vec3f {
    let pixels_per_cell = 1.0 / view.blocks_per_pixel;
    let strength = barriers * saturate((pixels_per_cell - 5.0) / 6.0);
    let is_lower_course = fract(place.y) >= 0.5;
    let brick = vec2(place.x + select(0.25, 0.75, is_lower_course), 2.0 * place.y);
    let into_brick = fract(brick) * vec2(pixels_per_cell, 0.5 * pixels_per_cell);
    let is_joint = min(into_brick.x, into_brick.y) < max(1.0, pixels_per_cell / 28.0);
    return mix(colour, view.dead.rgb, select(0.0, 0.6 * strength, is_joint));
}

// The place at which a pixel samples the picture, and whether the pixel is on a grid line and on
// the board.
struct Spot {
    place: vec2f,
    is_on_line: bool,
    is_on_board: bool,
}

fn spot_among_squares(pixel: vec2f, place: vec2f) -> Spot {
    // Two blocks are blended only within the pixel that their border crosses.
    let border = round(place);
    let from_border = (place - border) / min(view.blocks_per_pixel, 1.0);
    // A border often lies exactly between two pixels. The limits are a little off that tie, so that
    // rounding cannot give the line to neither pixel.
    let on_line = (from_border > vec2(-0.4375)) & (from_border <= vec2(0.5625));
    let is_on_board = all(pixel >= view.board.xy) && all(pixel < view.board.zw);
    return Spot(border + clamp(from_border, vec2(-0.5), vec2(0.5)), any(on_line), is_on_board);
}

// Returns the spot of the hexagon that holds `place`, which is the one with the nearest centre.
fn spot_among_hexagons(place: vec2f) -> Spot {
    var middle: vec2f;
    // These are the squared distances to the nearest centre and to the second nearest.
    var least = vec2(4.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let candidate = floor(place - 0.5) + vec2f(vec2(corner & 1u, corner >> 1u)) + 0.5;
        let way = place - candidate;
        let square = dot(way, way) - way.x * way.y;
        middle = select(middle, candidate, square < least.x);
        least = vec2(min(square, least.x), min(max(square, least.x), least.y));
    }
    let is_on_board = all(middle >= view.board.xy) && all(middle < view.board.zw);
    return Spot(middle, least.y - least.x < view.blocks_per_pixel, is_on_board);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var place = view.origin + pixel.xy * view.blocks_per_pixel;
    var spot: Spot;
    if HEXAGONS {
        place += pixel.y * view.lean;
        spot = spot_among_hexagons(place);
    } else {
        spot = spot_among_squares(pixel.xy, place);
    }
    let sampled = clamp(spot.place, vec2(0.5), view.blocks - 0.5);
    let texel = textureSampleLevel(picture, linear_sampler, sampled / vec2f(textureDimensions(picture)), 0.0);
    let is_known = all(place >= vec2(-1.0)) && all(place <= view.blocks + 1.0);
    let shares = select(vec4f(), texel, is_known);

    var colour: vec3f;
    switch MODE {
        case DENSITY: { colour = life_colour(shares.r); }
        case ACTIVITY: { colour = activity_colour(shares.r, shares.b); }
        case BARRIERS: { colour = with_bricks(barrier_colour(shares.r, shares.g), shares.g, place); }
        case STATES: { colour = state_colour(shares.r, shares.g, shares.a); }
        case AGE, MAGNIFIED_AGE: { colour = age_colour(shares); }
        case TRAILS, MAGNIFIED_TRAILS: { colour = trail_colour(shares); }
        case COLOURS: { colour = with_bricks(select(view.dead.rgb, shares.rgb, is_known), shares.a, place); }
        case TILES: { return vec4(view.tile.rgb, select(0.0, shares.a, spot.is_on_board)); }
        default: { return vec4(view.different.rgb, difference_opacity(select(0.0, shares.b, spot.is_on_board), place)); }
    }
    // Grid lines would cut a wall's bricks apart.
    let barriers = select(select(0.0, shares.g, MODE == BARRIERS), shares.a, MODE == COLOURS);
    let grid = select(0.0, view.grid * (1.0 - barriers), spot.is_on_line);
    colour = mix(colour, mix(view.dead.rgb, view.barrier.rgb, 0.45), grid);
    return vec4(select(view.outside.rgb, colour, spot.is_on_board), view.opacity);
}
