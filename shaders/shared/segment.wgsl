// Divides a pass into segments. A *segment* is a part of the board that is SPAN texels wide and
// some rows high. A *full* pass covers the board with segments in reading order. A *listed* pass
// computes only the active tiles, which are one texel wide, and cuts each tile into segments that
// lie below each other.
//
// `src/engine/gpu/segments.rs` supplies the parameters. The host defines SPAN.

#import shared/board

struct Parameters {
    segment_rows: u32,
    // The number of segments in a full pass. A listed pass takes its size from the list.
    segments: u32,
    is_listed: u32,
    // In a listed pass, a tile has 2^tile_shift segments. In a full pass this is 0.
    tile_shift: u32,
    // The epoch with which the search for active tiles marks them.
    epoch: u32,
}

// A list of active tiles, which are numbered in reading order.
struct TileList {
    count: u32,
    tiles: array<u32>,
}

@group(1) @binding(1) var<storage, read> active_tiles: TileList;

const SEGMENTS_ACROSS = (STRIDE + SPAN - 1u) / SPAN;

struct Segment {
    // The segment's western column, in texels.
    column: u32,
    top: u32,
    // The number of rows that the segment has results for. This is 0 past the end of the pass.
    rows: u32,
}

// Returns the pass's segment with this number, or an empty one past the end of the pass.
fn segment_at(number: u32) -> Segment {
    let shift = job.parameters.tile_shift;
    var place = number >> shift;
    let part = number - (place << shift);
    if job.parameters.is_listed == 1u {
        if place >= active_tiles.count {
            return Segment();
        }
        place = active_tiles.tiles[place];
    } else if place >= job.parameters.segments {
        return Segment();
    }
    let top = min((((place / SEGMENTS_ACROSS) << shift) + part) * job.parameters.segment_rows, HEIGHT);
    return Segment(place % SEGMENTS_ACROSS * SPAN, top, min(job.parameters.segment_rows, HEIGHT - top));
}
