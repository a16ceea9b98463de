// Implements the compression function of SHA-256, as FIPS 180-4 defines it, for `search/start.wgsl`.

alias Digest = array<u32, 8>;

// These are the first 32 bits after the point of the cube roots of the first 64 primes.
const ROUND_CONSTANTS = array(
    0x428a2f98u, 0x71374491u, 0xb5c0fbcfu, 0xe9b5dba5u, 0x3956c25bu, 0x59f111f1u, 0x923f82a4u, 0xab1c5ed5u,
    0xd807aa98u, 0x12835b01u, 0x243185beu, 0x550c7dc3u, 0x72be5d74u, 0x80deb1feu, 0x9bdc06a7u, 0xc19bf174u,
    0xe49b69c1u, 0xefbe4786u, 0x0fc19dc6u, 0x240ca1ccu, 0x2de92c6fu, 0x4a7484aau, 0x5cb0a9dcu, 0x76f988dau,
    0x983e5152u, 0xa831c66du, 0xb00327c8u, 0xbf597fc7u, 0xc6e00bf3u, 0xd5a79147u, 0x06ca6351u, 0x14292967u,
    0x27b70a85u, 0x2e1b2138u, 0x4d2c6dfcu, 0x53380d13u, 0x650a7354u, 0x766a0abbu, 0x81c2c92eu, 0x92722c85u,
    0xa2bfe8a1u, 0xa81a664bu, 0xc24b8b70u, 0xc76c51a3u, 0xd192e819u, 0xd6990624u, 0xf40e3585u, 0x106aa070u,
    0x19a4c116u, 0x1e376c08u, 0x2748774cu, 0x34b0bcb5u, 0x391c0cb3u, 0x4ed8aa4au, 0x5b9cca4fu, 0x682e6ff3u,
    0x748f82eeu, 0x78a5636fu, 0x84c87814u, 0x8cc70208u, 0x90befffau, 0xa4506cebu, 0xbef9a3f7u, 0xc67178f2u,
);

fn rotated(word: u32, bits: u32) -> u32 {
    return (word >> bits) | (word << (32u - bits));
}

// Returns the state after one more block of 16 big-endian words.
fn compress(state: Digest, block: array<u32, 16>) -> Digest {
    // This holds the last 16 words of the message schedule, each at its number modulo 16.
    var words = block;
    var front = vec4(state[0], state[1], state[2], state[3]);
    var back = vec4(state[4], state[5], state[6], state[7]);
    for (var index = 0u; index < 64u; index++) {
        if index >= 16u {
            let early = words[(index - 15u) % 16u];
            let late = words[(index - 2u) % 16u];
            words[index % 16u] += words[(index - 7u) % 16u]
                + (rotated(early, 7u) ^ rotated(early, 18u) ^ (early >> 3u))
                + (rotated(late, 17u) ^ rotated(late, 19u) ^ (late >> 10u));
        }
        let choice = (back.x & back.y) ^ (~back.x & back.z);
        let majority = (front.x & front.y) ^ (front.x & front.z) ^ (front.y & front.z);
        let first = back.w + choice + ROUND_CONSTANTS[index] + words[index % 16u]
            + (rotated(back.x, 6u) ^ rotated(back.x, 11u) ^ rotated(back.x, 25u));
        let second = majority + (rotated(front.x, 2u) ^ rotated(front.x, 13u) ^ rotated(front.x, 22u));
        back = vec4(front.w + first, back.xyz);
        front = vec4(first + second, front.xyz);
    }
    var next = state;
    #for word in 4
    next[word] += front[word];
    next[4u + word] += back[word];
    #end
    return next;
}
