// Provides the entry point of every compute kernel. The kernel defines the struct `Parameters` and
// the function `work`, which gets the invocation's number within the whole pass. The kernel's own
// resources are in group 1.
//
// `src/gpu/batch.rs` writes the jobs, and `src/gpu/completion.rs` checks the completion sums. The
// host defines WORKGROUP, the number of invocations in a workgroup.

// The uniform data of one dispatch. A pass over a large board is split into several dispatches.
struct Job {
    // Workgroup i of the dispatch is workgroup `first_workgroup + i * workgroup_step` of the pass.
    first_workgroup: u32,
    workgroup_step: u32,
    // An odd number for the completion check, which differs from one submission to the next.
    stamp: u32,
    @align(16) parameters: Parameters,
}

@group(0) @binding(0) var<uniform> job: Job;
// A driver may drop work and report no error. So each workgroup adds the stamp when it is done, and
// the host checks the total. Eight sums in separate cache lines share the traffic.
@group(0) @binding(1) var<storage, read_write> completion_sums: array<atomic<u32>, 512>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    work((job.first_workgroup + group.x * job.workgroup_step) * WORKGROUP + local);
    if local == 0u {
        atomicAdd(&completion_sums[group.x % 8u * 64u], job.stamp);
    }
}

// Makes the host reject this submission, because a kernel has found that its results cannot be
// trusted.
fn fail_completion_check() {
    atomicAdd(&completion_sums[0], 1u);
}
