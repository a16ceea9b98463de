//! Vectors of 64-bit words, and the choice between them at run time. All the crate's SIMD is here.
//!
//! The vector types are private, and only [`InstructionSet::run`] hands one to other code, after checking
//! that the processor has its instructions. That is what makes their `unsafe` blocks sound.
#![allow(unsafe_code)]

use super::circuit::Bits;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// For each of four words, which of four others it comes from, and by how many bits, below 64, it is shifted.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    pub origins: [u64; 4],
    pub up: [u64; 4],
    pub down: [u64; 4],
}

/// Lanes of 64 bits, which are read and written through [`bytemuck`].
pub(crate) trait Vector: Bits + bytemuck::Pod {
    const LANES: usize = size_of::<Self>() / 8;

    /// Each lane by one bit, on its own.
    fn shifted_up(self) -> Self;
    fn shifted_down(self) -> Self;

    /// The top bit of each byte, the first byte's lowest.
    #[inline(always)]
    fn top_bits(bytes: [u8; 64]) -> u64 {
        // The product moves them from eight bytes into the top one.
        let gather =
            |eight: &[u8; 8]| (u64::from_le_bytes(*eight) >> 7 & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bytes.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
    }

    /// For each bit of a word, from the lowest, how many are set up to and with it.
    #[inline(always)]
    fn running_counts(word: u64) -> [u8; 64] {
        let (mut counts, mut before) = ([[0; 8]; 8], 0);
        for (counts, byte) in counts.iter_mut().zip(word.to_le_bytes()) {
            // A byte for each bit, and then the product adds each to all that follow it.
            let bits = (((u64::from(byte) * EACH_BYTE) & 0x8040_2010_0804_0201) + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
            *counts = (bits + before).wrapping_mul(EACH_BYTE).to_le_bytes();
            before += u64::from(byte.count_ones());
        }
        bytemuck::cast(counts)
    }

    /// `onto`, with the bits of `words` after a shuffle.
    ///
    /// Left to the compiler, a loop of this or of `masked` becomes AVX-512's slow gathers and scatters.
    #[inline(always)]
    fn or_shuffled(onto: [u64; 4], words: &[u64; 4], shuffle: Shuffle) -> [u64; 4] {
        let Shuffle { origins, up, down } = shuffle;
        std::array::from_fn(|word| onto[word] | words[origins[word] as usize % 4] << up[word] >> down[word])
    }

    #[inline(always)]
    fn masked(words: &[u64; 4], mask: [u64; 4]) -> [u64; 4] {
        std::array::from_fn(|word| words[word] & mask[word])
    }

    /// From four words of each lane in turn, to a vector for each of the four.
    #[inline(always)]
    fn by_word(by_lane: [Self; 4]) -> [Self; 4] {
        rearranged(by_lane, |index| index % Self::LANES * 4 + index / Self::LANES)
    }

    /// The way back.
    #[inline(always)]
    fn by_lane(by_word: [Self; 4]) -> [Self; 4] {
        rearranged(by_word, |index| index % 4 * Self::LANES + index / 4)
    }
}

#[inline(always)]
fn rearranged<V: Vector>(vectors: [V; 4], source_of: impl Fn(usize) -> usize) -> [V; 4] {
    let (source, mut result) = (bytemuck::cast_slice::<V, u64>(&vectors), vectors);
    for (index, word) in bytemuck::cast_slice_mut(&mut result).iter_mut().enumerate() {
        *word = source[source_of(index)];
    }
    result
}

/// Work to compile once for each instruction set. `run`, and all that it calls, must be `#[inline(always)]`.
pub(crate) trait SimdJob {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

impl Vector for u64 {
    #[inline(always)]
    fn shifted_up(self) -> Self {
        self << 1
    }

    #[inline(always)]
    fn shifted_down(self) -> Self {
        self >> 1
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector {
    ($name:ident($inner:ty), $words:literal, $and:ident, $or:ident, $xor:ident, $left:ident, $right:ident
        $(, with_avx2: [$top_bits:ident, $running_counts:ident, $or_shuffled:ident])? $(, transposed: [$by_word:ident, $by_lane:ident])?) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(super) struct $name($inner);

        vector!(@operator $name, BitAnd, bitand, $and);
        vector!(@operator $name, BitOr, bitor, $or);
        vector!(@operator $name, BitXor, bitxor, $xor);

        impl std::ops::Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ bytemuck::cast([u64::MAX; $words])
            }
        }

        impl Vector for $name {
            #[inline(always)]
            fn shifted_up(self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $left::<1>(self.0) })
            }

            #[inline(always)]
            fn shifted_down(self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $right::<1>(self.0) })
            }

