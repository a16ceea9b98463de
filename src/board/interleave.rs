//! The order of cells that the Life kernels use: of four words, word `k` holds the cells at 4`i` + `k`.
//!
//! A cell's neighbours are then the same bit of the words on either side, so that only the first and
//! the last word of the four need a shift.

/// Moves each bit to the position that has bits `LOW` and `HIGH` of its own exchanged.
#[inline(always)]
fn swap_position_bits<const LOW: u32, const HIGH: u32>(word: u64) -> u64 {
    let moving_up = const {
        let (mut mask, mut position) = (0u64, 0);
        while position < 64 {
            mask |= (position >> LOW & !position >> HIGH & 1) << position;
            position += 1;
        }
        mask
    };
    let distance = (1 << HIGH) - (1 << LOW);
    let differing = (word ^ word >> distance) & moving_up;
    word ^ differing ^ differing << distance
}

/// Of 64 cells in a row, the cell at 4`i` + `k` goes to bit `i` of quarter `k`.
#[inline(always)]
fn to_quarters(cells: u64) -> u64 {
    let word = swap_position_bits::<2, 4>(swap_position_bits::<0, 2>(cells));
    swap_position_bits::<3, 5>(swap_position_bits::<1, 3>(word))
}

#[inline(always)]
fn from_quarters(quarters: u64) -> u64 {
    let word = swap_position_bits::<1, 3>(swap_position_bits::<3, 5>(quarters));
    swap_position_bits::<0, 2>(swap_position_bits::<2, 4>(word))
}

/// Word `k` of the result is quarter `k` of each word.
#[inline(always)]
fn transpose_quarters([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    let exchange = |low: u64, high: u64, distance: u32, mask: u64| {
        let differing = (low >> distance ^ high) & mask;
        (low ^ differing << distance, high ^ differing)
    };
    let ((a, b), (c, d)) = (exchange(a, b, 16, 0x0000_ffff_0000_ffff), exchange(c, d, 16, 0x0000_ffff_0000_ffff));
    let ((a, c), (b, d)) = (exchange(a, c, 32, 0xffff_ffff), exchange(b, d, 32, 0xffff_ffff));
    [a, b, c, d]
}

/// 256 cells in a row.
#[inline(always)]
pub(crate) fn interleave([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    transpose_quarters([to_quarters(a), to_quarters(b), to_quarters(c), to_quarters(d)])
}

#[inline(always)]
pub(crate) fn deinterleave(words: [u64; 4]) -> [u64; 4] {
    let [a, b, c, d] = transpose_quarters(words);
    [from_quarters(a), from_quarters(b), from_quarters(c), from_quarters(d)]
}

/// The same for 128 cells and four words of 32 bits, as in a GPU's texel.
#[inline]
pub(crate) fn interleave_texel([first, second]: [u64; 2]) -> [u64; 2] {
    let [a, b]: [[u16; 4]; 2] = bytemuck::cast([to_quarters(first), to_quarters(second)]);
    bytemuck::cast([a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]])
}

#[inline]
pub(crate) fn deinterleave_texel(texel: [u64; 2]) -> [u64; 2] {
    let [a, b, c, d]: [[u16; 2]; 4] = bytemuck::cast(texel);
    bytemuck::cast::<_, [u64; 2]>([a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]).map(from_quarters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_goes_to_its_word_and_bit_and_back() {
        for cell in 0..256 {
            let (mut plain, mut wanted) = ([0; 4], [0; 4]);
            plain[cell / 64] = 1 << (cell % 64);
            wanted[cell % 4] = 1 << (cell / 4);
            assert_eq!((interleave(plain), deinterleave(wanted)), (wanted, plain));
        }
    }
}
