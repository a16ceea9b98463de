// Computes a map rule, which depends on where the neighbours are, so that nothing can be summed.
// This is the RULE of `life/sums.wgsl` for such a rule, and it has the same interface as
// `life/rule_counting.wgsl`.
//
// The host (`src/engine/gpu/automaton.rs`) defines the function `next_of`, the rule's own circuit.

// Three neighbouring cells in a row, from west to east.
alias Three = vec3u;

fn first_three(west: u32, middle: u32, east: u32) -> Three {
    return vec3(west, middle, east);
}

fn second_three(west: u32, middle: u32, east: u32) -> Three {
    return vec3(west, middle, east);
}

fn next_of_upper(above: Three, level: Three, below: Three, middle: u32) -> u32 {
    return next_of(above, level, below);
}

fn next_of_lower(above: Three, level: Three, below: Three, middle: u32) -> u32 {
    return next_of(above, level, below);
}
