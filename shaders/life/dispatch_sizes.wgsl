// Turns the length of a new list of active tiles into the arguments of the indirect dispatches that
// read the list, so that the host need not wait for that length. One invocation does all of it.
//
// `src/engine/gpu/active_tiles.rs` drives it. The host defines SLOTS, the number of epochs that
// `sizes` has room for.

#import shared/job

struct Parameters {
    // For each of the three kernels that read the list, the number of tiles for which a dispatch
    // needs one workgroup.
    tiles_per_workgroup: vec3u,
    // The element of `sizes` that belongs to the new epoch.
    slot: u32,
}

struct EpochSizes {
    // The indirect dispatch arguments of each kernel.
    workgroups: array<vec4u, 3>,
    // The first component is the number of active tiles, which the host reads later.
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
    // The old list is emptied, because the next search fills it.
    old_count = 0u;
}
