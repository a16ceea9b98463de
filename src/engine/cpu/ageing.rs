//! Dying states as logic gates. An age is a counter with a word for each of its bits.

use super::circuit::Bits;

/// Moves `N` words of cells on by a generation.
///
/// `lives` is what a rule without dying states makes of `was_alive`, and the result is what is really alive.
/// `age(bit)` reads the ages, and `write(bit, …)` gets the new ones.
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
        let (age, of_last) = (age(planes, bit), if last_age >> bit & 1 == 1 { !none } else { none });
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
            (age[word], carry[word]) = ((age[word] ^ carry[word]) & not_last[word], age[word] & carry[word]);
        }
        write(planes, bit, age);
    }
    alive
}
