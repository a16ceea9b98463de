// Lets the lanes of the register-tile kernel (`life/tile.wgsl`) exchange sums by subgroup shuffles.
//
// This file is a KERNEL of `life/step.wgsl`. The host (`src/engine/gpu/automaton.rs`) defines
// LANES, which must divide the size of a subgroup.

#import life/tile

// Offers the sums of this lane's first and last rows, and returns those of the neighbouring lanes.
fn exchange(local: u32, first: Sums, last: Sums) -> NeighbourSums {
    var neighbours: NeighbourSums;
    #for word in WORDS
    neighbours.above[word] = subgroupShuffleUp(last[word], 1u);
    neighbours.below[word] = subgroupShuffleDown(first[word], 1u);
    #end
    return neighbours;
}

// Makes the host reject the submission unless a subgroup's lanes are in the order of their
// invocations, which no standard promises.
fn check_lane_order(invocation: u32) {
    if subgroupShuffleUp(invocation, 1u) + 1u != invocation && invocation % LANES > 0u {
        fail_completion_check();
    }
}
