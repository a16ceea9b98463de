// Makes the soup of each slot that is starting, from the SHA-256 digest of its name. It also clears what
// the slot's last soup has left in both textures, and lists the first active tiles.
//
// `src/search/gpu/kernels.rs` drives it, and `src/search/gpu/naming.rs` writes `naming`. An invocation takes
// one row of tiles of one slot.

#import search/slots
#import search/sha256

// The number in the name of soup 0 is `billions` * BILLION + `units`.
struct Parameters {
    billions: u32,
    units: u32,
}

struct Naming {
    // This is the state of SHA-256 after the root's whole blocks of 64 bytes.
    state: Digest,
    // These are the root's other bytes, as big-endian words.
    last_block: array<u32, 16>,
    root_bytes: u32,
    // A cell of the middle 32 x 32 is alive if any of its four bits of the digest is set. The bits are
    // numbered from the first byte's highest, and those from 256 on are never set.
    bits_of_cells: array<array<vec4u, 32>, 32>,
}

@group(1) @binding(2) var<storage, read> naming: Naming;
@group(1) @binding(3) var first_texture: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(4) var second_texture: texture_storage_2d<rgba32uint, write>;

const BILLION = 1000000000u;
// The first of the two rows and columns of tiles that hold a new soup.
const FIRST_TILE = CENTRE / TILE - 1;

// The last blocks of a soup's name, and the number of bytes in them.
var<private> blocks: array<array<u32, 16>, 2>;
var<private> bytes: u32;

fn append(byte: u32) {
    blocks[bytes / 64u][bytes % 64u / 4u] |= byte << (24u - 8u * (bytes % 4u));
    bytes++;
}

// Appends a number in decimal, with zeros before it as far as the place value `least_unit`.
fn append_decimal(number: u32, least_unit: u32) {
    for (var unit = BILLION; unit > 0u; unit /= 10u) {
        if number >= unit || unit <= least_unit {
            append(0x30u + number / unit % 10u);
        }
    }
}

fn digest_of(soup: u32) -> Digest {
    blocks[0] = naming.last_block;
    bytes = naming.root_bytes % 64u;
    let units = job.parameters.units + soup;
    let billions = job.parameters.billions + units / BILLION;
    append_decimal(billions, 0u);
    append_decimal(units % BILLION, select(1u, BILLION / 10u, billions > 0u));
    let name_bytes = naming.root_bytes / 64u * 64u + bytes;
    // The padding is one set bit, then zeros, and at the end of a block the length in bits.
    append(0x80u);
    let last = (bytes + 7u) / 64u;
    blocks[last][15] = 8u * name_bytes;
    var digest = naming.state;
    for (var block = 0u; block <= last; block++) {
        digest = compress(digest, blocks[block]);
    }
    return digest;
}

// Returns 8 rows of 16 cells of a soup as a texel. `corner` is the first cell among the middle 32 x 32.
fn soup_texel(digest: Digest, corner: vec2i) -> vec4u {
    var texel = vec4u();
    for (var index = 0; index < 128; index++) {
        let bits = naming.bits_of_cells[corner.y + index / TILE][corner.x + index % TILE];
        let words = bits / 32u % 8u;
        let shifted = vec4(digest[words.x], digest[words.y], digest[words.z], digest[words.w]) << (bits % 32u);
        let is_alive = any((shifted >= vec4(0x80000000u)) & (bits < vec4(256u)));
        texel |= select(vec4u(), vec4(u32(is_alive) << u32(index % 32)), vec4(0, 1, 2, 3) == vec4(index / 32));
    }
    return texel;
}

fn work(invocation: u32) {
    let slot = invocation / PLACE_TILES;
    let row = i32(invocation % PLACE_TILES);
    if state_of(slot) != STARTING {
        return;
    }
    var digest: Digest;
    if row == FIRST_TILE || row == FIRST_TILE + 1 {
        digest = digest_of(slots[slot].soup);
    }
    for (var tile = vec2(0, row); tile.x < i32(PLACE_TILES); tile.x++) {
        let distance = distance_from_centre(tile * TILE);
        let was_used = atomicExchange(&slots[slot].listed_at[tile_number(tile)], 0u) != 0u;
        let holds_soup = all((tile == vec2(FIRST_TILE)) | (tile == vec2(FIRST_TILE + 1)));
        for (var half = 0; half < 2 && (was_used || holds_soup); half++) {
            var texel = vec4u();
            if holds_soup {
                texel = soup_texel(digest, (tile - FIRST_TILE) * TILE + vec2(0, 8 * half));
            }
            textureStore(first_texture, texel_of(slot, tile) + vec2(0, half), texel);
            textureStore(second_texture, texel_of(slot, tile) + vec2(0, half), texel);
        }
        if distance <= 2 * TILE {
            activate(slot, tile, 0u, 0u);
        }
    }
}
