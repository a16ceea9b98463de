// Takes the place of `life/rule_counting.wgsl` for a rule that looks at where the neighbours are, so nothing can be summed.
//
// The host defines: `next_of`, the rule's own circuit.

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
