//! Prepares what the GPU needs to make a search's soups by itself: the hash of the root so far, and the
//! bits of a digest that each cell comes from.

use crate::Result;
use crate::board::bits::set_bits;
use crate::board::named_soup;
use crate::search::Search;

/// The width and the height of the largest soup.
const SIDE: usize = 32;
const DIGEST_BITS: u32 = 256;
/// The first state of SHA-256 consists of the fractions of the square roots of these.
const FIRST_PRIMES: [f64; 8] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0];

/// This must match `Naming` in `shaders/search/start.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Naming {
    state: [u32; 8],
    last_block: [u32; 16],
    root_bytes: u32,
    padding: [u32; 3],
    bits_of_cells: [[[u32; 4]; SIDE]; SIDE],
}

impl Naming {
    pub fn new(search: &Search) -> Result<Self> {
        let (blocks, rest) = search.root.as_bytes().as_chunks();
        let mut state = FIRST_PRIMES.map(|prime| (prime.sqrt().fract() * 2f64.powi(32)) as u32);
        sha2::block_api::compress256(&mut state, blocks);
        let mut last_block = [[0; 4]; 16];
        last_block.as_flattened_mut()[..rest.len()].copy_from_slice(rest);

        let mut bits_of_cells = [[[DIGEST_BITS; 4]; SIDE]; SIDE];
        for bit in 0..DIGEST_BITS {
            let mut digest = [0; 32];
            digest[bit as usize / 8] = 0x80 >> (bit % 8);
            let soup = named_soup::from_digest(&search.soup_name(0), digest, search.symmetry)?;
            for (row, &cells) in bits_of_cells.iter_mut().zip(soup.alive().words()) {
                for x in set_bits(cells) {
                    // A cell has at most one bit from each quarter of the soup.
                    row[x as usize].rotate_right(1);
                    row[x as usize][0] = bit;
                }
            }
        }
        Ok(Self {
            state,
            last_block: last_block.map(u32::from_be_bytes),
            root_bytes: search.root.len() as u32,
            padding: [0; 3],
            bits_of_cells,
        })
    }
}