            $(
                #[inline(always)]
                fn top_bits(bytes: [u8; 64]) -> u64 {
                    $top_bits(bytes)
                }

                #[inline(always)]
                fn running_counts(word: u64) -> [u8; 64] {
                    $running_counts(word)
                }

                #[inline(always)]
                fn or_shuffled(onto: [u64; 4], words: &[u64; 4], shuffle: Shuffle) -> [u64; 4] {
                    $or_shuffled(onto, words, shuffle)
                }

                #[inline(always)]
                fn masked(words: &[u64; 4], mask: [u64; 4]) -> [u64; 4] {
                    bytemuck::cast(bytemuck::cast::<_, Avx2>(*words) & bytemuck::cast(mask))
                }
            )?

            $(
                #[inline(always)]
                fn by_word(by_lane: [Self; 4]) -> [Self; 4] {
                    $by_word(by_lane)
                }

                #[inline(always)]
                fn by_lane(by_word: [Self; 4]) -> [Self; 4] {
                    $by_lane(by_word)
                }
            )?
        }
    };
    (@operator $name:ident, $trait:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$trait for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the head of this file.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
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

    #[inline(always)]
    fn transposed([Avx2(a), Avx2(b), Avx2(c), Avx2(d)]: [Avx2; 4]) -> [Avx2; 4] {
        const LOW_HALVES: i32 = 0x20;
        const HIGH_HALVES: i32 = 0x31;
        // SAFETY: see the head of this file.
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
        bytemuck::cast([paired_halves(ab_low, cd_low), paired_halves(ab_high, cd_high)])
    }

    #[inline(always)]
    fn wide_by_lane([a, b, c, d]: [Avx512; 4]) -> [Avx512; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (paired_halves(a, b), paired_halves(c, d));
        bytemuck::cast([transposed_across(ab_low, cd_low), transposed_across(ab_high, cd_high)])
    }

    /// Takes the two for one matrix of 4 x 4 words.
    #[inline(always)]
    fn transposed_across(Avx512(a): Avx512, Avx512(b): Avx512) -> [Avx512; 2] {
        let [low, high] = bytemuck::cast([0u64, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
        // SAFETY: see the head of this file.
        unsafe { [Avx512(_mm512_permutex2var_epi64(a, low, b)), Avx512(_mm512_permutex2var_epi64(a, high, b))] }
    }

    /// The low halves of both, and the high halves.
    #[inline(always)]
    fn paired_halves(Avx512(a): Avx512, Avx512(b): Avx512) -> [Avx512; 2] {
        const LOW_HALVES: i32 = 0x44;
        const HIGH_HALVES: i32 = 0xee;
        // SAFETY: see the head of this file.
        unsafe { [Avx512(_mm512_shuffle_i64x2::<LOW_HALVES>(a, b)), Avx512(_mm512_shuffle_i64x2::<HIGH_HALVES>(a, b))] }
    }

    #[inline(always)]
    fn or_shuffled(onto: [u64; 4], words: &[u64; 4], Shuffle { origins, up, down }: Shuffle) -> [u64; 4] {
        use bytemuck::cast;
        let halves = origins.map(|word| [2 * word as u32, 2 * word as u32 + 1]);
        // SAFETY: see the head of this file.
        unsafe {
            let words = _mm256_permutevar8x32_epi32(cast(*words), cast(halves));
            cast(_mm256_or_si256(cast(onto), _mm256_srlv_epi64(_mm256_sllv_epi64(words, cast(up)), cast(down))))
        }
    }

    /// AVX-512 includes AVX2.
    #[inline(always)]
    fn top_bits(bytes: [u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = bytemuck::cast(bytes);
        // SAFETY: see the head of this file.
        bytemuck::cast(unsafe { [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)] })
    }

    #[inline(always)]
    fn ones_in_each_byte(bytes: __m256i) -> __m256i {
        /// Of each number from 0 to 15, for both halves of a vector.
        const ONES: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
        // SAFETY: see the head of this file.
        unsafe {
            let (table, nibble) = (bytemuck::cast(ONES), _mm256_set1_epi8(15));
            let low = _mm256_shuffle_epi8(table, _mm256_and_si256(bytes, nibble));
            _mm256_add_epi8(low, _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), nibble)))
        }
    }

    #[inline(always)]
    fn running_counts(word: u64) -> [u8; 64] {
        const UP_TO_EACH_BIT: [u64; 4] = [0xff7f_3f1f_0f07_0301; 4];
        // The shuffles that repeat each byte eight times.
        let mut halves: [__m256i; 2] = bytemuck::cast([0, 1, 2, 3, 4, 5, 6, 7].map(|byte: u8| [byte; 8]));
        // SAFETY: see the head of this file.
        unsafe {
            let bytes = _mm256_set1_epi64x(word as i64);
            let in_each_byte = _mm256_extract_epi64::<0>(ones_in_each_byte(bytes)) as u64;
            let before = _mm256_set1_epi64x(in_each_byte.wrapping_mul(EACH_BYTE << 8) as i64);
            for half in &mut halves {
                let up_to = _mm256_and_si256(_mm256_shuffle_epi8(bytes, *half), bytemuck::cast(UP_TO_EACH_BIT));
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
            // SAFETY: see the head of this file.
            Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(x.0, y.0, z.0) })
        }

        #[inline(always)]
        fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
            [Self::gate::<{ X ^ Y ^ Z }>(a, b, c), Self::gate::<{ X & Y | (X | Y) & Z }>(a, b, c)]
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
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::{Bits, Vector};
    use std::arch::aarch64::*;

    vector!(Neon(uint64x2_t), 2, vandq_u64, vorrq_u64, veorq_u64, vshlq_n_u64, vshrq_n_u64);

    impl Bits for Neon {}
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InstructionSet(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl InstructionSet {
    /// The slowest first.
    pub fn available() -> Vec<Self> {
        let mut sets = vec![Set::Scalar];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
            sets.extend(is_x86_feature_detected!("avx2").then_some(Set::Avx2));
            sets.extend(is_x86_feature_detected!("avx512f").then_some(Set::Avx512));
        }
        #[cfg(target_arch = "aarch64")]
        sets.extend(std::arch::is_aarch64_feature_detected!("neon").then_some(Set::Neon));
        sets.into_iter().map(Self).collect()
    }

    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Set::Scalar))
    }

    pub fn lanes(self) -> usize {
        struct CountLanes;
        impl SimdJob for CountLanes {
            type Output = usize;

            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(CountLanes)
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    #[inline]
    pub fn run<K: SimdJob>(self, job: K) -> K::Output {
        match self.0 {
            Set::Scalar => job.run::<u64>(),
            // SAFETY: a `InstructionSet` is only made for features that were detected.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::with_avx2(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::with_avx512(job) },
            #[cfg(target_arch = "aarch64")]
            Set::Neon => job.run::<arm::Neon>(),
        }
    }
}
