// A Life-like rule as logic gates, 32 cells to an operation. A sum is a vector of its bits, the lowest first.
//
// The host defines: IS_CONWAY and POLYNOMIAL (two bits a term; see `LifeRule::polynomial`).

// Put so that two sums which share `a` and `b` share work.
fn add_cells(a: u32, b: u32, c: u32) -> vec2u {
    let differ = a ^ b;
    return vec2(differ ^ c, (differ & c) | (~differ & a));
}

// The sum of two rows' sums. It serves the row above them and the row below.
fn add_rows(a: vec2u, b: vec2u) -> vec3u {
    if IS_CONWAY {
        // Whether it is odd; and of its half, rounded up, whether that is odd and whether it is 1 or 2.
        let any_ones = a.x | b.x;
        return vec3(a.x ^ b.x, a.y ^ b.y ^ any_ones, (a.y ^ b.y) | (b.y ^ any_ones));
    }
    return vec3(a.x ^ b.x, add_cells(a.y, b.y, a.x & b.x));
}

fn term(index: u32, middle: u32) -> u32 {
    let coefficient = POLYNOMIAL >> (2u * index);
    return select(0u, ~middle, (coefficient & 1u) != 0u) | select(0u, middle, (coefficient & 2u) != 0u);
}

fn term_pair(index: u32, ones: u32, middle: u32) -> u32 {
    return term(index, middle) ^ (ones & term(index + 1u, middle));
}

// The next state of `middle`, whose 3 x 3 square totals `pair + row`.
fn next_cells(pair: vec3u, row: vec2u, middle: u32) -> u32 {
    let ones = pair.x ^ row.x;
    if IS_CONWAY {
        // Half the total, rounded up, is 2; and the total is odd or the middle alive.
        let rounds_up = row.x & ~pair.x;
        return (ones | middle) & ~(pair.y ^ rounds_up ^ row.y) & (pair.z ^ (rounds_up & row.y));
    }
    let twos = add_cells(pair.y, row.y, pair.x & row.x);
    let low = term_pair(0u, ones, middle) ^ (twos.x & term_pair(2u, ones, middle));
    let high = term_pair(4u, ones, middle) ^ (twos.x & term_pair(6u, ones, middle));
    return low ^ ((pair.z ^ twos.y) & high) ^ (pair.z & twos.y & term_pair(8u, ones, middle));
}
