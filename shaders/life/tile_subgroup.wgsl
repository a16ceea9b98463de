// Lets the lanes of the register-tile kernel exchange sums by subgroup operations. LANES must divide the
// size of a subgroup.

#import life/tile

fn exchange(local: u32, first: Sums, last: Sums) -> NeighbourSums {
    var neighbours: NeighbourSums;
    #for word in WORDS
    neighbours.above[word] = subgroupShuffleUp(last[word], 1u);
    neighbours.below[word] = subgroupShuffleDown(first[word], 1u);
    #end
    return neighbours;
}

// No standard promises that a subgroup's lanes are in the order of their invocations.
fn check_lane_order(invocation: u32) {
    if subgroupShuffleUp(invocation, 1u) + 1u != invocation && invocation % LANES > 0u {
        fail_completion_check();
    }
}
