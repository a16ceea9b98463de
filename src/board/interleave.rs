//! Converts rows of cells to and from the *interleaved* layout, in which the Life kernels of the
//! CPU and the GPU keep them. The engines convert whenever cells go to or come from a `Board`.
//!
//! A kernel steps a whole word of cells at once, so it needs words that hold each cell's west and
//! east neighbours at that cell's own bit. In the plain layout of a `Board`, neighbours are
//! adjacent bits. Each word then needs two shifts, and each shift needs a bit from the next word.
//!
//! The interleaved layout deals the cells out to four words in turn: cell 4`i` + `k` goes to bit
//! `i` of word `k`. The numbers in this drawing are the columns of the cells.
//!
//! ```text
//!                    plain                        interleaved
//!           bit 0    1    2  ...   63      bit 0    1    2  ...   63
//!  word 0       0    1    2  ...   63          0    4    8  ...  252
//!  word 1      64   65   66  ...  127          1    5    9  ...  253
//!  word 2     128  129  130  ...  191          2    6   10  ...  254
//!  word 3     192  193  194  ...  255          3    7   11  ...  255
//! ```
//!
//! The neighbours of cell 5 are cells 4 and 6, which are the same bit of the words before and after
//! its own. Only the outer two words need a shift, so four words take two shifts and not eight:
//!
//! ```text
//!            west neighbours   east neighbours
//!  word 0    word 3 << 1       word 1
//!  word 1    word 0            word 2
//!  word 2    word 1            word 3
//!  word 3    word 2            word 0 >> 1
//! ```
//!
//! The CPU interleaves 256 cells in four 64-bit words, as drawn. The GPU interleaves 128 cells in
//! the four 32-bit words of a texel.

/// Permutes the bits of a word. Each bit moves to the position whose 6-bit index is its own with
/// bits `LOW` and `HIGH` exchanged.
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

/// Interleaves 64 cells within one word: cell 4`i` + `k` goes to bit `i` of the word's 16-bit
/// quarter `k`.
#[inline(always)]
fn to_quarters(cells: u64) -> u64 {
    let word = swap_position_bits::<2, 4>(swap_position_bits::<0, 2>(cells));
    swap_position_bits::<3, 5>(swap_position_bits::<1, 3>(word))
}

/// Undoes [`to_quarters`].
#[inline(always)]
fn from_quarters(quarters: u64) -> u64 {
    let word = swap_position_bits::<1, 3>(swap_position_bits::<3, 5>(quarters));
    swap_position_bits::<0, 2>(swap_position_bits::<2, 4>(word))
}

/// Transposes a 4 x 4 matrix of quarters: word `k` of the result holds quarter `k` of each word.
#[inline(always)]
fn transpose_quarters([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    let exchange = |low: u64, high: u64, distance: u32, mask: u64| {
        let differing = (low >> distance ^ high) & mask;
        (low ^ differing << distance, high ^ differing)
    };
    let ((a, b), (c, d)) = (
        exchange(a, b, 16, 0x0000_ffff_0000_ffff),
        exchange(c, d, 16, 0x0000_ffff_0000_ffff),
    );
    let ((a, c), (b, d)) = (
        exchange(a, c, 32, 0xffff_ffff),
        exchange(b, d, 32, 0xffff_ffff),
    );
    [a, b, c, d]
}

/// Converts 256 consecutive cells of a row from the plain layout to the interleaved one.
#[inline(always)]
pub(crate) fn interleave([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    transpose_quarters([
        to_quarters(a),
        to_quarters(b),
        to_quarters(c),
        to_quarters(d),
    ])
}

/// Undoes [`interleave`].
#[inline(always)]
pub(crate) fn deinterleave(words: [u64; 4]) -> [u64; 4] {
    let [a, b, c, d] = transpose_quarters(words);
    [
        from_quarters(a),
        from_quarters(b),
        from_quarters(c),
        from_quarters(d),
    ]
}

/// Interleaves 128 consecutive cells into the four 32-bit words of a GPU texel.
#[inline]
pub(crate) fn interleave_texel([first, second]: [u64; 2]) -> [u64; 2] {
    let [a, b]: [[u16; 4]; 2] = bytemuck::cast([to_quarters(first), to_quarters(second)]);
    bytemuck::cast([a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]])
}

/// Undoes [`interleave_texel`].
#[inline]
pub(crate) fn deinterleave_texel(texel: [u64; 2]) -> [u64; 2] {
    let [a, b, c, d]: [[u16; 2]; 4] = bytemuck::cast(texel);
    bytemuck::cast::<_, [u64; 2]>([a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]])
        .map(from_quarters)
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
