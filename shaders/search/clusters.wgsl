// Follows linked cells, and looks small shapes up in the dictionary, for `search/escapes.wgsl` and
// `search/count.wgsl`. It mirrors `src/search/cluster.rs` and `src/search/dictionary.rs`, which define the
// words *cluster*, *island* and *piece*.
//
// `src/search/gpu/table.rs` writes the dictionary. The host defines MAX_ENTRIES, BUCKETS, HASH_FACTOR, and
// CLUSTER_REACH and FLOTILLA_REACH.

#import search/slots

const NOT_FOUND = 0xffffffffu;
const NO_CELL = vec2(-1);

// Each row has the cells of one phase in its low half, and the envelope in its high half.
alias Piece = array<u32, 16>;

struct Entry {
    piece: Piece,
    // These two are the course of a spaceship, in the piece's coordinates.
    reach: Rect,
    velocity: vec2f,
    // This is the entry's index, with IS_RARE if that applies.
    object: u32,
}

// A hash table with linear probing. A bucket holds 1 more than the index of an entry, or 0.
struct Dictionary {
    buckets: array<u32, BUCKETS>,
    entries: array<Entry, MAX_ENTRIES>,
}

@group(1) @binding(2) var cell_texture: texture_2d<u32>;
@group(1) @binding(3) var<storage, read> dictionary: Dictionary;

// Returns row `y` of a slot's place, in the tiles of one column.
fn tile_row(texture: texture_2d<u32>, slot: u32, column: i32, y: i32) -> u32 {
    let texel = textureLoad(texture, texel_of(slot, vec2(column, 0)) + vec2(0, y / 8), 0);
    return (texel[y % 8 / 2] >> (16u * u32(y % 2))) & 0xffffu;
}

// Returns the square whose top left cell is `corner`. Cells outside the place read as 0.
fn load_square(texture: texture_2d<u32>, slot: u32, corner: vec2i) -> Square {
    var square: Square;
    let shift = u32(corner.x & (TILE - 1));
    for (var y = 0; y < 32; y++) {
        // The tiles along the edges are always empty.
        let columns = clamp((corner.x >> 4u) + vec3(0, 1, 2), vec3(0), vec3(i32(PLACE_TILES) - 1));
        let row = clamp(corner.y + y, 0, 2 * CENTRE - 1);
        let first_two = tile_row(texture, slot, columns.x, row) | (tile_row(texture, slot, columns.y, row) << 16u);
        square[y] = (first_two >> shift) | ((tile_row(texture, slot, columns.z, row) << 16u) << (16u - shift));
    }
    return square;
}

// Returns the cells of `square` that are linked to the cell `first` by steps of up to `reach` cells.
fn linked_to(square: Square, first: vec2i, reach: i32) -> Square {
    var linked: Square;
    linked[first.y] = 1u << u32(first.x);
    // Each bit stands for a row whose new cells have not been followed yet.
    var waiting = 1u << u32(first.y);
    while waiting != 0u {
        let y = i32(firstTrailingBit(waiting));
        waiting &= waiting - 1u;
        var near = linked[y];
        for (var distance = 0; distance < reach; distance++) {
            near |= (near << 1u) | (near >> 1u);
        }
        for (var other = max(y - reach, 0); other <= min(y + reach, 31); other++) {
            let added = square[other] & near & ~linked[other];
            linked[other] |= added;
            waiting |= u32(added != 0u) << u32(other);
        }
    }
    return linked;
}

// Returns the bounding box of a square's cells, of which there must be one.
fn bounds_of(square: Square) -> Rect {
    var lines = vec2u();
    #for y in 32
    lines |= vec2(square[y], u32(square[y] != 0u) << y);
    #end
    return vec4(vec2i(firstTrailingBit(lines)), vec2i(firstLeadingBit(lines)) + 1);
}

// Returns the index of the entry for those of `cells` that lie in `outline`, or NOT_FOUND. The outline is
// their envelope, unless they are a spaceship.
fn look_up(outline: Square, cells: Square, is_spaceship: bool) -> u32 {
    let bounds = bounds_of(outline);
    if any(bounds.zw - bounds.xy > vec2(16)) {
        return NOT_FOUND;
    }
    var piece: Piece;
    for (var y = bounds.y; y < bounds.w; y++) {
        let envelope = select(outline[y] >> u32(bounds.x), 0u, is_spaceship);
        piece[y - bounds.y] = ((cells[y] & outline[y]) >> u32(bounds.x)) | (envelope << 16u);
    }
    var hash = 0u;
    #for y in 16
    hash = ((hash >> 15u) ^ hash ^ piece[y]) * HASH_FACTOR;
    #end
    var bucket = (hash >> 16u) % BUCKETS;
    while dictionary.buckets[bucket] != 0u {
        let index = dictionary.buckets[bucket] - 1u;
        var differences = 0u;
        #for y in 16
        differences |= dictionary.entries[index].piece[y] ^ piece[y];
        #end
        if differences == 0u {
            return index;
        }
        bucket = (bucket + 1u) % BUCKETS;
    }
    return NOT_FOUND;
}

// Adds the objects of an entry to those of the soup in `slot`.
fn add_object(slot: u32, entry: u32) {
    let index = atomicAdd(&slots[slot].object_count, 1u);
    slots[slot].objects[index % MAX_OBJECTS] = dictionary.entries[entry].object;
}
