//! Vectors of 64-bit words, and the choice between them at run time. All the crate's SIMD is here.
//!
//! The vector types are private, and only [`InstructionSet::run`] hands one to other code, after checking
//! that the processor has its instructions. That is what makes their `unsafe` blocks sound.
#![allow(unsafe_code)]

use super::circuit::Bits;

/// Lanes of 64 bits, which are read and written through [`bytemuck`].
pub(crate) trait Vector: Bits + bytemuck::Pod {
    const LANES: usize = size_of::<Self>() / 8;

    /// Each lane by one bit, on its own.
    fn shifted_up(self) -> Self;
    fn shifted_down(self) -> Self;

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
        $(, $transposed:ident)?) => {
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
                fn by_word(by_lane: [Self; 4]) -> [Self; 4] {
                    $transposed(by_lane)
                }

                #[inline(always)]
                fn by_lane(by_word: [Self; 4]) -> [Self; 4] {
                    $transposed(by_word)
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
    use super::{Bits, SimdJob, Vector};
    use std::arch::x86_64::*;

    vector!(
        Avx2(__m256i),
        4,
        _mm256_and_si256,
        _mm256_or_si256,
        _mm256_xor_si256,
        _mm256_slli_epi64,
        _mm256_srli_epi64,
        transposed
    );
    vector!(
        Avx512(__m512i),
        8,
        _mm512_and_si512,
        _mm512_or_si512,
        _mm512_xor_si512,
        _mm512_slli_epi64,
        _mm512_srli_epi64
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

    impl Bits for Avx2 {}

    impl Bits for Avx512 {
        #[inline(always)]
        fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
            // The truth tables of "an odd number of three" and "at least two of three".
            const ODD: i32 = 0b1001_0110;
            const MOST: i32 = 0b1110_1000;
            // SAFETY: see the head of this file.
            unsafe {
                [
                    Self(_mm512_ternarylogic_epi64::<ODD>(a.0, b.0, c.0)),
                    Self(_mm512_ternarylogic_epi64::<MOST>(a.0, b.0, c.0)),
                ]
            }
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
