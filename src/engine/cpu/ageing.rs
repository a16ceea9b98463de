//! Computes the dying states of Generations and Larger than Life rules with logic gates, for the
//! CPU engines in `life` and `larger`. A dying cell's *age* is its state less one, and other cells
//! have age 0. Ages are bit-sliced counters: each bit of the age has a plane of its own.

use super::circuit::Bits;

/// Advances the ages of `N` words of cells by a generation, and returns the cells that are alive.
///
/// `lives` is what the rule would make of `was_alive` if it had no dying states. The `age` callback
/// reads one bit of the old ages from `planes`, and `write` stores one bit of the new ages. A cell
/// at `last_age` becomes dead.
#[inline(always)]
pub(super) fn age<B: Bits, P: ?Sized, const N: usize>(
    [was_alive, lives]: [[B; N]; 2],
    last_age: u8,
    planes: &mut P,
    age: impl Fn(&P, usize) -> [B; N],
    write: impl Fn(&mut P, usize, [B; N]),
) -> [B; N] {
    let bits = crate::board::planes_for_age(last_age);
    let none = was_alive[0] & !was_alive[0];
    let (mut dying, mut not_last) = ([none; N], [none; N]);
    for bit in 0..bits {
        let (age, of_last) = (
            age(planes, bit),
            if last_age >> bit & 1 == 1 {
                !none
            } else {
                none
            },
        );
        for word in 0..N {
            dying[word] = dying[word] | age[word];
            not_last[word] = not_last[word] | age[word] ^ of_last;
        }
    }
    let (mut carry, mut alive) = (dying, lives);
    for word in 0..N {
        carry[word] = dying[word] | was_alive[word] & !lives[word];
        alive[word] = lives[word] & !dying[word];
    }
    for bit in 0..bits {
        let mut age = age(planes, bit);
        for word in 0..N {
            (age[word], carry[word]) = (
                (age[word] ^ carry[word]) & not_last[word],
                age[word] & carry[word],
            );
        }
        write(planes, bit, age);
    }
    alive
}
