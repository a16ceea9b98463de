// Runs one tile through a pass of 6 generations, in the registers of one invocation, for
// `search/step.wgsl` and `search/envelope.wgsl`. The tile's *window* is 32 rows of 32 cells with the tile in
// the middle. Its outer cells go wrong, but the errors do not reach the tile in time.
//
// RULE stands for the Life kernels' `life/rule_counting.wgsl` or `life/rule_gates.wgsl`.

#import search/slots
#import RULE

@group(1) @binding(2) var source: texture_2d<u32>;
@group(1) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

// The cells between the edge of a window and its tile.
const MARGIN = 8;

// A tile's two texels.
alias Texels = array<vec4u, 2>;

fn load_window(slot: u32, tile: vec2i) -> Square {
    var window: Square;
    #for band in 4
    let texel = texel_of(slot, tile) + vec2(0, i32(band) - 1);
    let west = textureLoad(source, texel - vec2(1, 0), 0);
    let own = textureLoad(source, texel, 0);
    let east = textureLoad(source, texel + vec2(1, 0), 0);
    #for word in 4
    const ROW = 8u * band + 2u * word;
    window[ROW] = ((west[word] >> 8u) & 0xffu) | ((own[word] & 0xffffu) << 8u) | (east[word] << 24u);
    window[ROW + 1u] = (west[word] >> 24u) | ((own[word] >> 16u) << 8u) | ((east[word] >> 16u) << 24u);
    #end
    #end
    return window;
}

fn tile_in(window: Square) -> Texels {
    var texels: Texels;
    #for word in 8
    const ROW = u32(MARGIN) + 2u * word;
    texels[word / 4u][word % 4u] = ((window[ROW] >> 8u) & 0xffffu) | ((window[ROW + 1u] >> 8u) << 16u);
    #end
    return texels;
}

fn store_tile(slot: u32, tile: vec2i, texels: Texels) {
    textureStore(destination, texel_of(slot, tile), texels[0]);
    textureStore(destination, texel_of(slot, tile) + vec2(0, 1), texels[1]);
}

fn three_of(row: u32) -> Three {
    return first_three(row << 1u, row, row >> 1u);
}

// Returns the next generation of rows 3 to 28, which are all that the tile depends on.
fn next_window(window: Square) -> Square {
    var next = window;
    var above = three_of(window[2]);
    var upper = three_of(window[3]);
    #for pair in 13
    const ROW = 3u + 2u * pair;
    let lower = three_of(window[ROW + 1u]);
    let below = three_of(window[ROW + 2u]);
    next[ROW] = next_of_upper(above, upper, lower, window[ROW]);
    next[ROW + 1u] = next_of_lower(upper, lower, below, window[ROW + 1u]);
    above = lower;
    upper = below;
    #end
    return next;
}
