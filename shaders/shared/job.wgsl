// The entry point of every compute stage. The stage defines `Parameters`, and `work`, which gets the
// invocation's number within the whole pass. The stage's own resources are in group 1.
//
// The host defines: WORKGROUP.

// A pass over a large board is split into several dispatches, and each has a job.
struct Job {
    // Workgroup i of the dispatch is workgroup `first_workgroup + i * workgroup_step` of the pass.
    first_workgroup: u32,
    workgroup_step: u32,
    // The stamp differs from one submission to the next.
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

// Makes the host reject this submission, because a stage has found that its results cannot be trusted.
fn fail_completion_check() {
    atomicAdd(&completion_sums[0], 1u);
}
