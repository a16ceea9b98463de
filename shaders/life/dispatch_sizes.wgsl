// Turns the length of a new list of active tiles into the arguments of the indirect dispatches that
// read the list, so that the host need not wait for that length. One invocation does all of it.
//
// The host defines: SLOTS.

#import shared/job

struct Parameters {
    // For each of the three kernels that read the list, one workgroup is needed for this many tiles.
    tiles_per_workgroup: vec3u,
    slot: u32,
}

struct EpochSizes {
    workgroups: array<vec4u, 3>,
    // The host reads the first component later, to learn how many tiles were active.
    tiles: vec4u,
}

// Each of these two bindings is a list of tiles, of which only the leading count is needed.
@group(1) @binding(0) var<storage, read> new_count: u32;
@group(1) @binding(1) var<storage, read_write> old_count: u32;
@group(1) @binding(2) var<storage, read_write> sizes: array<EpochSizes, SLOTS>;

fn work(invocation: u32) {
    let divisors = job.parameters.tiles_per_workgroup;
    let workgroups = (vec3(new_count) + divisors - 1u) / divisors;
    #for kernel in 3
    sizes[job.parameters.slot].workgroups[kernel] = vec4(workgroups[kernel], 1u, 1u, 0u);
    #end
    sizes[job.parameters.slot].tiles.x = new_count;
    // The next search fills the old list.
    old_count = 0u;
}
