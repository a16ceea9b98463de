// Lets the lanes of the register-tile kernel (`life/tile.wgsl`) exchange sums through workgroup
// memory, which every adapter has.
//
// This file is a KERNEL of `life/step.wgsl`. The host (`src/engine/gpu/automaton.rs`) defines
// LANES, which must divide WORKGROUP.

#import life/tile

var<workgroup> first_sums: array<array<Three, WORKGROUP>, WORDS>;
var<workgroup> last_sums: array<array<Three, WORKGROUP>, WORDS>;

// Offers the sums of this lane's first and last rows, and returns those of the neighbouring lanes.
fn exchange(local: u32, first: Sums, last: Sums) -> NeighbourSums {
    #for word in WORDS
    first_sums[word][local] = first[word];
    last_sums[word][local] = last[word];
    #end
    workgroupBarrier();
    var neighbours: NeighbourSums;
    #for word in WORDS
    neighbours.above[word] = last_sums[word][(local - 1u) % WORKGROUP];
    neighbours.below[word] = first_sums[word][(local + 1u) % WORKGROUP];
    #end
    workgroupBarrier();
    return neighbours;
}

// Checks nothing. Workgroup memory is indexed by invocation, so the order of a subgroup's lanes
// does not matter.
fn check_lane_order(invocation: u32) {}
