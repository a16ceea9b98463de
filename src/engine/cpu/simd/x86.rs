//! The AVX2 and AVX-512 implementations of the parent module's `Vector`. Other code reaches them
//! only through `InstructionSet::run`, which calls `with_avx2` or `with_avx512` if the processor
//! has those instructions.

use super::{Bits, EACH_BYTE, Shuffle, SimdJob, Vector};
use crate::engine::cpu::circuit::{X, Y, Z};
use std::arch::x86_64::*;

vector!(
    Avx2(__m256i),
    4,
    _mm256_and_si256,
    _mm256_or_si256,
    _mm256_xor_si256,
    _mm256_slli_epi64,
    _mm256_srli_epi64,
    with_avx2: [top_bits, running_counts, or_shuffled],
    transposed: [transposed, transposed]
);
vector!(
    Avx512(__m512i),
    8,
    _mm512_and_si512,
    _mm512_or_si512,
    _mm512_xor_si512,
    _mm512_slli_epi64,
    _mm512_srli_epi64,
    with_avx2: [top_bits, running_counts, or_shuffled],
    transposed: [wide_by_word, wide_by_lane]
);

/// Transposes four vectors as a matrix of 4 x 4 words.
#[inline(always)]
fn transposed([Avx2(a), Avx2(b), Avx2(c), Avx2(d)]: [Avx2; 4]) -> [Avx2; 4] {
    const LOW_HALVES: i32 = 0x20;
    const HIGH_HALVES: i32 = 0x31;
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        let (even_ab, odd_ab) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let (even_cd, odd_cd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        [
            Avx2(_mm256_permute2x128_si256::<LOW_HALVES>(even_ab, even_cd)),
            Avx2(_mm256_permute2x128_si256::<LOW_HALVES>(odd_ab, odd_cd)),
            Avx2(_mm256_permute2x128_si256::<HIGH_HALVES>(even_ab, even_cd)),
            Avx2(_mm256_permute2x128_si256::<HIGH_HALVES>(odd_ab, odd_cd)),
        ]
    }
}

#[inline(always)]
fn wide_by_word([a, b, c, d]: [Avx512; 4]) -> [Avx512; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (transposed_across(a, b), transposed_across(c, d));
    bytemuck::cast([
        paired_halves(ab_low, cd_low),
        paired_halves(ab_high, cd_high),
    ])
}

#[inline(always)]
fn wide_by_lane([a, b, c, d]: [Avx512; 4]) -> [Avx512; 4] {
    let ([ab_low, ab_high], [cd_low, cd_high]) = (paired_halves(a, b), paired_halves(c, d));
    bytemuck::cast([
        transposed_across(ab_low, cd_low),
        transposed_across(ab_high, cd_high),
    ])
}

/// Transposes two vectors as one matrix of 4 x 4 words.
#[inline(always)]
fn transposed_across(Avx512(a): Avx512, Avx512(b): Avx512) -> [Avx512; 2] {
    let [low, high] = bytemuck::cast([0u64, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        [
            Avx512(_mm512_permutex2var_epi64(a, low, b)),
            Avx512(_mm512_permutex2var_epi64(a, high, b)),
        ]
    }
}

/// Returns a vector of the low halves of both arguments, and a vector of their high halves.
#[inline(always)]
fn paired_halves(Avx512(a): Avx512, Avx512(b): Avx512) -> [Avx512; 2] {
    const LOW_HALVES: i32 = 0x44;
    const HIGH_HALVES: i32 = 0xee;
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        [
            Avx512(_mm512_shuffle_i64x2::<LOW_HALVES>(a, b)),
            Avx512(_mm512_shuffle_i64x2::<HIGH_HALVES>(a, b)),
        ]
    }
}

#[inline(always)]
fn or_shuffled(
    onto: [u64; 4],
    words: &[u64; 4],
    Shuffle { origins, up, down }: Shuffle,
) -> [u64; 4] {
    use bytemuck::cast;
    let halves = origins.map(|word| [2 * word as u32, 2 * word as u32 + 1]);
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        let words = _mm256_permutevar8x32_epi32(cast(*words), cast(halves));
        cast(_mm256_or_si256(
            cast(onto),
            _mm256_srlv_epi64(_mm256_sllv_epi64(words, cast(up)), cast(down)),
        ))
    }
}

/// Packs the top bit of each byte into a word. Both vector types use this AVX2 code, because
/// AVX-512 includes AVX2.
#[inline(always)]
fn top_bits(bytes: [u8; 64]) -> u64 {
    let [low, high]: [__m256i; 2] = bytemuck::cast(bytes);
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    bytemuck::cast(unsafe { [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)] })
}

#[inline(always)]
fn ones_in_each_byte(bytes: __m256i) -> __m256i {
    /// The number of set bits in each number from 0 to 15, repeated for both halves of a vector.
    const ONES: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        let (table, nibble) = (bytemuck::cast(ONES), _mm256_set1_epi8(15));
        let low = _mm256_shuffle_epi8(table, _mm256_and_si256(bytes, nibble));
        _mm256_add_epi8(
            low,
            _mm256_shuffle_epi8(
                table,
                _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), nibble),
            ),
        )
    }
}

#[inline(always)]
fn running_counts(word: u64) -> [u8; 64] {
    const UP_TO_EACH_BIT: [u64; 4] = [0xff7f_3f1f_0f07_0301; 4];
    // These start as the shuffle indices that repeat each byte of the word eight times.
    let mut halves: [__m256i; 2] =
        bytemuck::cast([0, 1, 2, 3, 4, 5, 6, 7].map(|byte: u8| [byte; 8]));
    // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
    unsafe {
        let bytes = _mm256_set1_epi64x(word as i64);
        let in_each_byte = _mm256_extract_epi64::<0>(ones_in_each_byte(bytes)) as u64;
        let before = _mm256_set1_epi64x(in_each_byte.wrapping_mul(EACH_BYTE << 8) as i64);
        for half in &mut halves {
            let up_to = _mm256_and_si256(
                _mm256_shuffle_epi8(bytes, *half),
                bytemuck::cast(UP_TO_EACH_BIT),
            );
            *half = _mm256_add_epi8(ones_in_each_byte(up_to), _mm256_shuffle_epi8(before, *half));
        }
    }
    bytemuck::cast(halves)
}

impl Bits for Avx2 {}

impl Bits for Avx512 {
    const HAS_GATES_OF_THREE: bool = true;

    #[inline(always)]
    fn gate<const TABLE: i32>(x: Self, y: Self, z: Self) -> Self {
        // SAFETY: this is only reached through `InstructionSet::run`, after feature detection.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(x.0, y.0, z.0) })
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [
            Self::gate::<{ X ^ Y ^ Z }>(a, b, c),
            Self::gate::<{ X & Y | (X | Y) & Z }>(a, b, c),
        ]
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn with_avx2<K: SimdJob>(job: K) -> K::Output {
    job.run::<Avx2>()
}

#[target_feature(enable = "avx512f,bmi1,bmi2,popcnt")]
pub(super) fn with_avx512<K: SimdJob>(job: K) -> K::Output {
    job.run::<Avx512>()
}
