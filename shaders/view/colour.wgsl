// Colours downsampled cells (see view/downsample.wgsl) for the screen. Colours are sRGB throughout.
//
// The host defines: HEXAGONS, and MODE as one of these.

const DENSITY = 0u;
const ACTIVITY = 1u;
const BARRIERS = 2u;
// The picture holds finished colours.
const COLOURS = 3u;
// Draws only the cells that differ, over another layer.
const DIFFERENCES = 4u;
const STATES = 5u;

struct View {
    // Left, top, right, bottom: in pixels of the target, or with HEXAGONS in blocks.
    board: vec4f,
    // A pixel's place in the picture, in blocks, is origin + pixel * blocks_per_pixel.
    origin: vec2f,
    // The picture's size. Its texture may be larger.
    blocks: vec2f,
    blocks_per_pixel: f32,
    // How strongly the lines between cells show, from 0 to 1.
    grid: f32,
    // The least brightness of a block that holds anything, so that sparse patterns show.
    faintest: f32,
    // Whether blocks are single cells larger than a pixel.
    is_magnified: u32,
    opacity: f32,
    // The share of a block's cells that change where it is hottest.
    boiling: f32,
    // With HEXAGONS, what each row of pixels adds to that place besides.
    lean: vec2f,
    // With STATES: the age that a full alpha stands for, and the rule's last.
    ages: vec2f,
    outside: vec4f,
    dead: vec4f,
    barrier: vec4f,
    // Still lifes in the activity view.
    still: vec4f,
    // Cells that should not be alive, and cells that should be.
    extra: vec4f,
    missing: vec4f,
    // From sparse to full, and from stirring to boiling.
    life: array<vec4f, 3>,
    heat: array<vec4f, 3>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn ramp(start: vec3f, low: vec4f, middle: vec4f, high: vec4f, along: f32) -> vec3f {
    let parts = saturate(along * 3.0 - vec3(0.0, 1.0, 2.0));
    return mix(mix(mix(start, low.rgb, parts.x), middle.rgb, parts.y), high.rgb, parts.z);
}

// The square root keeps 3% ash apart from both emptiness and a fresh soup.
fn brightness(share: f32) -> f32 {
    return max(sqrt(share), view.faintest * saturate(share * 400.0));
}

fn life_colour(alive: f32) -> vec3f {
    let by_density = ramp(view.dead.rgb, view.life[0], view.life[1], view.life[2], brightness(alive));
    return select(by_density, mix(view.dead.rgb, view.life[2].rgb, alive), view.is_magnified == 1u);
}

fn activity_colour(alive: f32, changed: f32) -> vec3f {
    let still = mix(view.dead.rgb, view.still.rgb, brightness(alive));
    // Up close, a cell that has just been born burns, and one that has just died is too faint to pass for alive.
    let up_close = changed * mix(0.11, 0.9, alive);
    // From afar, a young soup's average must stay dark, so that its hot spots stand out. A lone glider must still show.
    let heat = pow(clamp(changed / view.boiling, 1e-4, 1.0), 2.2);
    let from_afar = max(max(heat, 0.1 * saturate(changed * 16.0)), 1.3 * view.faintest * saturate(changed * 400.0));
    return ramp(still, view.heat[0], view.heat[1], view.heat[2], select(from_afar, up_close, view.is_magnified == 1u));
}

fn barrier_colour(alive: f32, barriers: f32) -> vec3f {
    let open = mix(view.dead.rgb, view.life[1].rgb, saturate(alive / max(1.0 - barriers, 0.001)));
    return mix(open, view.barrier.rgb, select(barriers * barriers, barriers, view.is_magnified == 1u));
}

// A live cell burns brightest, and cools as it ages. A block has the mean colour of its cells that are not dead.
fn state_colour(alive: f32, dying: f32, ages: f32) -> vec3f {
    let age = ages * view.ages.x / max(dying, 1e-6);
    let parts = saturate(2.0 * (age - 1.0) / max(view.ages.y - 1.0, 1.0) - vec2(0.0, 1.0));
    let ember = mix(mix(view.heat[1].rgb, view.heat[0].rgb, parts.x), view.life[0].rgb, parts.y);
    let occupied = alive + dying;
    let mean = mix(ember, view.heat[2].rgb, alive / max(occupied, 1e-6));
    return mix(view.dead.rgb, mean, saturate(select(1.6 * brightness(occupied), occupied, view.is_magnified == 1u)));
}

// From afar, a single cell that differs must still show.
fn difference_colour(differing: f32, missing: f32) -> vec4f {
    let colour = select(view.extra.rgb, view.missing.rgb, 2.0 * missing > differing);
    return vec4(colour, select(saturate(differing * 1000.0), differing, view.is_magnified == 1u));
}

// Where to sample the picture for a pixel.
struct Spot {
    place: vec2f,
    is_on_line: bool,
    is_on_board: bool,
}

fn spot_among_squares(pixel: vec2f, place: vec2f) -> Spot {
    // Blends two blocks only within the pixel that their border crosses.
    let border = round(place);
    let from_border = (place - border) / min(view.blocks_per_pixel, 1.0);
    let on_line = (from_border > vec2(-0.5)) & (from_border <= vec2(0.5));
    let is_on_board = all(pixel >= view.board.xy) && all(pixel < view.board.zw);
    return Spot(border + clamp(from_border, vec2(-0.5), vec2(0.5)), any(on_line), is_on_board);
}

// A hexagon is all that is nearer to its middle than to any other.
fn spot_among_hexagons(place: vec2f) -> Spot {
    var middle: vec2f;
    // The squares of the distances to the nearest middle and the next.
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
    let texel = textureSampleLevel(picture, smoothly, sampled / vec2f(textureDimensions(picture)), 0.0);
    let is_known = all(place >= vec2(-1.0)) && all(place <= view.blocks + 1.0);
    let shares = select(vec4f(), texel, is_known);

    var colour: vec3f;
    switch MODE {
        case DENSITY: { colour = life_colour(shares.r); }
        case ACTIVITY: { colour = activity_colour(shares.r, shares.b); }
        case BARRIERS: { colour = barrier_colour(shares.r, shares.g); }
        case STATES: { colour = state_colour(shares.r, shares.g, shares.a); }
        case COLOURS: { colour = select(view.dead.rgb, shares.rgb, is_known); }
        default: { return difference_colour(select(0.0, shares.b, spot.is_on_board), shares.r); }
    }
    colour = mix(colour, mix(view.dead.rgb, view.barrier.rgb, 0.45), select(0.0, view.grid, spot.is_on_line));
    return vec4(select(view.outside.rgb, colour, spot.is_on_board), view.opacity);
}
