//! Vectors of 64-bit words, and the choice between them at run time. All the crate's SIMD is here.
//! A caller writes its work as a `SimdJob`, which is generic over the `Vector` type.
//!
//! The vector types are private, and only [`InstructionSet::run`] hands one to other code, after
//! checking that the processor has its instructions. That is what makes their `unsafe` blocks
//! sound.
#![allow(unsafe_code)]

use super::circuit::Bits;

/// A word with a 1 in every byte.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A rearrangement of four words. Output word `k` is input word `origins[k]`, shifted left by
/// `up[k]` bits and then right by `down[k]` bits. Both shifts are below 64.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle {
    pub origins: [u64; 4],
    pub up: [u64; 4],
    pub down: [u64; 4],
}

/// A SIMD vector with lanes of 64 bits, which are read and written through [`bytemuck`].
pub(crate) trait Vector: Bits + bytemuck::Pod {
    const LANES: usize = size_of::<Self>() / 8;

    /// Shifts each lane left by one bit, with no carry between lanes.
    fn shifted_up(self) -> Self;
    /// Shifts each lane right by one bit, with no carry between lanes.
    fn shifted_down(self) -> Self;

    /// Returns `bits` in each lane that has any bit of `mask`, and 0 in the others.
    #[inline(always)]
    fn where_any(mut self, mask: u64, bits: u64) -> Self {
        for lane in bytemuck::cast_slice_mut::<Self, u64>(std::slice::from_mut(&mut self)) {
            *lane = if *lane & mask != 0 { bits } else { 0 };
        }
        self
    }

    /// Packs the top bit of each byte into a word, with the first byte's in the lowest bit.
    #[inline(always)]
    fn top_bits(bytes: [u8; 64]) -> u64 {
        // The multiplication moves the bits from eight bytes into the top byte.
        let gather = |eight: &[u8; 8]| {
            (u64::from_le_bytes(*eight) >> 7 & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        bytes
            .as_chunks()
            .0
            .iter()
            .rev()
            .fold(0, |word, eight| word << 8 | gather(eight))
    }

    /// Returns the inclusive prefix sums of a word's bits, from the lowest bit.
    #[inline(always)]
    fn running_counts(word: u64) -> [u8; 64] {
        let (mut counts, mut before) = ([[0; 8]; 8], 0);
        for (counts, byte) in counts.iter_mut().zip(word.to_le_bytes()) {
            // Each bit is spread to a byte of its own, and then the multiplication adds each byte
            // to all that follow it.
            let bits = (((u64::from(byte) * EACH_BYTE) & 0x8040_2010_0804_0201) + 0x7f * EACH_BYTE)
                >> 7
                & EACH_BYTE;
            *counts = (bits + before).wrapping_mul(EACH_BYTE).to_le_bytes();
            before += u64::from(byte.count_ones());
        }
        bytemuck::cast(counts)
    }

    /// Returns the bitwise or of `onto` and the shuffled `words`.
    ///
    /// This and `masked` are written with intrinsics on x86, because the compiler would turn a loop
    /// of either into AVX-512's slow gathers and scatters.
    #[inline(always)]
    fn or_shuffled(onto: [u64; 4], words: &[u64; 4], shuffle: Shuffle) -> [u64; 4] {
        let Shuffle { origins, up, down } = shuffle;
        std::array::from_fn(|word| {
            onto[word] | words[origins[word] as usize % 4] << up[word] >> down[word]
        })
    }

    /// Returns the bitwise and of `words` and `mask`.
    #[inline(always)]
    fn masked(words: &[u64; 4], mask: [u64; 4]) -> [u64; 4] {
        std::array::from_fn(|word| words[word] & mask[word])
    }

    /// Transposes from the *by lane* order, where each lane's four words are together in memory, to
    /// the *by word* order, where vector `k` holds word `k` of every lane.
    #[inline(always)]
    fn by_word(by_lane: [Self; 4]) -> [Self; 4] {
        rearranged(by_lane, |index| {
            index % Self::LANES * 4 + index / Self::LANES
        })
    }

    /// Transposes back to the order in which each lane's four words are together in memory.
    #[inline(always)]
    fn by_lane(by_word: [Self; 4]) -> [Self; 4] {
        rearranged(by_word, |index| index % 4 * Self::LANES + index / 4)
    }
}

/// Permutes the words of four vectors, so that word `i` comes from word `source_of(i)`.
#[inline(always)]
fn rearranged<V: Vector>(vectors: [V; 4], source_of: impl Fn(usize) -> usize) -> [V; 4] {
    let (source, mut result) = (bytemuck::cast_slice::<V, u64>(&vectors), vectors);
    for (index, word) in bytemuck::cast_slice_mut(&mut result).iter_mut().enumerate() {
        *word = source[source_of(index)];
    }
    result
}

/// Work that is compiled once for each instruction set. `run`, and all that it calls, must be
/// `#[inline(always)]`, so that it is compiled with that set's features enabled.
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

/// Defines a vector type from its intrinsics. The optional lists name functions that replace the
/// portable defaults of `Vector`.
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
                // SAFETY: this type is only used where its instructions were detected.
                Self(unsafe { $left::<1>(self.0) })
            }

            #[inline(always)]
            fn shifted_down(self) -> Self {
                // SAFETY: this type is only used where its instructions were detected.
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
                // SAFETY: this type is only used where its instructions were detected.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::{Bits, Vector};
    use std::arch::aarch64::*;

    vector!(
        Neon(uint64x2_t),
        2,
        vandq_u64,
        vorrq_u64,
        veorq_u64,
        vshlq_n_u64,
        vshrq_n_u64
    );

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
    /// Returns the instruction sets that this processor has, the slowest first.
    pub fn available() -> Vec<Self> {
        let mut sets = vec![Set::Scalar];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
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

    /// Returns the number of 64-bit lanes in a vector.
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

    /// Runs `job` with this instruction set's vector type.
    #[inline]
    pub fn run<K: SimdJob>(self, job: K) -> K::Output {
        match self.0 {
            Set::Scalar => job.run::<u64>(),
            // SAFETY: an `InstructionSet` is only made for features that were detected.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::with_avx2(job) },
            // SAFETY: an `InstructionSet` is only made for features that were detected.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::with_avx512(job) },
            #[cfg(target_arch = "aarch64")]
            Set::Neon => job.run::<arm::Neon>(),
        }
    }
}
