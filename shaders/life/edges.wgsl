// What lies beyond the ends of a row.
//
// The host defines: WRAP.

#import shared/segment

// Whether the board ends inside a segment.
const HAS_SEAM = WIDTH % (128u * SPAN) != 0u;

// `word` moved up by any number of bits, down if that is negative.
fn moved(word: u32, by: i32) -> u32 {
    let distance = u32(abs(by)) & 31u;
    return select(0u, select(word >> distance, word << distance, by >= 0), abs(by) < 32);
}

// A texel's cells moved east by `cells + 4 * groups`. `cells` is a constant from 0 to 3.
fn moved_east(texel: vec4u, cells: u32, groups: i32) -> vec4u {
    var result: vec4u;
    #for word in 4
    result[word] = moved(texel[(word + 4u - cells) % 4u], groups + i32(word < cells));
    #end
    return result;
}

// On a torus, the row's first 16 cells or more. A narrower board goes round more than once.
fn head_of_row(y: u32) -> vec4u {
    var head = load(0u, y);
    #for doubling in 4
    if WIDTH < (16u >> doubling) {
        head |= moved_east(head, (WIDTH << doubling) % 4u, i32((WIDTH << doubling) / 4u));
    }
    #end
    return head;
}

// The same for its last cells, which end where the texel does.
fn tail_of_row(y: u32) -> vec4u {
    const SPARE = STRIDE * 128u - WIDTH;
    var tail = moved_east(load(STRIDE - 1u, y), SPARE % 4u, i32(SPARE / 4u));
    if STRIDE > 1u && SPARE > 112u {
        tail |= moved_east(load(max(STRIDE, 2u) - 2u, y), SPARE % 4u, i32(SPARE / 4u) - 32);
    }
    #for doubling in 4
    if WIDTH < (16u >> doubling) {
        const LAP = 128u - ((WIDTH % 16u) << doubling);
        tail |= moved_east(tail, LAP % 4u, i32(LAP / 4u) - 32);
    }
    #end
    return tail;
}

fn load_part(column: u32, y: u32) -> vec4u {
    if WRAP && !HAS_SEAM {
        return load(column, y);
    }
    return load_or_zero(column, y, 0u);
}
